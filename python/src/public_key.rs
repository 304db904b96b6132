//! Public keys.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use qtesla_hybrid::Key;

use crate::buffer::Bytes;
use crate::encoding::format;
use crate::error::exception;
use crate::message::{KeyUse, Message, admit};
use crate::params::ParameterSet;
use crate::stack::Stack;
use crate::stream::{MessageVerifier, Stream};
use crate::{batch, signing};

/// A checked public key, with its one-time work done. Keep it for many signatures.
#[pyclass(module = "qtesla", frozen)]
pub struct PublicKey {
    pub key: Key,
    /// For its pickle.
    pub allow_insecure: bool,
    /// An error if its certificate forbids signing files. No policy then takes the key.
    pub may_sign: qtesla_hybrid::Result<()>,
}

pub fn describe(class: &str, key: &Key) -> String {
    format!("<qtesla.{class} {} {}>", key.algorithm(), key.id())
}

#[pymethods]
impl PublicKey {
    /// Return None if `signature` is valid for `data`, and raise InvalidSignature if not.
    ///
    /// Only ML-DSA takes a `context`. With `accept_round2`, a qTESLA-p-I or qTESLA-p-III key also
    /// accepts a round-2 signature, which is not bound to its key.
    #[pyo3(signature = (signature, data, *, context = None, accept_round2 = false))]
    fn verify(
        &self,
        signature: &Bound<'_, PyAny>,
        data: &Bound<'_, PyAny>,
        context: Option<&Bound<'_, PyAny>>,
        accept_round2: bool,
    ) -> PyResult<()> {
        let (signature, used) =
            (Bytes::new("signature", signature)?, KeyUse::new(&self.key, context)?);
        let message = Message::from_buffer(&used, data)?;
        signing::verify(data.py(), &used, &signature, &message, accept_round2)
    }

    /// As `verify`, for a path or a binary file, which is read in pieces.
    #[pyo3(signature = (signature, file, *, context = None, accept_round2 = false))]
    fn verify_file(
        &self,
        signature: &Bound<'_, PyAny>,
        file: &Bound<'_, PyAny>,
        context: Option<&Bound<'_, PyAny>>,
        accept_round2: bool,
    ) -> PyResult<()> {
        admit(&self.key)?;
        let (signature, used) =
            (Bytes::new("signature", signature)?, KeyUse::new(&self.key, context)?);
        let message = Message::from_file(&used, file)?;
        signing::verify(file.py(), &used, &signature, &message, accept_round2)
    }

    /// Return whether each `(signature, data)` tuple is valid, as a list that is true only if all are.
    ///
    /// It uses up to `threads` threads, or every core for 0.
    #[pyo3(signature = (pairs, *, threads = 1, context = None, accept_round2 = false))]
    fn verify_batch<'py>(
        &self,
        pairs: &Bound<'py, PyAny>,
        threads: isize,
        context: Option<&Bound<'py, PyAny>>,
        accept_round2: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        admit(&self.key)?;
        let used = KeyUse::new(&self.key, context)?;
        let take = |pair: &Bound<'_, PyAny>| {
            let (signature, data): (Bound<'_, PyAny>, Bound<'_, PyAny>) = pair
                .extract()
                .map_err(|_| PyTypeError::new_err("an item must be a (signature, data) tuple"))?;
            let signature = Bytes::new("signature", &signature)?;
            let message = Message::from_buffer(&used, &data)?;
            let held = signature.len() + message.bytes_held();
            Ok(((signature, message), held))
        };
        let work = |pairs: &[(Bytes, Message)]| signing::verify_all(&used, pairs, accept_round2);
        let verdicts = batch::run(pairs, threads, Stack::of(&self.key), take, work, |valid| valid)?;
        pairs.py().import("qtesla._verdicts")?.call_method1("Verdicts", (verdicts,))
    }

    /// Start verifying a message that arrives in pieces.
    #[pyo3(signature = (*, context = None, accept_round2 = false))]
    fn verifier(
        &self,
        context: Option<&Bound<'_, PyAny>>,
        accept_round2: bool,
    ) -> PyResult<MessageVerifier> {
        let stream = Stream::new(&self.key, context)?;
        Ok(MessageVerifier { stream, accepts_round2: accept_round2 })
    }

    /// The key as SubjectPublicKeyInfo ('pem' or 'der') or, for qTESLA, in the specification's
    /// bytes ('raw').
    #[pyo3(signature = (encoding = "pem"))]
    fn public_bytes(&self, encoding: &str) -> PyResult<Vec<u8>> {
        let format = format(encoding)?;
        Stack::of(&self.key).run(|| self.key.encode_public(format)).map_err(exception)
    }

    /// The key's parameter set or scheme.
    #[getter]
    fn params(&self) -> ParameterSet {
        ParameterSet(self.key.algorithm())
    }

    /// The SHA-256 of the raw key in hex, as `qtesla inspect` shows it.
    #[getter]
    fn fingerprint(&self) -> String {
        self.key.fingerprint().to_string()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.key.fingerprint() == other.key.fingerprint()
            && self.key.algorithm() == other.key.algorithm()
    }

    fn __hash__(&self) -> u64 {
        let first = self.key.fingerprint().as_bytes().first_chunk().copied();
        u64::from_le_bytes(first.expect("a fingerprint has 32 bytes"))
    }

    fn __repr__(&self) -> String {
        describe("PublicKey", &self.key)
    }

    /// A pickle names only public functions, so later releases can load it.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        let options = PyDict::new(py);
        options.set_item("params", self.params())?;
        options.set_item("allow_insecure", self.allow_insecure)?;
        // A custom set has only raw keys, and a standard scheme has none.
        let encoding = self.key.as_qtesla().map_or("der", |_| "raw");
        let load = py.import("qtesla")?.getattr(format!("load_{encoding}_public_key"))?;
        let load = py.import("functools")?.call_method("partial", (load,), Some(&options))?;
        Ok((load, (PyBytes::new(py, &self.public_bytes(encoding)?),)))
    }
}

impl PublicKey {
    /// The public half of a key that a policy or a run has taken, and so has any opt-in it needs.
    pub fn admitted(key: &Key) -> Self {
        let allow_insecure = key.algorithm().status().is_some_and(|status| status.needs_opt_in());
        Self { key: Stack::of(key).run(|| key.public_half()), allow_insecure, may_sign: Ok(()) }
    }
}
