//! The one tokio thread, which owns signals and child processes.
//!
//! It lasts as long as the process. That matters: Linux kills a bot when the *thread* that spawned it ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::Duration;

use rustix::process::Signal;
use tokio::runtime::{Builder, Handle};
use tokio::signal::unix::{SignalKind, signal};

pub const INTERRUPTED_STATUS: u8 = 130;

/// The signals that ask a process to stop.
pub const STOP_SIGNALS: [Signal; 3] = [Signal::INT, Signal::TERM, Signal::HUP];

/// How long a command that stops by itself may take over it, as when its log's reader has stalled.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Background {
    runtime: Handle,
    flags: Arc<Flags>,
}

#[derive(Default)]
struct Flags {
    is_watched: AtomicBool,
    is_interrupted: AtomicBool,
    parting_words: OnceLock<String>,
}

/// Whether our parent told us to ignore the signal, as `nohup` does. A handler would undo that.
#[allow(unsafe_code)]
fn is_ignored(signal: Signal) -> bool {
    // SAFETY: only `sigaction` can tell. With no new action it changes nothing, and writes to a plain C
    // struct for which all zeros are valid.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal.as_raw(), std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

impl Background {
    /// There is one for the process, because signal handlers are the process's.
    pub fn get() -> io::Result<&'static Background> {
        static STARTED: OnceLock<io::Result<Background>> = OnceLock::new();
        STARTED.get_or_init(Background::start).as_ref().map_err(|error| io::Error::from(error.kind()))
    }

    fn start() -> io::Result<Background> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let flags = Arc::<Flags>::default();
        let background = Background { runtime: runtime.handle().clone(), flags: flags.clone() };
        let entered = runtime.enter();
        let heeded = STOP_SIGNALS.into_iter().filter(|&stop| !is_ignored(stop));
        let mut stops: Vec<_> =
            heeded.map(|stop| signal(SignalKind::from_raw(stop.as_raw()))).collect::<io::Result<_>>()?;
        // With a handler in place, a write past `ulimit -f` fails like one to a full disk instead of killing us.
        drop(signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?);
        drop(entered);
        let watch = async move {
            let mut any_signal = |context: &mut Context<'_>| match stops
                .iter_mut()
                .any(|stop| stop.poll_recv(context).is_ready())
            {
                true => Poll::Ready(()),
                false => Poll::Pending,
            };
            let mut next_signal = async || std::future::poll_fn(&mut any_signal).await;
            next_signal().await;
            flags.is_interrupted.store(true, Relaxed);
            if flags.is_watched.load(Relaxed) {
                // Wrappers such as `timeout` send one signal to us and another to our group.
                let second_signal = async {
                    let _ = tokio::time::timeout(Duration::from_millis(500), async {
                        loop {
                            next_signal().await
                        }
                    })
                    .await;
                    next_signal().await;
                };
                let _ = tokio::time::timeout(PATIENCE, second_signal).await;
            }
            if let Some(words) = flags.parting_words.get() {
                let _ = writeln!(io::stderr(), "{words}");
            }
            std::process::exit(INTERRUPTED_STATUS.into());
        };
        std::thread::Builder::new().name("background".into()).spawn(move || runtime.block_on(watch))?;
        Ok(background)
    }

    pub fn runtime(&self) -> &Handle {
        &self.runtime
    }

    /// What to print if the process has to exit before its command has stopped by itself.
    pub fn if_cut_short_say(&self, words: String) {
        let _ = self.flags.parting_words.set(words);
    }

    /// From now on a signal only raises the returned flag, and the caller stops by itself. Until then, and
    /// at a second signal, the process exits at once.
    pub fn watch_for_interrupt(&self) -> &AtomicBool {
        self.flags.is_watched.store(true, Relaxed);
        &self.flags.is_interrupted
    }
}
