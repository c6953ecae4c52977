//! The file beside a log that says which config wrote it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::config::Config;
use crate::external::{Fingerprints, changed_files};
use crate::schedule::Shard;
use crate::text::files;
use crate::text::{listed, quoted};

const VERSION: u64 = 1;

/// The resolved starts of a config and a file of positions, each at its limit, fit well within this.
const MOST_BYTES: u64 = 128 << 20;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    v: u64,
    /// The release that wrote it.
    pub(super) version: String,
    pub run: String,
    pub seed: u64,
    pub shard: String,
    pub config: Box<RawValue>,
    /// By bot, for those that have any.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Fingerprints>,
    /// By bot, the files that its build has made. They are not in `files`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    built: BTreeMap<String, BTreeSet<String>>,
    /// The submissions that could not be built or started.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken: Vec<String>,
    /// `files` as they were before this run's builds.
    #[serde(skip)]
    files_before_builds: BTreeMap<String, Fingerprints>,
}

impl Manifest {
    /// Call it before any bot is built.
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
            built: BTreeMap::new(),
            broken: Vec::new(),
            files_before_builds: BTreeMap::new(),
        })
    }

    /// Looks again at the files of the bots that have a build, to see what that made or rewrote.
    pub fn note_builds(&mut self, config: &Config) {
        for bot in
            config.bots.iter().filter(|bot| bot.program().is_some_and(|program| program.build.is_some()))
        {
            let before = self.files.remove(&bot.name).unwrap_or_default();
            let (kept, made): (Fingerprints, Fingerprints) =
                bot.fingerprints().into_iter().partition(|(path, _)| before.contains_key(path));
            self.built.insert(bot.name.clone(), made.into_keys().collect());
            self.files.insert(bot.name.clone(), kept);
            self.files_before_builds.insert(bot.name.clone(), before);
        }
    }

    /// Keeps on record what earlier builds made, since this run found those files already there.
    pub(super) fn inherit_built(&mut self, earlier: &Manifest) {
        for (bot, made) in self.built.iter_mut() {
            made.extend(earlier.built.get(bot).into_iter().flatten().cloned());
            self.files.entry(bot.clone()).or_default().retain(|path, _| !made.contains(path));
        }
    }

    /// The files of a bot that differ in a `later` manifest, other than through a build.
    pub(super) fn changed_files(&self, bot: &str, later: &Manifest) -> Vec<String> {
        let none = Fingerprints::new();
        let [old, new] = [self, later].map(|manifest| manifest.files.get(bot).unwrap_or(&none));
        let is_built = |path: &String| {
            [self, later]
                .iter()
                .any(|manifest| manifest.built.get(bot).is_some_and(|made| made.contains(path)))
        };
        let was_rebuilt = |path: &String| {
            later.files_before_builds.get(bot).is_some_and(|before| before.get(path) == old.get(path))
        };
        changed_files(old, new).filter(|path| !is_built(path) && !was_rebuilt(path)).cloned().collect()
    }

    /// For each bot of both whose files differ, "`bot` (`file`)".
    pub(super) fn changed_bots(&self, later: &Manifest) -> Vec<String> {
        let describe = |bot: &String| {
            let changed = listed(self.changed_files(bot, later).iter().map(quoted), "and");
            (!changed.is_empty()).then(|| format!("{} ({changed})", quoted(bot)))
        };
        self.files.keys().filter(|bot| later.files.contains_key(*bot)).filter_map(describe).collect()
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
            let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            // A temporary file would be private to its owner. This one gets the permissions of any new file.
            let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
            let mut writer = BufWriter::new(draft.as_file());
            serde_json::to_writer(&mut writer, self)?;
            writeln!(writer)?;
            writer.into_inner()?.sync_all()?;
            draft.persist(path)?;
            // Not every system can open or sync a folder, and the file is in place either way.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", files::shown(path)))
    }
}
