//! The bots' processes, shared by all threads within the limit on open files.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use nim_engine::{Move, Oracle};
use parking_lot::{Condvar, Mutex};

use super::launcher::{Launcher, Services};
use super::process::{Failure, Process};
use super::runtime::Runtime;
use super::{Program, Request, advice};
use crate::forfeit::{Fault, Forfeit};
use crate::sys::{self, Watchdog};
use crate::text::{quoted, shell_command};

/// Three pipes, and the descriptor by which tokio waits for the child.
const FILES_PER_PROCESS: u64 = 4;
const FILES_FOR_OURSELVES: u64 = 48;

/// How long a bot has to exit when the run ends.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Slurm and systemd signal a bot together with us. Its death counts as a crash only if no signal for us follows
/// within this time.
const SIGNAL_DELAY: Duration = Duration::from_millis(250);

pub struct Pool {
    /// How to start each bot, by its place in the config. A built-in bot has no launcher.
    launchers: Vec<Option<Arc<Launcher>>>,
    /// The most processes at once.
    capacity: usize,
    state: Mutex<State>,
    returned: Condvar,
    /// Starting a process takes more descriptors than keeping one, so they start one at a time.
    starting: Mutex<()>,
    /// Absent if no bot is a program.
    services: Option<(Arc<Services>, Runtime)>,
}

struct State {
    bots: Vec<BotProcesses>,
    /// A slot is the right to one process.
    slots: usize,
    /// Room is kept for these, so that no bot's second process costs another its first.
    bots_without_slot: usize,
}

#[derive(Default)]
struct BotProcesses {
    idle: Vec<(Process, Instant)>,
    /// Idle processes and leases together.
    slots: usize,
}

impl State {
    fn add_slot(&mut self, bot: usize) {
        self.bots_without_slot -= usize::from(self.bots[bot].slots == 0);
        self.bots[bot].slots += 1;
        self.slots += 1;
    }

    fn remove_slot(&mut self, bot: usize) {
        self.bots[bot].slots -= 1;
        self.slots -= 1;
        self.bots_without_slot += usize::from(self.bots[bot].slots == 0);
    }

    fn evict_longest_idle(&mut self) -> Option<Process> {
        let idle_since = self
            .bots
            .iter()
            .enumerate()
            .filter_map(|(bot, processes)| Some((processes.idle.first()?.1, bot)));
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
        let open_files = sys::open_file_limit();
        let capacity =
            (open_files.saturating_sub(FILES_FOR_OURSELVES) / FILES_PER_PROCESS).min(2_048) as usize;
        if programs > 0 && capacity < 2 {
            bail!("the limit of {open_files} open files is too low to run bots: raise it with `ulimit -n`");
        }
        let start_services = || -> Result<_> {
            let (runtime, watchdog) = (Runtime::start()?, Watchdog::start().context("cannot start /bin/sh")?);
            let services =
                Services { runtime: runtime.handle.clone(), watchdog, overload: Default::default() };
            Ok((Arc::new(services), runtime))
        };
        let services = (programs > 0).then(start_services).transpose()?;
        let launcher = |&(name, program): &(&str, Option<&Program>)| {
            Some(Arc::new(Launcher::new(name, program?, oracle, &services.as_ref()?.0)))
        };
        Ok(Pool {
            launchers: bots.iter().map(launcher).collect(),
            capacity,
            state: Mutex::new(State {
                bots: bots.iter().map(|_| BotProcesses::default()).collect(),
                slots: 0,
                bots_without_slot: programs,
            }),
            returned: Condvar::new(),
            starting: Mutex::new(()),
            services,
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
        if self.services.is_some() { self.capacity / 2 } else { usize::MAX }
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
            let has_room = state.slots + if is_first { 0 } else { state.bots_without_slot } < self.capacity;
            let evicted = if is_first && !has_room { state.evict_longest_idle() } else { None };
            if has_room || evicted.is_some() {
                state.add_slot(bot);
                drop(state);
                shut_down(evicted.into_iter().collect());
                return lease(None);
            }
            if is_cancelled() {
                return None;
            }
            self.returned.wait_for(&mut state, Duration::from_millis(50));
        }
    }
}

fn shut_down(mut processes: Vec<Process>) {
    processes.iter_mut().for_each(|process| process.begin_exit(EXIT_GRACE));
    for process in processes {
        process.finish();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        shut_down(
            self.state
                .get_mut()
                .bots
                .drain(..)
                .flat_map(|processes| processes.idle)
                .map(|(process, _)| process)
                .collect(),
        );
        if let Some((services, _)) = &self.services {
            services.watchdog.shut_down();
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
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<&[Move], Failure> {
        let mut replies = std::mem::take(&mut self.replies);
        let result = match self.process() {
            Ok(process) => process.exchange(requests, is_cancelled, &mut replies),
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
                if self.process.take().is_some_and(|process| process.discard(&mut forfeit)) {
                    std::thread::sleep(SIGNAL_DELAY);
                }
                Err(if is_cancelled() { Failure::Cancelled } else { Failure::Forfeit(forfeit) })
            }
            Err(other) => {
                self.restart();
                Err(other)
            }
        }
    }

    /// Has the next request be the process's last, with the input closed after it.
    pub fn close_input_after_request(&mut self) {
        let _ = self.process().map(Process::close_input_after_requests);
    }

    /// Ends the process because of a forfeit, and adds the end of its standard error to that.
    pub fn discard(&mut self, forfeit: &mut Forfeit) {
        if let Some(process) = self.process.take() {
            process.discard(forfeit);
        }
    }

    /// Ends the process after a fault that forfeits nothing.
    pub fn restart(&mut self) {
        self.process.take().map(Process::finish);
    }

    /// Ends the process's input, and says whether it exits within `grace`.
    pub fn exits_within(&mut self, grace: Duration) -> bool {
        self.process.take().is_some_and(|mut process| {
            process.begin_exit(grace);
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
