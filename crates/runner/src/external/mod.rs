//! Bots that are programs.
//!
//! tokio owns each child: it spawns it, drains its standard error and ends its process group. The thread
//! that wants a move talks to the child's pipes itself, so a move costs no extra thread switch.

mod advice;
mod clock;
mod fingerprint;
mod launcher;
mod overload;
mod pool;
mod process;
mod program;
mod protocol;
mod runtime;
mod stderr;
mod supervisor;

pub use fingerprint::{Fingerprints, changed_files, fingerprints};
pub use pool::{Lease, Pool};
pub use process::Failure;
pub use program::{Program, parse_memory, parse_move_time, parse_time, split_command};
pub use protocol::{Protocol, Request, parse_reply};
