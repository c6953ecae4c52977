//! The bots' processes, shared by all threads within the limit on open files.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use nim_engine::{Move, Oracle};
use parking_lot::{Condvar, Mutex};
use rustix::process::{Resource, getrlimit};

use super::process::{Failure, Manner, Process};
use super::supervisor::Launcher;
use super::watchdog::Watchdog;
use super::{Program, Request, advice};
use crate::background::Background;
use crate::forfeit::{Fault, Forfeit};
use crate::text::{quoted, shell_command};

/// Three pipes, and the descriptor by which tokio waits for the child.
const FILES_PER_PROCESS: u64 = 4;
const FILES_FOR_OURSELVES: u64 = 48;

/// How long a bot has to exit when the run ends.
const PARTING_PATIENCE: Duration = Duration::from_millis(500);

const OUR_TURN_TO_BE_SIGNALLED: Duration = Duration::from_millis(250);

pub struct Pool {
    /// By place in the config. A built-in bot has none.
    launchers: Vec<Option<Arc<Launcher>>>,
    /// The most processes at once.
    capacity: usize,
    state: Mutex<State>,
    returned: Condvar,
    /// Starting a process takes more descriptors than keeping one, so they start one at a time.
    starting: Mutex<()>,
    watchdog: Option<Arc<Watchdog>>,
}

struct State {
    bots: Vec<Stable>,
    slots: usize,
    /// Programs without a slot. Room is kept for them, so that no bot's second process costs another its first.
    unhoused: usize,
}

#[derive(Default)]
struct Stable {
    idle: Vec<(Process, Instant)>,
    /// Idle processes and leases together.
    slots: usize,
}

impl State {
    fn add_slot(&mut self, bot: usize) {
        self.unhoused -= usize::from(self.bots[bot].slots == 0);
        self.bots[bot].slots += 1;
        self.slots += 1;
    }

    fn remove_slot(&mut self, bot: usize) {
        self.bots[bot].slots -= 1;
        self.slots -= 1;
        self.unhoused += usize::from(self.bots[bot].slots == 0);
    }

    fn evict_longest_idle(&mut self) -> Option<Process> {
        let idle_since =
            self.bots.iter().enumerate().filter_map(|(bot, stable)| Some((stable.idle.first()?.1, bot)));
        let (_, bot) = idle_since.min()?;
        self.remove_slot(bot);
        Some(self.bots[bot].idle.remove(0).0)
    }
}

impl Pool {
    /// `bots` gives each bot's name and, unless it is built in, its program.
    pub fn new<'a>(
        bots: impl Iterator<Item = (&'a str, Option<&'a Program>)>,
        oracle: &Oracle,
    ) -> Result<Pool> {
        let bots: Vec<_> = bots.collect();
        let programs = bots.iter().filter(|(_, program)| program.is_some()).count();
        let open_files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let capacity =
            (open_files.saturating_sub(FILES_FOR_OURSELVES) / FILES_PER_PROCESS).min(2_048) as usize;
        if programs > 0 && capacity < 2 {
            bail!("the limit of {open_files} open files is too low to run bots: raise it with `ulimit -n`");
        }
        let watchdog =
            (programs > 0).then(Watchdog::start).transpose().context("cannot start /bin/sh")?.map(Arc::new);
        let (runtime, overload) = (Background::get()?.runtime(), Arc::default());
        let launcher = |&(name, program): &(&str, Option<&Program>)| {
            Some(Arc::new(Launcher::new(name, program?, oracle, runtime, watchdog.as_ref()?, &overload)))
        };
        Ok(Pool {
            launchers: bots.iter().map(launcher).collect(),
            capacity,
            state: Mutex::new(State {
                bots: bots.iter().map(|_| Stable::default()).collect(),
                slots: 0,
                unhoused: programs,
            }),
            returned: Condvar::new(),
            starting: Mutex::new(()),
            watchdog,
        })
    }

    /// Shows that a bot can be started, and keeps the process for its first game.
    pub fn start(&self, bot: usize) -> Result<()> {
        let Some(mut lease) = self.lease(bot, &|| false) else { return Ok(()) };
        let launcher = lease.launcher;
        lease.process().map(drop).map_err(|error| {
            let hint = match error.kind() {
                ErrorKind::NotFound => {
                    "; it runs without a shell, a script needs its interpreter, and a local program is `./name`"
                }
                ErrorKind::PermissionDenied => "; make it executable, or name its interpreter first",
                _ => "",
            };
            let hint = advice::for_command(&launcher.program).map_or(hint.into(), |advice| format!("; {advice}"));
            let command = shell_command(launcher.program.words());
            anyhow!("bot {} cannot be started with `{command}`: {error}{hint}", quoted(&launcher.name))
        })
    }

    pub fn keep_stderr_at(&self, bot: usize, path: Option<PathBuf>) {
        if let Some((launcher, path)) = self.launchers[bot].as_ref().zip(path) {
            launcher.stderr.keep_at(path);
        }
    }

    /// A thread holds up to two leases, so more threads than this could all wait for each other.
    pub fn most_jobs(&self) -> usize {
        if self.watchdog.is_some() { self.capacity / 2 } else { usize::MAX }
    }

    /// The sole use of one of a bot's processes, or `None` for a built-in bot or once cancelled. A thread
    /// that takes two leases takes the lower bot first.
    pub fn lease(&self, bot: usize, is_cancelled: &dyn Fn() -> bool) -> Option<Lease<'_>> {
        let launcher = self.launchers[bot].as_ref()?;
        let lease = |process| Some(Lease { pool: self, bot, launcher, process, replies: Vec::new() });
        let mut state = self.state.lock();
        loop {
            if let Some((process, _)) = state.bots[bot].idle.pop() {
                return lease(Some(process));
            }
            let is_first = state.bots[bot].slots == 0;
            let has_room = state.slots + if is_first { 0 } else { state.unhoused } < self.capacity;
            let evicted = if is_first && !has_room { state.evict_longest_idle() } else { None };
            if has_room || evicted.is_some() {
                state.add_slot(bot);
                drop(state);
                retire(evicted.into_iter().collect());
                return lease(None);
            }
            if is_cancelled() {
                return None;
            }
            self.returned.wait_for(&mut state, Duration::from_millis(50));
        }
    }
}

fn retire(mut processes: Vec<Process>) {
    processes.iter_mut().for_each(|process| process.dismiss(PARTING_PATIENCE));
    for process in processes {
        process.finish();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        retire(
            self.state
                .get_mut()
                .bots
                .drain(..)
                .flat_map(|stable| stable.idle)
                .map(|(process, _)| process)
                .collect(),
        );
        if let Some(watchdog) = &self.watchdog {
            watchdog.dismiss();
        }
    }
}

/// A place for one of a bot's processes, which is started when needed and replaced after a forfeit.
pub struct Lease<'a> {
    pool: &'a Pool,
    bot: usize,
    launcher: &'a Arc<Launcher>,
    process: Option<Process>,
    replies: Vec<Move>,
}

impl Lease<'_> {
    fn process(&mut self) -> std::io::Result<&mut Process> {
        match &mut self.process {
            Some(process) => Ok(process),
            vacant => {
                let _one_at_a_time = self.pool.starting.lock();
                Ok(vacant.insert(Process::start(self.launcher)?))
            }
        }
    }

    /// One move for each request. Any failure discards the process.
    pub fn ask<'r>(
        &mut self,
        requests: impl Iterator<Item = Request<'r>>,
        manner: Manner,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<&[Move], Failure> {
        let mut replies = std::mem::take(&mut self.replies);
        let result = match self.process() {
            Ok(process) => process.exchange(requests, manner, is_cancelled, &mut replies),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
                Err(Failure::Forfeit(Forfeit::new(
                    Fault::Crash,
                    format!("it could not be started again: {error}"),
                )))
            }
            Err(error) => {
                Err(Failure::System(anyhow!("cannot start bot {}: {error}", quoted(&self.launcher.name))))
            }
        };
        self.replies = replies;
        match result {
            Ok(()) => Ok(&self.replies),
            Err(Failure::Forfeit(mut forfeit)) => {
                // Slurm and systemd signal a bot together with us, and that is no crash of the bot's.
                if self.process.take().is_some_and(|process| process.discard(&mut forfeit)) {
                    std::thread::sleep(OUR_TURN_TO_BE_SIGNALLED);
                }
                Err(if is_cancelled() { Failure::Cancelled } else { Failure::Forfeit(forfeit) })
            }
            Err(other) => {
                self.restart();
                Err(other)
            }
        }
    }

    /// Ends the process because of a forfeit, and adds its last words to that.
    pub fn discard(&mut self, forfeit: &mut Forfeit) {
        if let Some(process) = self.process.take() {
            process.discard(forfeit);
        }
    }

    /// Ends the process after a fault that forfeits nothing.
    pub fn restart(&mut self) {
        self.process.take().map(Process::finish);
    }

    /// Ends the process's input, and says whether it exits within `patience`.
    pub fn exits_within(&mut self, patience: Duration) -> bool {
        self.process.take().is_some_and(|mut process| {
            process.dismiss(patience);
            process.finish()
        })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut state = self.pool.state.lock();
        match self.process.take() {
            Some(process) => state.bots[self.bot].idle.push((process, Instant::now())),
            None => state.remove_slot(self.bot),
        }
        self.pool.returned.notify_all();
    }
}
