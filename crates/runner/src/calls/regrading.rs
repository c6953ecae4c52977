//! Replaces the files of an earlier grading, without losing a teacher's edits or leaving a stale page.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::output::write;
use crate::external::sha256;
use crate::log::numbered;
use crate::text::counted;
use crate::text::files::shown;

pub const CLASS_FILES: [&str; 4] = ["grades.csv", "index.html", "upload.csv", "feedback.zip"];
pub const STUDENT_FILES: [&str; 2] = ["feedback.html", "results.json"];

/// It has the SHA-256 of each file as it was written, which shows whether somebody has edited that since.
const RECORD: &str = ".written.json";

/// The files in `out` that a grading may have written, by their paths from there.
fn earlier_files(out: &Path) -> Vec<String> {
    let mut names = Vec::from(CLASS_FILES.map(String::from));
    for entry in out.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            names.extend(STUDENT_FILES.map(|file| format!("{}/{file}", entry.file_name().to_string_lossy())));
        }
    }
    names.retain(|name| out.join(name).is_file());
    names
}

/// Whether a file that is in no record is a student's page or its results, as releases without a record left them.
fn is_unrecorded_feedback(out: &Path, name: &str) -> bool {
    let page = out.join(name).with_file_name(STUDENT_FILES[0]);
    fs::read_to_string(page).is_ok_and(|text| text.contains("<title>Feedback for "))
}

fn move_aside(path: &Path, aside: &Path) -> Result<()> {
    let moved = fs::create_dir_all(aside.parent().unwrap_or(aside)).and_then(|()| fs::rename(path, aside));
    moved.with_context(|| format!("cannot move {} to {}", shown(path), shown(aside)))
}

/// Makes `files` all that a grading has in `out`. Each is a path from there, and its contents.
pub fn replace(out: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let record = fs::read(out.join(RECORD)).unwrap_or_default();
    let record: BTreeMap<String, String> = serde_json::from_slice(&record).unwrap_or_default();
    let new: BTreeMap<&str, &[u8]> =
        files.iter().map(|(name, contents)| (name.as_str(), &contents[..])).collect();
    let is_free = |name: &String| {
        !out.join(name).exists() && !new.contains_key(&*format!("{name}/{}", STUDENT_FILES[0]))
    };
    let kept_folder =
        out.join((1..).map(|number| format!("kept-{number}")).find(is_free).context("no name is free")?);

    let mut outdated = earlier_files(out);
    outdated.retain(|name| match new.get(name.as_str()) {
        Some(contents) => fs::read(out.join(name)).ok().as_deref() != Some(contents),
        // Anything else there is the teacher's own.
        None => record.contains_key(name) || name.contains('/') && is_unrecorded_feedback(out, name),
    });
    let mut kept = 0;
    for name in outdated {
        let path = out.join(&name);
        if name == CLASS_FILES[0] {
            // Even unedited, it is the only record of the marks as they were.
            let aside = (1..).map(|number| numbered(&path, number)).find(|aside| !aside.exists());
            let aside = aside.context("no name is free")?;
            move_aside(&path, &aside)?;
            tracing::info!("moved the previous gradebook to {}", shown(&aside));
        } else if record.get(&name) != Some(&sha256(&path)?) {
            move_aside(&path, &kept_folder.join(&name))?;
            kept += 1;
        } else if !new.contains_key(name.as_str()) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", shown(&path)))?;
        }
        if let Some((folder, _)) = name.split_once('/') {
            // This fails, as it should, while anything is left in it.
            let _ = fs::remove_dir(out.join(folder));
        }
    }
    if kept > 0 {
        tracing::info!(
            "moved {} that may have been edited to {}",
            counted(kept, "file"),
            shown(&kept_folder)
        );
    }

    let mut record = BTreeMap::new();
    for (name, contents) in files {
        write(&out.join(name), contents)?;
        record.insert(name, sha256(&out.join(name))?);
    }
    write(&out.join(RECORD), &serde_json::to_vec_pretty(&record)?)
}
