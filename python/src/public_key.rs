//! Public keys.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use qtesla::VerifyingKey;

use crate::batch;
use crate::buffer::Bytes;
use crate::encoding::format;
use crate::error::{InvalidSignature, exception};
use crate::message::Message;
use crate::params::ParameterSet;

/// A checked public key, with its one-time work done. Keep it for many signatures.
#[pyclass(module = "qtesla", frozen)]
pub struct PublicKey {
    pub key: VerifyingKey,
    /// For its pickle.
    pub allow_insecure: bool,
}

/// The library would refuse too, but only once a long file has been read.
pub fn admit(key: &VerifyingKey) -> PyResult<()> {
    key.config().permits(&key.parameter_set()).map_err(exception)
}

pub fn describe(class: &str, key: &VerifyingKey) -> String {
    format!("<qtesla.{class} {} {:.16}>", key.parameter_set(), key.fingerprint())
}

#[pymethods]
impl PublicKey {
    /// Return None if `signature` is valid for `data`, and raise InvalidSignature if not.
    fn verify(&self, signature: &Bound<'_, PyAny>, data: &Bound<'_, PyAny>) -> PyResult<()> {
        let signature = Bytes::new("signature", signature)?;
        self.check(data.py(), &signature, &Message::from_buffer(&self.key, data)?)
    }

    /// As `verify`, for a path or a binary file, which is read in pieces.
    fn verify_file(&self, signature: &Bound<'_, PyAny>, file: &Bound<'_, PyAny>) -> PyResult<()> {
        admit(&self.key)?;
        let signature = Bytes::new("signature", signature)?;
        self.check(file.py(), &signature, &Message::from_file(&self.key, file)?)
    }

    /// Return whether each `(signature, data)` tuple is valid, as a list that is true only if all are.
    ///
    /// It uses up to `threads` threads, or every core for 0.
    #[pyo3(signature = (pairs, *, threads = 1))]
    fn verify_batch<'py>(
        &self,
        pairs: &Bound<'py, PyAny>,
        threads: isize,
    ) -> PyResult<Bound<'py, PyAny>> {
        admit(&self.key)?;
        let take = |pair: &Bound<'_, PyAny>| {
            let (signature, data): (Bound<'_, PyAny>, Bound<'_, PyAny>) = pair
                .extract()
                .map_err(|_| PyTypeError::new_err("an item must be a (signature, data) tuple"))?;
            let signature = Bytes::new("signature", &signature)?;
            let message = Message::from_buffer(&self.key, &data)?;
            let held = signature.len() + message.bytes_held();
            Ok(((signature, message), held))
        };
        let work = |pairs: &[(Bytes, Message)]| {
            let hashed =
                pairs.iter().map(|(signature, data)| (data.digest(&self.key), &**signature));
            let verdicts = self.key.verify_batch(&Vec::from_iter(hashed));
            verdicts.iter().map(|verdict| Ok(verdict.is_ok())).collect()
        };
        let verdicts: Vec<bool> = batch::run(pairs, threads, take, work, |valid| valid)?;
        pairs.py().import("qtesla._verdicts")?.call_method1("Verdicts", (verdicts,))
    }

    /// The key as SubjectPublicKeyInfo ('pem' or 'der') or in the specification's bytes ('raw').
    #[pyo3(signature = (encoding = "pem"))]
    fn public_bytes(&self, encoding: &str) -> PyResult<Vec<u8>> {
        self.key.encode(format(encoding)?).map_err(exception)
    }

    /// The key's parameter set.
    #[getter]
    fn params(&self) -> ParameterSet {
        ParameterSet(self.key.parameter_set())
    }

    /// The SHA-256 of the raw key in hex, as `qtesla inspect` shows it.
    #[getter]
    fn fingerprint(&self) -> String {
        self.key.fingerprint().to_string()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.key == other.key
    }

    fn __hash__(&self) -> u64 {
        u64::from_le_bytes(*self.key.as_bytes().last_chunk().expect("a key ends in its seed"))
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
        let load = py.import("qtesla")?.getattr("load_raw_public_key")?;
        let load = py.import("functools")?.call_method("partial", (load,), Some(&options))?;
        Ok((load, (PyBytes::new(py, self.key.as_bytes()),)))
    }
}

impl PublicKey {
    fn check(&self, py: Python<'_>, signature: &[u8], message: &Message) -> PyResult<()> {
        let key = &self.key;
        let verdict = message.process(py, key, |digest, workspace| {
            let verdict = key.verify_digest(digest, signature, workspace);
            verdict.map_err(|error| {
                (error, key.would_verify_as(digest, signature).map(|set| set.name()))
            })
        });
        verdict.map_err(|(error, older)| match older {
            Some(older) => InvalidSignature::new_err(format!(
                "{error}; it would under the older revision, if the key were loaded with \
                 params='{older}'"
            )),
            None => exception(error),
        })
    }
}
