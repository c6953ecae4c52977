//! The error of every public call, and the way to it from an internal one.

use std::io;

pub use nim_analysis::{Error, ErrorKind};

/// Turns an internal error into a public one.
pub trait Classify<T> {
    /// `kind` applies unless the error's cause says otherwise.
    fn or_kind(self, kind: ErrorKind) -> Result<T, Error>;
}

impl<T> Classify<T> for anyhow::Result<T> {
    fn or_kind(self, kind: ErrorKind) -> Result<T, Error> {
        self.map_err(|error| {
            let own = error.downcast_ref::<Error>().map(Error::kind);
            let io = error
                .chain()
                .find_map(|cause| cause.downcast_ref::<io::Error>())
                .map(|cause| ErrorKind::Io(cause.kind()));
            Error::new(own.or(io).unwrap_or(kind), format!("{error:#}"))
        })
    }
}
