//! The pages of `grade`: the teacher's index, and each student's feedback. They have no script.

use html_escape::{encode_double_quoted_attribute, encode_text};
use nim_analysis::{Gradebook, Mark, MarkPart, MarkVerdict};

use crate::text::printable;
use crate::view::feedback::{self, COLUMNS, SAMPLE_NOTE, brief_cause, heading};
use crate::view::unstyled;

/// `title` is text, and the others are HTML.
fn page(book: &Gradebook, title: &str, banner: &str, body: &str) -> String {
    let style = [include_str!("styles/base.css"), include_str!("styles/grades.css")].concat();
    let subject = heading(book);
    let title = encode_text(title);
    let subject = encode_text(&subject);
    let note = if book.sampled { format!(r#"<p class="note">{SAMPLE_NOTE}</p>"#) } else { String::new() };
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
<header><p class="eyebrow">{subject}</p><h1>{title}</h1>{banner}{note}</header>
{body}</main>
</body>
</html>
"#
    )
}

fn table(columns: &[&str], rows: impl Iterator<Item = String>) -> String {
    let header: String = columns.iter().map(|column| format!(r#"<th scope="col">{column}</th>"#)).collect();
    let rows: String = rows.map(|row| format!("<tr>{row}</tr>\n")).collect();
    let table = format!("<table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{rows}</tbody></table>");
    format!("<section><div class=\"scroll\" tabindex=\"0\">{table}</div></section>\n")
}

/// `folders` has the folder of each mark.
pub fn index(book: &Gradebook, folders: &[String]) -> String {
    let row = |(mark, folder): (&Mark, &String)| {
        let cells = feedback::row(mark);
        let link = encode_double_quoted_attribute(folder).replace(' ', "%20");
        let figures: String = cells[1..].iter().map(|cell| format!("<td>{cell}</td>")).collect();
        let name = encode_text(&cells[0]);
        let cause = brief_cause(mark);
        format!(
            r#"<th scope="row"><a href="./{link}/feedback.html">{name}</a></th>{figures}<td class="cause">{}</td>"#,
            encode_text(&cause)
        )
    };
    let body = table(&[&COLUMNS[..], &["Cause"]].concat(), book.grades.iter().zip(folders).map(row));
    page(
        book,
        "Grades",
        r#"<p class="note">For a spreadsheet: <a href="grades.csv">grades.csv</a></p>"#,
        &body,
    )
}

pub fn feedback(book: &Gradebook, mark: &Mark) -> String {
    let tone = match mark.verdict {
        MarkVerdict::Proved | MarkVerdict::Unrefuted => "good",
        MarkVerdict::Refuted => "caution",
        _ => "bad",
    };
    let banner = format!(
        r#"<p class="banner {tone}"><strong>{} of {}.</strong> {}</p>"#,
        mark.mark,
        mark.out_of,
        feedback::verdict(mark)
    );
    let row = |part: &MarkPart| {
        format!(
            r#"<th scope="row">{}</th><td>{}</td><td>{}</td>"#,
            feedback::explain(part),
            part.points,
            part.out_of
        )
    };
    let section = |(title, body): (String, String)| {
        format!(
            "<section><h2>{}</h2><pre tabindex=\"0\">{}</pre></section>\n",
            encode_text(&title),
            encode_text(&unstyled(&body))
        )
    };
    let sections: String = feedback::sections(mark).into_iter().map(section).collect();
    let body = table(&["Part", "Points", "Out of"], mark.parts.iter().map(row)) + &sections;
    page(book, &format!("Feedback for {}", printable(&mark.bot)), &banner, &body)
}
