//! Messages that the caller hands over in pieces.

use std::mem;
use std::sync::{Mutex, MutexGuard};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use qtesla_hybrid::Key;

use crate::buffer::Bytes;
use crate::message::{Hasher, KeyUse, Message, admit};
use crate::signing;

/// Signs a message that arrives in pieces. `PrivateKey.signer` makes one.
#[pyclass(module = "qtesla", frozen)]
pub struct MessageSigner(pub Stream);

/// Verifies a message that arrives in pieces. `PublicKey.verifier` makes one.
#[pyclass(module = "qtesla", frozen)]
pub struct MessageVerifier {
    pub stream: Stream,
    pub accepts_round2: bool,
}

#[pymethods]
impl MessageSigner {
    /// Append `data` to the message. After an exception, the message cannot be signed.
    fn update(&self, data: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.update(data)
    }

    /// End the message, and return the signature that `PrivateKey.sign` gives for all of it.
    fn sign<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let (key, message) = self.0.finish()?;
        signing::sign(py, &KeyUse::plain(&key), &message)
    }
}

#[pymethods]
impl MessageVerifier {
    /// Append `data` to the message. After an exception, the message cannot be verified.
    fn update(&self, data: &Bound<'_, PyAny>) -> PyResult<()> {
        self.stream.update(data)
    }

    /// End the message. Return None if `signature` is valid, and raise InvalidSignature if not.
    fn verify(&self, signature: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, signature) = (signature.py(), Bytes::new("signature", signature)?);
        let (key, message) = self.stream.finish()?;
        signing::verify(py, &KeyUse::plain(&key), &signature, &message, self.accepts_round2)
    }
}

/// The lock is held only to change the state, and never while the GIL may change hands.
pub struct Stream(Mutex<State>);

enum State {
    Open(Box<Open>),
    /// An update has the message.
    Busy,
    /// A piece is missing, so what is left must not pass for the message.
    Spoilt,
    Ended,
}

struct Open {
    key: Key,
    hasher: Hasher,
}

impl Stream {
    pub fn new(key: &Key, context: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        admit(key)?;
        let hasher = Hasher::new(&KeyUse::new(key, context)?);
        Ok(Self(Mutex::new(State::Open(Open { key: key.clone(), hasher }.into()))))
    }

    fn update(&self, data: &Bound<'_, PyAny>) -> PyResult<()> {
        let mut open = self.take(State::Busy)?;
        let result = open.hasher.update("data", data).map(drop);
        let mut state = self.state();
        let is_whole = result.is_ok() && matches!(*state, State::Busy);
        *state = if is_whole { State::Open(open) } else { State::Spoilt };
        result
    }

    fn finish(&self) -> PyResult<(Key, Message)> {
        let Open { key, hasher } = *self.take(State::Ended)?;
        Ok((key, hasher.finish()))
    }

    fn take(&self, next: State) -> PyResult<Box<Open>> {
        let mut state = self.state();
        let (kept, error) = match mem::replace(&mut *state, next) {
            State::Open(open) => return Ok(open),
            State::Busy => (
                State::Spoilt,
                PyRuntimeError::new_err(
                    "an update is still running; wait for each before the next",
                ),
            ),
            State::Spoilt => (
                State::Spoilt,
                PyValueError::new_err("an update failed, so the message is incomplete"),
            ),
            State::Ended => (State::Ended, PyValueError::new_err("the message has already ended")),
        };
        *state = kept;
        Err(error)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("nothing panics with it")
    }
}
