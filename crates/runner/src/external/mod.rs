//! Bots that are programs.
//!
//! tokio owns each child: it spawns it, drains its standard error and ends its process group. The thread
//! that wants a move talks to the child's pipes itself, so a move costs no extra thread switch.

mod activity;
mod advice;
mod clock;
mod fingerprint;
mod overload;
mod pool;
mod process;
mod program;
mod protocol;
mod sandbox;
mod stderr;
mod supervisor;
mod watchdog;

pub use fingerprint::{Fingerprints, changed_files, fingerprints};
pub use pool::{Lease, Pool};
pub use process::{Failure, Manner};
pub use program::{Program, parse_memory, parse_move_time, parse_time, split_command};
pub use protocol::{Protocol, Request, parse_reply};
