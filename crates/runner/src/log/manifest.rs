//! The file beside a log that says which config wrote it.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::VERSION;
use crate::config::Config;
use crate::external::{Fingerprints, changed_files};
use crate::schedule::Shard;
use crate::text::files;
use crate::text::{listed, quoted};

/// The resolved starts of a config and a file of positions, each at its limit, fit well within this.
const MOST_BYTES: u64 = 128 << 20;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    v: u64,
    /// The release that wrote it.
    version: String,
    pub run: String,
    pub seed: u64,
    pub shard: String,
    pub config: Box<RawValue>,
    /// By bot, for those that have any.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Fingerprints>,
}

impl Manifest {
    pub fn new(config: &Config, shard: Shard) -> Result<Manifest> {
        Ok(Manifest {
            v: VERSION,
            version: env!("CARGO_PKG_VERSION").into(),
            run: config.run_id(),
            seed: config.seed,
            shard: shard.to_string(),
            config: serde_json::value::to_raw_value(&config.resolved())?,
            files: config
                .bots
                .iter()
                .map(|bot| (bot.name.clone(), bot.fingerprints()))
                .filter(|(_, files)| !files.is_empty())
                .collect(),
        })
    }

    /// For each bot of both whose files differ, "`bot` (`file`)".
    pub(super) fn changed_bots(&self, other: &Manifest) -> Vec<String> {
        let describe = |(bot, files): (&String, &Fingerprints)| {
            let changed = listed(changed_files(files, other.files.get(bot)?).map(quoted), "and");
            (!changed.is_empty()).then(|| format!("{} ({changed})", quoted(bot)))
        };
        self.files.iter().filter_map(describe).collect()
    }

    pub(super) fn read(path: &Path) -> Result<Manifest> {
        let name = files::shown(path);
        let reader = std::io::BufReader::new(std::io::Read::take(files::open(path)?, MOST_BYTES));
        let manifest: Manifest =
            serde_json::from_reader(reader).with_context(|| format!("{name} is not a manifest"))?;
        if manifest.v > VERSION {
            bail!("{name} is version {}, and this release reads version {VERSION}: upgrade it", manifest.v);
        }
        Ok(manifest)
    }

    /// Replaces the file in one step and waits for the disk, so that a kill or a power cut leaves the old
    /// manifest or the new one.
    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut file = BufWriter::new(AtomicWriteFile::open(path)?);
            serde_json::to_writer(&mut file, self)?;
            writeln!(file)?;
            match file.into_inner()?.commit() {
                // The file is in place, on a file system that cannot sync a folder.
                Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(()),
                other => other,
            }
        };
        write().with_context(|| format!("cannot write {}", files::shown(path)))
    }
}
