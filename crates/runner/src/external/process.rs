//! Requests and replies over one child's pipes, against the clock. Nothing here can block without a deadline.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use nim_engine::Move;

use super::clock::{Clock, Expiry};
use super::launcher::Launcher;
use super::overload::Turns;
use super::supervisor::{Ending, Supervised};
use super::{Request, advice, parse_reply};
use crate::forfeit::{Fault, Forfeit};
use crate::limits::REPLY_BYTES;
use crate::sys::{self, Pipes, Sample};
use crate::text::quoted;

/// A bot that is kept from running is waited for this long, and ten times its `move_time`.
const MOST_EXCUSED: Duration = Duration::from_secs(10);

/// How long a process that closed its output gets to exit, so that its status can be reported.
const EXIT_TIMEOUT: Duration = Duration::from_millis(300);

/// Why a bot gave no move.
pub enum Failure {
    Forfeit(Box<Forfeit>),
    /// The caller stopped waiting.
    Cancelled,
    /// The runner's own trouble, which is no fault of the bot's.
    System(anyhow::Error),
}

pub struct Process {
    launcher: Arc<Launcher>,
    child: Supervised,
    turns: Arc<Turns>,
    pipes: Pipes,
    closes_input: bool,
    outgoing: Vec<u8>,
    /// Where each request ends in `outgoing`.
    request_ends: Vec<usize>,
    /// One byte longer than a reply may be. The first `unread` bytes are the start of a line.
    incoming: Box<[u8; REPLY_BYTES + 1]>,
    unread: usize,
    has_replied: bool,
}

fn forfeit(fault: Fault, detail: String) -> Failure {
    Failure::Forfeit(Forfeit::new(fault, detail))
}

/// A crash, whose detail [`Process::discard`] fills in once the exit status is known.
fn crash() -> Failure {
    forfeit(Fault::Crash, String::new())
}

fn unasked(bytes: &[u8]) -> Failure {
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or(bytes);
    forfeit(
        Fault::BadReply,
        format!("it printed {}, which nobody asked for: {}", quoted(line), advice::for_unasked(line)),
    )
}

impl Process {
    pub fn start(launcher: &Arc<Launcher>) -> io::Result<Process> {
        let (pipes, streams) = Pipes::new()?;
        let child = Supervised::start(launcher, streams)?;
        Ok(Process {
            turns: launcher.services.overload.watch(&launcher.name, child.id()),
            child,
            launcher: launcher.clone(),
            pipes,
            closes_input: false,
            outgoing: Vec::new(),
            request_ends: Vec::new(),
            incoming: Box::new([0; REPLY_BYTES + 1]),
            unread: 0,
            has_replied: false,
        })
    }

    /// Sends the requests and fills `replies` with one move for each. After a failure, discard the process.
    pub fn exchange<'a>(
        &mut self,
        requests: impl Iterator<Item = Request<'a>>,
        is_cancelled: &dyn Fn() -> bool,
        replies: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        replies.clear();
        self.child.resume();
        if self.has_replied && self.read()? {
            return Err(unasked(&self.incoming[..self.unread]));
        }
        self.outgoing.clear();
        self.request_ends.clear();
        for request in requests {
            self.launcher.requests.write(request, &mut self.outgoing);
            self.request_ends.push(self.outgoing.len());
        }
        tracing::trace!("to {}: {}", self.launcher.name, String::from_utf8_lossy(&self.outgoing).trim_end());

        self.turns.begin_or_end();
        let result = self.collect_replies(is_cancelled, replies);
        self.turns.begin_or_end();
        result
    }

    fn collect_replies(
        &mut self,
        is_cancelled: &dyn Fn() -> bool,
        replies: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let (mut sent, mut clock) = (0, self.start_clock());
        while replies.len() < self.request_ends.len() {
            let (sent_before, replies_before) = (sent, replies.len());
            sent += self.pipes.write(&self.outgoing[sent..]);
            if self.closes_input && sent == self.outgoing.len() {
                self.pipes.close_input();
            }
            if sent > sent_before && (1..self.request_ends[replies_before]).contains(&sent_before) {
                clock = self.start_clock();
            }
            // The clock and the exit flag are read before the pipe is. If the pipe is then empty, the bot really was silent for
            // that long, however late this thread was to look.
            let (pause, had_exited) = (clock.until_next_sample(), self.child.has_exited());
            let expiry = if pause.is_zero() { self.advance(&mut clock) } else { None };
            self.pipes.wait(sent < self.outgoing.len(), pause);
            let has_news = self.read()?;
            self.take_replies(replies)?;
            if replies.len() > replies_before {
                if !std::mem::replace(&mut self.has_replied, true) {
                    self.launcher.has_answered.store(true, Relaxed);
                    self.launcher.timeouts.store(0, Relaxed);
                }
                clock = self.start_clock();
            } else if had_exited && !has_news {
                return Err(crash());
            } else if let Some(expiry) = expiry {
                self.launcher.timeouts.fetch_add(1, Relaxed);
                return Err(self.timeout(expiry));
            }
            if replies.len() < self.request_ends.len() && is_cancelled() {
                return Err(Failure::Cancelled);
            }
        }
        if self.unread > 0 { Err(unasked(&self.incoming[..self.unread])) } else { Ok(()) }
    }

    #[inline]
    fn start_clock(&self) -> Clock {
        let Launcher { program, has_answered, timeouts, .. } = &*self.launcher;
        // Each timeout in a row shortens the waits, so that a dead bot does not cost them in all of its games.
        let divisor = 4u32.saturating_pow(timeouts.load(Relaxed)).min(40);
        let startup_time = match self.has_replied {
            true => Duration::ZERO,
            false if has_answered.load(Relaxed) => program.startup_time,
            false => program.startup_time / divisor,
        };
        Clock::start(
            program.move_time + startup_time,
            (MOST_EXCUSED + 10 * program.move_time) / divisor,
            Instant::now(),
        )
    }

    fn advance(&self, clock: &mut Clock) -> Option<Expiry> {
        self.launcher.services.wait_for_drain();
        let expiry = clock.advance(Sample::of(self.child.id()), Instant::now());
        if let Some(waited) = clock.overload() {
            self.launcher.services.overload.report(&self.launcher.name, waited);
        }
        expiry
    }

    /// Reads what has arrived, and says whether anything had.
    fn read(&mut self) -> Result<bool, Failure> {
        let read = self.pipes.read(&mut self.incoming[self.unread..]);
        let count = read
            .map_err(|error| Failure::System(anyhow::Error::new(error).context("cannot read from a bot")))?
            .ok_or_else(crash)?;
        self.unread += count;
        Ok(count > 0)
    }

    fn take_replies(&mut self, replies: &mut Vec<Move>) -> Result<(), Failure> {
        let mut start = 0;
        while replies.len() < self.request_ends.len()
            && let Some(length) = self.incoming[start..self.unread].iter().position(|&byte| byte == b'\n')
        {
            let line = &self.incoming[start..start + length];
            tracing::trace!("from {}: {}", self.launcher.name, quoted(line));
            replies.push(parse_reply(line).map_err(Failure::Forfeit)?);
            start += length + 1;
        }
        self.incoming.copy_within(start..self.unread, 0);
        self.unread -= start;
        if self.unread > REPLY_BYTES {
            let line = quoted(&self.incoming[..]);
            return Err(forfeit(
                Fault::BadReply,
                format!("it printed {line}, which is past the limit of 4 KB for a reply"),
            ));
        }
        Ok(())
    }

    fn timeout(&self, expiry: Expiry) -> Failure {
        let hint = match expiry {
            Expiry::KeptWaiting => {
                "it was stopped or waiting for a processor, for longer than the runner waits".into()
            }
            Expiry::Spent => {
                advice::for_silence(&self.incoming[..self.unread], self.launcher.has_answered.load(Relaxed))
            }
        };
        // Whether this reply was a process's first depends on the threads, so the log must not say.
        let program = &self.launcher.program;
        let [move_time, startup_time] =
            [program.move_time, program.startup_time].map(humantime::format_duration);
        let limit = format!("{move_time} (plus up to {startup_time} for a first reply)");
        forfeit(Fault::Timeout, format!("it gave no answer within {limit}; {hint}"))
    }

    /// Ends the process after a forfeit, and adds to that how it ended and the end of its standard error.
    /// Says whether someone else had asked it to stop.
    pub fn discard(self, forfeit: &mut Forfeit) -> bool {
        let has_crashed = forfeit.fault == Fault::Crash;
        let Ending { status, stderr } =
            self.child.stop(if has_crashed { EXIT_TIMEOUT } else { Duration::ZERO });
        forfeit.stderr = stderr;
        if has_crashed {
            forfeit.detail = format!("it {}", status.map_or("closed its output".into(), sys::describe_exit));
            if status.is_some_and(|status| !status.success()) {
                forfeit.detail += &self.launcher.program.confinement();
            }
            forfeit
                .detail
                .extend(advice::for_command(&self.launcher.program).map(|advice| format!("; {advice}")));
        }
        status.is_some_and(sys::was_asked_to_stop)
    }

    /// Closes its input, which tells a bot to exit. It has `grace` to do so.
    pub fn begin_exit(&mut self, grace: Duration) {
        self.pipes.close_input();
        self.child.begin_stop(grace);
    }

    /// Has the next exchange close the input after its requests, which makes a bot that never flushes answer.
    pub fn close_input_after_requests(&mut self) {
        self.closes_input = true;
    }

    /// Waits for a process that was told to exit, or kills one that was not. Says whether it exited by itself.
    pub fn finish(self) -> bool {
        self.child.stop(Duration::ZERO).status.is_some()
    }
}
