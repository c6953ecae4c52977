//! The files that a gradebook is written to.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use nim_analysis::Gradebook;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::output::check_replaceable;
use super::regrading::{self, CLASS_FILES, STUDENT_FILES};
use crate::analysis::class::Class;
use crate::page::{feedback, grades};
use crate::schedule::seeds::stable_hash;
use crate::text::files::shown;
use crate::text::{is_invisible, is_unprintable};
use crate::view::{csv, gradescope};

pub struct GradeFiles {
    out: PathBuf,
    /// One for each mark.
    folders: Vec<String>,
}

impl GradeFiles {
    /// Fails if any file would replace one that it must not.
    pub fn plan(out: &Path, class: &Class<'_>, inputs: &[PathBuf], force: bool) -> Result<GradeFiles> {
        let whole_out = std::path::absolute(out)?;
        let holds_out =
            |input: &&PathBuf| std::path::absolute(input).is_ok_and(|input| whole_out.starts_with(input));
        if let Some(download) = inputs.iter().find(holds_out)
            && class.has_downloads()
        {
            bail!(
                "{} is in the download {}, which is left as it is: choose another folder",
                shown(out),
                shown(download)
            );
        }
        let folders = folder_names(class.members.iter().map(|member| member.name.as_str()));
        let of_students =
            folders.iter().flat_map(|folder| STUDENT_FILES.map(|file| out.join(folder).join(file)));
        for path in CLASS_FILES.map(|file| out.join(file)).into_iter().chain(of_students) {
            check_replaceable(&path, inputs, force)?;
        }
        Ok(GradeFiles { out: out.into(), folders })
    }

    pub fn write(&self, book: &Gradebook, class: &Class<'_>) -> Result<()> {
        let [table, index, upload, pages] = CLASS_FILES.map(String::from);
        let mut files =
            vec![(table, csv::gradebook(book, class)?), (index, grades::index(book, &self.folders)?.into())];
        files.extend(class.enrolment.as_ref().map(|enrolment| (upload, csv::upload(book, class, enrolment))));

        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let mut archived = HashSet::new();
        for ((mark, member), folder) in book.grades.iter().zip(&class.members).zip(&self.folders) {
            let page = feedback::render(book, mark)?;
            // A group's members share one submission.
            if let Some(work) = member.bot.and_then(|bot| class.bots[bot].work.as_ref())
                && archived.insert(&work.author.feedback_path)
            {
                archive.start_file(&work.author.feedback_path, SimpleFileOptions::default())?;
                archive.write_all(page.as_bytes())?;
            }
            let results = format!("{:#}\n", gradescope::results(book, mark));
            let names = STUDENT_FILES.map(|file| format!("{folder}/{file}"));
            files.extend(names.into_iter().zip([page.into_bytes(), results.into_bytes()]));
        }
        if class.has_downloads() {
            files.push((pages, archive.finish()?.into_inner()));
        }
        regrading::replace(&self.out, &files)
    }
}

/// A name is its own folder's if that is safe on every system, where letter case may not count. Otherwise the
/// folder has what is safe of it, and a hash.
fn folder_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let is_safe = |&c: &char| {
        c.is_ascii_alphanumeric()
            || " -_.,'()@+".contains(c)
            || !c.is_ascii() && !is_invisible(c) && !is_unprintable(c)
    };
    let mut taken = HashSet::from(CLASS_FILES.map(String::from));
    let folder = |name: &str| {
        let safe: String = name.chars().filter(is_safe).take(60).collect();
        let safe = safe.trim_start_matches([' ', '.', '-']).trim_end_matches([' ', '.']);
        let lower = safe.to_lowercase();
        let stem = lower.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
        if safe == name && !DEVICES.contains(&stem) && taken.insert(lower) {
            name.to_owned()
        } else {
            format!("{}_{:012x}", safe.replace('.', "_"), stable_hash(name.as_bytes()) >> 16)
        }
    };
    names.map(folder).collect()
}
