//! One tokio task for each child: it starts it, drains its standard error, and leaves nothing of it behind.

use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use nim_engine::Oracle;
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, Command};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::overload::OverloadMonitor;
use super::protocol::RequestWriter;
use super::stderr::{StderrFile, Tail};
use super::watchdog::Watchdog;
use super::{Program, sandbox};
use crate::text::{printable, quoted};

/// Between TERM and KILL.
const GRACE: Duration = Duration::from_millis(300);

/// A process that left the group may hold standard error open for ever.
const LAST_WORDS: Duration = Duration::from_millis(100);

/// What all of one bot's processes share.
pub struct Launcher {
    pub name: String,
    pub program: Program,
    pub requests: RequestWriter,
    pub stderr: StderrFile,
    pub overload: Arc<OverloadMonitor>,
    /// Whether any of its processes has given a move.
    pub has_answered: AtomicBool,
    /// Since a new process of the bot last gave a move. Each timeout discards a process.
    pub timeouts: AtomicU32,
    environment: [(&'static str, String); 2],
    runtime: Handle,
    watchdog: Arc<Watchdog>,
}

pub struct Ending {
    /// Present if the process exited before we signalled it.
    pub status: Option<ExitStatus>,
    pub stderr: String,
}

/// The caller's hold on a child. Dropping it kills the child.
pub struct Supervised {
    group: Pid,
    wake: Option<oneshot::Sender<()>>,
    stop: Option<oneshot::Sender<Duration>>,
    ending: mpsc::Receiver<Ending>,
    has_exited: Arc<AtomicBool>,
}

impl Supervised {
    /// A child is stopped as soon as it has started, so that a class of bots does not load the machine all
    /// at once, and `startup_time` runs from the first request.
    pub fn wake(&mut self) {
        if let Some(wake) = self.wake.take() {
            // The task does not reap the child before it hears from us, so the id is still the child's.
            signal(self.group, Signal::CONT);
            let _ = wake.send(());
        }
    }

    pub fn id(&self) -> u32 {
        self.group.as_raw_pid() as u32
    }

    pub fn has_exited(&self) -> bool {
        self.has_exited.load(Relaxed)
    }

    /// Gives the child `patience` to exit, then TERM, then KILL. With no patience it is KILL at once.
    pub fn begin_stop(&mut self, patience: Duration) {
        let patience = if self.wake.take().is_some() { Duration::ZERO } else { patience };
        self.stop.take().map(|stop| stop.send(patience));
    }

    /// Waits until the group is gone.
    pub fn stop(mut self, patience: Duration) -> Ending {
        self.begin_stop(patience);
        self.ending.recv().unwrap_or(Ending { status: None, stderr: String::new() })
    }
}

fn signal(group: Pid, signal: Signal) {
    // It fails when the group is already gone.
    let _ = kill_process_group(group, signal);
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

struct Running {
    child: Child,
    group: Pid,
    own_folder: Option<TempDir>,
}

impl Launcher {
    pub fn new(
        name: &str,
        program: &Program,
        oracle: &Oracle,
        runtime: &Handle,
        watchdog: &Arc<Watchdog>,
        overload: &Arc<OverloadMonitor>,
    ) -> Launcher {
        Launcher {
            name: name.to_owned(),
            program: program.clone(),
            requests: RequestWriter::new(program, oracle),
            stderr: StderrFile::default(),
            overload: overload.clone(),
            has_answered: false.into(),
            timeouts: 0.into(),
            environment: [("NIM_RULES", oracle.rules().to_string()), ("NIM_PLAY", oracle.play().to_string())],
            runtime: runtime.clone(),
            watchdog: watchdog.clone(),
        }
    }

    /// Waits until the thread that drains standard error is free. While it is not, a bot may be blocked on that.
    pub fn wait_for_drain(&self) {
        let (done, is_done) = mpsc::channel::<()>();
        self.runtime.spawn(async move { drop(done) });
        let _ = is_done.recv();
    }

    /// Starts a child, asleep, on the given ends of two pipes.
    pub fn launch(self: &Arc<Self>, input: PipeReader, output: PipeWriter) -> io::Result<Supervised> {
        let (report_start, started) = mpsc::channel();
        let (report_ending, ending) = mpsc::channel();
        let ((wake, woken), (stop, stopped)) = (oneshot::channel(), oneshot::channel());
        let has_exited = Arc::new(AtomicBool::new(false));
        let (launcher, exit_flag) = (self.clone(), has_exited.clone());
        self.runtime.spawn(async move {
            match launcher.spawn(input, output) {
                Err(error) => drop(report_start.send(Err(error))),
                Ok(running) => {
                    let _ = report_start.send(Ok(running.group));
                    let _ = woken.await;
                    let _ = report_ending.send(launcher.supervise(running, stopped, &exit_flag).await);
                }
            }
        });
        let group = started.recv().map_err(io::Error::other)??;
        Ok(Supervised { group, wake: Some(wake), stop: Some(stop), ending, has_exited })
    }

    fn spawn(&self, input: PipeReader, output: PipeWriter) -> io::Result<Running> {
        let (program, words) = (&self.program, self.program.words());
        if let Some(script) = program.missing_script() {
            return Err(io::Error::new(
                io::ErrorKind::NotFound,
                format!("there is no file {}", quoted(script)),
            ));
        }
        // Whether a relative program is found from our folder or the child's differs between systems.
        let executable = match words[0].contains('/') {
            true => std::path::absolute(program.folder().join(&words[0]))?,
            false => PathBuf::from(&words[0]),
        };
        let mut command = Command::new(executable);
        command.args(&words[1..]).current_dir(program.folder()).envs(self.environment.clone());
        command.stdin(input).stdout(output).stderr(Stdio::piped()).process_group(0);
        let own_folder = program.sandbox.then(|| TempDir::with_prefix("nim-bot-")).transpose()?;
        command.envs(own_folder.as_ref().map(|folder| ("TMPDIR", folder.path())));
        command.envs(java_options(program.memory, own_folder.as_ref().map(TempDir::path)));
        sandbox::confine(&mut command, program.memory, own_folder.as_ref().map(TempDir::path))?;

        let child = command.spawn()?;
        let group = child
            .id()
            .and_then(|id| Pid::from_raw(id as i32))
            .ok_or_else(|| io::Error::other("it has no id"))?;
        signal(group, Signal::STOP);
        self.watchdog.watch(group);
        tracing::debug!("started {} as process {}", self.name, group.as_raw_nonzero());
        Ok(Running { child, group, own_folder })
    }

    async fn supervise(
        &self,
        running: Running,
        stopped: oneshot::Receiver<Duration>,
        has_exited: &AtomicBool,
    ) -> Ending {
        let Running { mut child, group, own_folder } = running;
        let mut tail = Tail::default();
        let status = {
            let mut drain = std::pin::pin!(self.drain(child.stderr.take(), &mut tail));
            let mut life = std::pin::pin!(async {
                let status = live_and_end(&mut child, group, stopped).await;
                has_exited.store(true, Relaxed);
                status
            });
            tokio::select! {
                () = &mut drain => life.await,
                status = &mut life => {
                    let _ = timeout(LAST_WORDS, drain).await;
                    status
                }
            }
        };
        self.watchdog.forget(group);
        drop(own_folder);
        Ending { status, stderr: tail.printable() }
    }

    async fn drain(&self, stderr: Option<ChildStderr>, tail: &mut Tail) {
        let Some(mut stderr) = stderr else { return };
        let mut bytes = Vec::with_capacity(64 << 10);
        while let Ok(1..) = stderr.read_buf(&mut bytes).await {
            tracing::debug!("{} says: {}", self.name, printable(String::from_utf8_lossy(&bytes).trim_end()));
            self.stderr.append(&bytes);
            tail.push(&bytes);
            bytes.clear();
        }
    }
}

/// Waits for the child to exit or to be stopped, and then kills whatever is left of its group.
async fn live_and_end(
    child: &mut Child,
    group: Pid,
    stopped: oneshot::Receiver<Duration>,
) -> Option<ExitStatus> {
    let status = tokio::select! {
        status = child.wait() => status.ok(),
        patience = stopped => match patience {
            Ok(patience) if !patience.is_zero() => {
                let status = timeout(patience, child.wait()).await.ok().and_then(Result::ok);
                if status.is_none() {
                    signal(group, Signal::TERM);
                    let _ = timeout(GRACE, child.wait()).await;
                }
                status
            }
            _ => None,
        },
    };
    signal(group, Signal::KILL);
    // This reaches a child that has moved to another group, and reaps it.
    let _ = child.kill().await;
    status
}
