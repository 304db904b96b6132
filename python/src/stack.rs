//! Calling the library from a thread with any size of stack.

use pyo3::prelude::*;
use qtesla_hybrid::{Algorithm, Key};

/// How much stack a call needs, in bytes.
#[derive(Clone, Copy)]
pub struct Stack(usize);

impl Stack {
    const QTESLA: Self = Self(192 << 10);
    /// ML-DSA and Ed25519 wipe 768 KiB. So this is also for a key that has not been read yet.
    pub const ANY: Self = Self(1 << 20);

    pub fn of(key: &Key) -> Self {
        key.as_qtesla().map_or(Self::ANY, |_| Self::QTESLA)
    }

    pub fn of_algorithm(algorithm: Algorithm) -> Self {
        algorithm.parameter_set().map_or(Self::ANY, |_| Self::QTESLA)
    }

    /// For a thread that does nothing else.
    pub fn thread(self) -> std::thread::Builder {
        std::thread::Builder::new().stack_size(2 * self.0)
    }

    /// A Python thread may have less stack than the library wipes, and an overflow would kill the
    /// interpreter, so a nearly full stack is swapped for a new one.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        stacker::maybe_grow(self.0, 2 * self.0, work)
    }

    /// The same without the GIL.
    pub fn detached<T: Send>(self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
        py.detach(|| self.run(work))
    }
}
