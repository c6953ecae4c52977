//! What all of one bot's processes share, and the command that starts one.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32};

use nim_engine::Oracle;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::runtime::Handle;

use super::Program;
use super::overload::OverloadMonitor;
use super::protocol::RequestWriter;
use super::stderr::StderrFile;
use crate::sys::{Confinement, ProcessTree, Watchdog};
use crate::text::quoted;

/// What the processes of all bots in a pool share.
pub struct Services {
    pub runtime: Handle,
    pub watchdog: Watchdog,
    pub overload: OverloadMonitor,
}

impl Services {
    /// Waits until the thread that drains standard error is free. While it is not, a bot may be blocked on that.
    pub fn wait_for_drain(&self) {
        let (done, is_done) = std::sync::mpsc::channel::<()>();
        self.runtime.spawn(async move { drop(done) });
        let _ = is_done.recv();
    }
}

pub struct Launcher {
    pub name: String,
    pub program: Program,
    pub requests: RequestWriter,
    pub stderr: StderrFile,
    pub services: Arc<Services>,
    /// Whether any of its processes has given a move.
    pub has_answered: AtomicBool,
    /// Since a new process of the bot last gave a move. Each timeout discards a process.
    pub timeouts: AtomicU32,
    environment: [(&'static str, String); 2],
}

pub struct Spawned {
    pub child: Child,
    pub tree: ProcessTree,
    /// A sandboxed child's `TMPDIR`.
    pub own_folder: Option<TempDir>,
}

impl Launcher {
    pub fn new(name: &str, program: &Program, oracle: &Oracle, services: &Arc<Services>) -> Launcher {
        Launcher {
            name: name.to_owned(),
            program: program.clone(),
            requests: RequestWriter::new(program, oracle),
            stderr: StderrFile::default(),
            services: services.clone(),
            has_answered: false.into(),
            timeouts: 0.into(),
            environment: [("NIM_RULES", oracle.rules().to_string()), ("NIM_PLAY", oracle.play().to_string())],
        }
    }

    /// Call it on the runtime's thread.
    pub fn spawn(&self, [input, output]: [Stdio; 2]) -> io::Result<Spawned> {
        let (program, words) = (&self.program, self.program.words());
        if let Some(script) = program.missing_script() {
            return Err(io::Error::new(
                io::ErrorKind::NotFound,
                format!("there is no file {}", quoted(script)),
            ));
        }
        // Whether a relative program is found from our folder or the child's differs between systems.
        let executable = match words[0].contains(std::path::is_separator) {
            true => std::path::absolute(program.folder().join(&words[0]))?,
            false => PathBuf::from(&words[0]),
        };
        let own_folder = program.sandbox.then(|| TempDir::with_prefix("nim-bot-")).transpose()?;
        let writable = own_folder.as_ref().map(TempDir::path);

        let mut command = Command::new(executable);
        command
            .args(&words[1..])
            .current_dir(program.folder())
            .stdin(input)
            .stdout(output)
            .stderr(Stdio::piped());
        command.envs(self.environment.clone()).envs(writable.map(|folder| ("TMPDIR", folder)));
        command.envs(java_options(program.memory, writable));
        let (child, tree) =
            ProcessTree::spawn(&mut command, Confinement { memory: program.memory, writable })?;
        Ok(Spawned { child, tree, own_folder })
    }
}

/// The JVM sizes its heap from the machine's memory and ignores `TMPDIR`, unless told otherwise.
fn java_options(memory: Option<u64>, own_folder: Option<&Path>) -> Option<(&'static str, String)> {
    // Beside the heap, OpenJDK 17 needs about 80 MB, and its collector up to 15% more.
    let heap_percent = |bytes: u64| 85u64.saturating_sub(100 * 80_000_000 / bytes).max(25);
    let heap = memory.map(|bytes| format!("-XX:MaxRAM={bytes} -XX:MaxRAMPercentage={}", heap_percent(bytes)));
    let folder = own_folder.map(|folder| format!("\"-Djava.io.tmpdir={}\"", folder.display()));
    let ours: Vec<String> = heap.into_iter().chain(folder).collect();
    let inherited = std::env::var("JAVA_TOOL_OPTIONS").unwrap_or_default();
    (!ours.is_empty())
        .then(|| ("JAVA_TOOL_OPTIONS", format!("{} {inherited}", ours.join(" ")).trim_end().into()))
}
