//! All that depends on the operating system. No other folder names a Unix call, signal or type.

mod activity;
mod file;
mod pipes;
mod process;
mod sandbox;
mod signals;
mod watchdog;

pub use activity::Sample;
pub use file::{is_standard_output, open_file_limit, standard_output, terminal_width};
pub use pipes::Pipes;
pub use process::{Confinement, ProcessTree, describe_exit, was_asked_to_stop};
pub use sandbox::Sandbox;
pub use signals::StopSignals;
pub use watchdog::Watchdog;
