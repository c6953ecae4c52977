//! Linux, macOS and other Unix systems.

mod file;
mod pipes;
mod process;
mod sandbox;
mod signals;
mod watchdog;

pub use file::{
    cut_file, is_device, is_standard_output, make_executable, open_file_limit, standard_output,
    terminal_width, try_lock, unlock,
};
pub use pipes::Pipes;
pub use process::{ProcessTree, describe_exit, program_named, split_words, was_asked_to_stop};
pub use signals::StopSignals;
pub use watchdog::Watchdog;
