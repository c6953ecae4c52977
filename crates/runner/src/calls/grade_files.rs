//! The files that a gradebook is written to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nim_analysis::Gradebook;

use super::output::{check_replaceable, write};
use crate::config::ClassList;
use crate::log::numbered;
use crate::page::{feedback, grades};
use crate::schedule::seeds::stable_hash;
use crate::text::files::shown;
use crate::text::{is_invisible, is_unprintable};
use crate::view::{csv, gradescope};

pub const CLASS_FILES: [&str; 2] = ["grades.csv", "index.html"];
const STUDENT_FILES: [&str; 2] = ["feedback.html", "results.json"];

pub struct GradeFiles {
    out: PathBuf,
    /// One for each mark.
    folders: Vec<String>,
}

impl GradeFiles {
    /// Fails if any file would replace one that it must not.
    pub fn plan<'a>(
        out: &Path,
        names: impl Iterator<Item = &'a str>,
        inputs: &[PathBuf],
        force: bool,
    ) -> Result<GradeFiles> {
        let files = GradeFiles { out: out.into(), folders: folder_names(names) };
        let of_students =
            files.folders.iter().flat_map(|folder| STUDENT_FILES.map(|file| out.join(folder).join(file)));
        for path in CLASS_FILES.map(|file| out.join(file)).into_iter().chain(of_students) {
            check_replaceable(&path, inputs, force)?;
        }
        Ok(files)
    }

    pub fn write(&self, book: &Gradebook, class_list: &ClassList) -> Result<()> {
        let [table, index] = CLASS_FILES.map(|file| self.out.join(file));
        let rows = csv::gradebook(book, class_list)?;
        keep_if_different(&table, &rows)?;
        write(&table, &rows)?;
        write(&index, grades::index(book, &self.folders)?.as_bytes())?;
        for (mark, folder) in book.grades.iter().zip(&self.folders) {
            let [page, results] = STUDENT_FILES.map(|file| self.out.join(folder).join(file));
            write(&page, feedback::render(book, mark)?.as_bytes())?;
            write(&results, format!("{:#}\n", gradescope::results(book, mark)).as_bytes())?;
        }
        Ok(())
    }
}

/// A teacher may have written in the old table, or it may have students that the new one lacks.
fn keep_if_different(table: &Path, rows: &[u8]) -> Result<()> {
    if table.is_file() && std::fs::read(table).ok().as_deref() != Some(rows) {
        let aside = (1..)
            .map(|number| numbered(table, number))
            .find(|path| !path.exists())
            .context("no name is free")?;
        std::fs::rename(table, &aside)
            .with_context(|| format!("cannot move the old gradebook to {}", shown(&aside)))?;
        tracing::info!("moved the previous gradebook to {}", shown(&aside));
    }
    Ok(())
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
