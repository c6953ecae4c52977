//! What a caller controls in a long call: its threads, its progress, and a way to stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::Error;
use crate::limits::JOBS;

/// Stops a call from another thread, or from its progress callback. Clones are the same switch.
///
/// ```
/// use nim_runner::{Bot, Cancel, ErrorKind, Prove, strategy::Registry};
///
/// let cancel = Cancel::new();
/// let proof = Prove::new(Bot::strategy("perfect"), &Registry::builtin()).cancel_with(&cancel);
/// cancel.cancel();
/// assert_eq!(proof.examine().unwrap_err().kind(), ErrorKind::Cancelled);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that is off.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Tells every call that has this switch to stop. A Rust strategy first finishes its move or its training, the
    /// oracle its table, and a reader its wait for a pipe.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Cancel::cancel) was called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// How far a call has come, in games, positions or bots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many are done. A resumed run counts only its new games.
    pub done: u64,
    /// How many there are in all, if that is known.
    pub total: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Control {
    pub jobs: Option<usize>,
    pub cancel: Cancel,
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Control {
    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.unwrap_or_else(cores).clamp(1, JOBS as usize)
    }

    /// The same, for a part of the work whose progress is not the call's.
    pub fn without_progress(&self) -> Control {
        Control { on_progress: None, ..self.clone() }
    }

    pub fn check_cancelled(&self) -> Result<(), Error> {
        if self.cancel.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub fn report(&self, done: u64, total: Option<u64>) {
        self.on_progress.iter().for_each(|callback| callback(Progress { done, total }));
    }
}

impl std::fmt::Debug for Control {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Control").field("jobs", &self.jobs).finish_non_exhaustive()
    }
}
