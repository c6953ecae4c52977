//! The files in a zip or in a folder, which is only ever read.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use crate::external::is_litter;
use crate::limits::DOWNLOAD_FILES;
use crate::text::files::shown;
use crate::text::grouped;

pub struct Download {
    /// In order of their paths.
    pub entries: Vec<Entry>,
    archive: Option<ZipArchive<BufReader<File>>>,
}

#[derive(Clone)]
pub struct Entry {
    /// Never empty. Only the parts of a file's path are safe to join to a folder.
    pub path: Vec<String>,
    pub kind: Kind,
    pub bytes: u64,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A link, a device, or a path that leads upwards.
    Unsafe,
}

#[derive(Clone)]
enum Source {
    Archived(usize),
    Plain(PathBuf),
}

impl Download {
    pub fn open(path: &Path) -> Result<Download> {
        let mut download = Download { entries: Vec::new(), archive: None };
        if path.is_dir() {
            download.add_folder(path, &[])?;
        } else {
            let file = File::open(path).with_context(|| format!("cannot read {}", shown(path)))?;
            let archive = ZipArchive::new(BufReader::new(file));
            download.add_archive(archive.context("it is neither a folder nor a whole zip file")?)?;
        }
        download.entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(download)
    }

    pub fn read(&mut self, entry: &Entry) -> Result<Box<dyn Read + '_>> {
        Ok(match (&entry.source, &mut self.archive) {
            (Source::Archived(index), Some(archive)) => Box::new(archive.by_index(*index)?),
            (Source::Plain(path), _) => Box::new(File::open(path)?),
            (Source::Archived(_), None) => bail!("it is in another download"),
        })
    }

    fn add_folder(&mut self, folder: &Path, parents: &[String]) -> Result<()> {
        for found in folder.read_dir().with_context(|| format!("cannot read {}", shown(folder)))? {
            let found = found?;
            let name = found.file_name().to_string_lossy().into_owned();
            if is_litter(&name) {
                continue;
            }
            let path = [parents, &[plain_name(&name)]].concat();
            let metadata = found.metadata()?;
            let kind = if metadata.is_dir() {
                self.add_folder(&found.path(), &path)?;
                Kind::Folder
            } else if metadata.is_file() {
                Kind::File
            } else {
                Kind::Unsafe
            };
            self.add(Entry { path, kind, bytes: metadata.len(), source: Source::Plain(found.path()) })?;
        }
        Ok(())
    }

    fn add_archive(&mut self, mut archive: ZipArchive<BufReader<File>>) -> Result<()> {
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index)?;
            // Many tools write UTF-8 without the flag that says so.
            let name = str::from_utf8(file.name_raw()).unwrap_or(file.name());
            // Some Windows tools write backslashes.
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            let path: Vec<String> = parts.map(plain_name).collect();
            let kind = if file.is_symlink() || path.iter().any(|part| part == "..") {
                Kind::Unsafe
            } else if file.is_dir() {
                Kind::Folder
            } else {
                Kind::File
            };
            if !path.is_empty() && !path.iter().any(|part| part != ".." && is_litter(part)) {
                self.add(Entry { path, kind, bytes: file.size(), source: Source::Archived(index) })?;
            }
        }
        self.archive = Some(archive);
        Ok(())
    }

    fn add(&mut self, entry: Entry) -> Result<()> {
        if self.entries.len() == DOWNLOAD_FILES {
            bail!("it is past the limit of {} files", grouped(DOWNLOAD_FILES as u64));
        }
        self.entries.push(entry);
        Ok(())
    }
}

/// macOS stores an accent as a character of its own. On Windows a colon would name another drive.
fn plain_name(name: &str) -> String {
    name.nfc().map(|letter| if letter == ':' { '_' } else { letter }).collect()
}
