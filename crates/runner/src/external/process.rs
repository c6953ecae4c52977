//! Requests and replies over one child's pipes, against the clock. Nothing here can block without a deadline.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use nim_engine::Move;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::activity::Sample;
use super::clock::{Clock, Expiry};
use super::overload::Turns;
use super::supervisor::{Ending, Launcher, Supervised};
use super::{Request, advice, parse_reply};
use crate::background::STOP_SIGNALS;
use crate::forfeit::{Fault, Forfeit};
use crate::limits::REPLY_BYTES;
use crate::text::quoted;

/// A bot that is kept from running is waited for this long, and ten times its `move_time`.
const MOST_EXCUSED: Duration = Duration::from_secs(10);

/// How long a process that closed its output gets to exit, so that its status can be reported.
const EXIT_PATIENCE: Duration = Duration::from_millis(300);

/// Why there is no answer.
pub enum Failure {
    Forfeit(Box<Forfeit>),
    /// The caller stopped waiting.
    Cancelled,
    /// The runner's own trouble, which is no fault of the bot's.
    System(anyhow::Error),
}

/// How to send requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Usual,
    /// Ends the bot's input after them, which makes a bot that never flushes show its answer.
    ThenHangUp,
}

pub struct Process {
    launcher: Arc<Launcher>,
    child: Supervised,
    turns: Arc<Turns>,
    input: Option<PipeWriter>,
    output: PipeReader,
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

/// [`Process::discard`] fills in how it ended.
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
        let ((their_input, input), (output, their_output)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&input, true)?;
        rustix::io::ioctl_fionbio(&output, true)?;
        let child = launcher.launch(their_input, their_output)?;
        Ok(Process {
            turns: launcher.overload.watch(&launcher.name, child.id()),
            child,
            launcher: launcher.clone(),
            input: Some(input),
            output,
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
        manner: Manner,
        is_cancelled: &dyn Fn() -> bool,
        replies: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        replies.clear();
        self.child.wake();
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
        let result = self.collect_replies(manner, is_cancelled, replies);
        self.turns.begin_or_end();
        result
    }

    fn collect_replies(
        &mut self,
        manner: Manner,
        is_cancelled: &dyn Fn() -> bool,
        replies: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let (mut sent, mut clock) = (0, self.start_clock());
        while replies.len() < self.request_ends.len() {
            let (sent_before, replies_before) = (sent, replies.len());
            sent += self.write(sent);
            if manner == Manner::ThenHangUp && sent == self.outgoing.len() {
                self.input = None;
            }
            if sent > sent_before && (1..self.request_ends[replies_before]).contains(&sent_before) {
                clock = self.start_clock();
            }
            // Both are read before the pipe is. If the pipe is then empty, the bot really was silent for
            // that long, however late this thread was to look.
            let (pause, had_exited) = (clock.until_next_sample(), self.child.has_exited());
            let expiry = if pause.is_zero() { self.advance(&mut clock) } else { None };
            self.wait(sent < self.outgoing.len(), pause);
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
        // Each timeout in a row earns less patience, so that a dead bot does not cost it in all of its games.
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
        self.launcher.wait_for_drain();
        let expiry = clock.advance(Sample::of(self.child.id()), Instant::now());
        if let Some(waited) = clock.overload() {
            self.launcher.overload.report(&self.launcher.name, waited);
        }
        expiry
    }

    /// Writes what the pipe has room for, and returns how much that was.
    fn write(&mut self, sent: usize) -> usize {
        let rest = &self.outgoing[sent..];
        match self.input.as_mut().filter(|_| !rest.is_empty()).map(|input| input.write(rest)) {
            Some(Ok(written)) => written,
            Some(Err(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => 0,
            // A bot that closed its input will crash or time out, and its output tells us which.
            Some(Err(_)) | None => rest.len(),
        }
    }

    fn wait(&self, has_more_to_send: bool, time: Duration) {
        let output = PollFd::new(&self.output, PollFlags::IN);
        let time = Timespec::try_from(time).unwrap_or_default();
        // An early return, as after a signal, only means one more turn of the caller's loop.
        let _ = match self.input.as_ref().filter(|_| has_more_to_send) {
            Some(input) => poll(&mut [output, PollFd::new(input, PollFlags::OUT)], Some(&time)),
            None => poll(&mut [output], Some(&time)),
        };
    }

    /// Reads what has arrived, and says whether anything had.
    fn read(&mut self) -> Result<bool, Failure> {
        match self.output.read(&mut self.incoming[self.unread..]) {
            Ok(0) => Err(crash()),
            Ok(count) => {
                self.unread += count;
                Ok(true)
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(false),
            Err(error) => Err(Failure::System(anyhow::Error::new(error).context("cannot read from a bot"))),
        }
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

    /// Ends the process after a forfeit, and adds to that how it ended and its last words. Says whether
    /// someone else had asked it to stop.
    pub fn discard(self, forfeit: &mut Forfeit) -> bool {
        let has_crashed = forfeit.fault == Fault::Crash;
        let Ending { status, stderr } =
            self.child.stop(if has_crashed { EXIT_PATIENCE } else { Duration::ZERO });
        forfeit.stderr = stderr;
        if has_crashed {
            forfeit.detail = match status.map(|status| (status.code(), status.signal())) {
                Some((Some(code), _)) => format!("it exited with status {code}"),
                Some((_, Some(signal))) => format!("it was killed by signal {signal}"),
                _ => "it closed its output".into(),
            };
            if status.is_some_and(|status| !status.success()) {
                forfeit.detail += &self.launcher.program.confinement();
            }
            forfeit
                .detail
                .extend(advice::for_command(&self.launcher.program).map(|advice| format!("; {advice}")));
        }
        // Shells and the JVM turn a fatal signal into a status of 128 more.
        let signal = status.and_then(|status| status.signal().or(status.code().map(|code| code - 128)));
        STOP_SIGNALS.iter().any(|stop| Some(stop.as_raw()) == signal)
    }

    /// Ends its input, which tells a bot to exit. It has `patience` to do so.
    pub fn dismiss(&mut self, patience: Duration) {
        self.input = None;
        self.child.begin_stop(patience);
    }

    /// Waits for a dismissed process, or kills one that was not. Says whether it exited by itself.
    pub fn finish(self) -> bool {
        self.child.stop(Duration::ZERO).status.is_some()
    }
}
