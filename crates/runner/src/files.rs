//! Reading text files however they were saved, and never writing over what cannot be made again.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::limits::CONFIG_BYTES;
use crate::text::printable;

pub type Reader = Box<dyn Read + Send>;

/// Whether the path is `-`, which stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path as messages name it.
pub fn shown(path: &Path) -> String {
    if is_dash(path) { "<stdin>".into() } else { printable(&path.to_string_lossy()) }
}

/// Opens a file or `-` as UTF-8 without a byte-order mark, decoding UTF-16 that has one.
pub fn open(path: &Path) -> Result<Reader> {
    let cannot_read = || format!("cannot read {}", shown(path));
    let mut raw: Reader = if is_dash(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(cannot_read)?)
    };
    let mut head = Vec::new();
    raw.by_ref().take(4).read_to_end(&mut head).with_context(cannot_read)?;
    if let Some(cause) = why_not_text(&head) {
        bail!("{}:1: {cause}", shown(path));
    }
    let whole = io::Cursor::new(head).chain(raw);
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole)))
}

fn why_not_text(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [0x1f, 0x8b, ..] => "this is a gzip file: unpack it first, as with `gzip -dc`",
        [0x28, 0xb5, 0x2f, 0xfd] => "this is a zstd file: unpack it first, as with `zstd -dc`",
        [0xfd, b'7', b'z', b'X'] => "this is an xz file: unpack it first, as with `xz -dc`",
        [b'P', b'K', 3, 4] => "this is a zip file or a spreadsheet: unpack it, or save it as plain text",
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => "this is UTF-32: save it as UTF-8",
        [1..0x80, 0, 1..0x80, 0] | [0, 1..0x80, 0, 1..0x80] => {
            "this is UTF-16 without a byte-order mark: save it as UTF-8"
        }
        _ => return None,
    })
}

/// The decoded bytes of a config or a file of positions.
pub fn read_small(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(CONFIG_BYTES + 1).read_to_end(&mut bytes);
    if read.with_context(|| format!("cannot read {}", shown(path)))? as u64 > CONFIG_BYTES {
        bail!("{} is past the limit of {} MB", shown(path), CONFIG_BYTES >> 20);
    }
    Ok(bytes)
}

pub fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

pub fn stream_metadata(stream: impl AsFd) -> io::Result<Metadata> {
    File::from(stream.as_fd().try_clone_to_owned()?).metadata()
}

/// Refuses an output that is one of the inputs, by whatever name or link.
pub fn protect_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let target = if is_dash(output) { stream_metadata(io::stdout()) } else { fs::metadata(output) };
    let Some(target) = target.ok().filter(Metadata::is_file) else { return Ok(()) };
    for input in inputs {
        let source = if is_dash(input) { stream_metadata(io::stdin()) } else { fs::metadata(input) };
        if source.is_ok_and(|source| is_same_file(&source, &target)) {
            bail!(
                "refusing to write over {}, which is an input of this command: name another output",
                shown(input)
            );
        }
    }
    Ok(())
}

/// Files that cannot be made again from anything else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Record {
    Log,
    Manifest,
    Config,
}

impl Record {
    /// What the file is, going by its first lines or else its name. A damaged or packed one counts too.
    pub fn at(path: &Path) -> Option<Record> {
        fs::metadata(path).ok().filter(|file| !is_dash(path) && file.is_file() && file.len() > 0)?;
        let mut head = Vec::new();
        let _ = open(path).map(|file| file.take(64 << 10).read_to_end(&mut head));
        let (head, name) =
            (String::from_utf8_lossy(&head), path.file_name()?.to_string_lossy().to_lowercase());
        let has_line = |start: &str| head.lines().any(|line| line.trim_start().starts_with(start));
        let has_key = |key: &str| head.contains(&format!("\"{key}\":"));
        if head.starts_with("<!doctype html>") || head.starts_with("bot,") {
            None
        } else if has_key("shard") && has_key("run") || name.ends_with("manifest.json") {
            Some(Record::Manifest)
        } else if has_key("run") && has_key("game") || name.contains(".jsonl") {
            Some(Record::Log)
        } else {
            let is_config =
                has_line("[[bot]]") || has_line("[game]") || has_line("bot =") || name.ends_with(".toml");
            is_config.then_some(Record::Config)
        }
    }

    /// The error for an output that would replace this file.
    pub fn refusal(self, path: &Path) -> anyhow::Error {
        let kind = match self {
            Record::Log => "log",
            Record::Manifest => "manifest",
            Record::Config => "config",
        };
        anyhow!(
            "refusing to write over {}, which is a {kind}: name another output, or add --force",
            shown(path)
        )
    }
}

/// Creates the folder that `path` is to be in.
pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
