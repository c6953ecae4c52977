//! A mark for Gradescope.

use nim_analysis::{Gradebook, Mark, MarkPart};
use serde_json::{Value, json};

use super::feedback::{explain, heading, sections, verdict};
use super::unstyled;

/// The `results.json` of a Gradescope autograder.
pub fn results(book: &Gradebook, mark: &Mark) -> Value {
    let details: String =
        sections(mark).into_iter().map(|(title, body)| format!("\n{title}\n{}", unstyled(&body))).collect();
    let test = |part: &MarkPart| json!({ "name": part.name, "score": part.points, "max_score": part.out_of, "output": explain(part), "output_format": "text" });
    json!({
        "score": mark.mark,
        "output": format!("{}\n{}\n{details}", heading(book), verdict(mark)),
        "output_format": "text",
        "tests": mark.parts.iter().map(test).collect::<Vec<_>>(),
    })
}
