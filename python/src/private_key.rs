//! Secret keys.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use qtesla::{Config, SigningKey, SysRng};

use crate::encoding::format;
use crate::error::exception;
use crate::message::Message;
use crate::params::{self, ParameterSet};
use crate::public_key::{PublicKey, admit, describe};
use crate::stack::detached;
use crate::{batch, buffer};

/// A checked secret key. It is wiped when collected, and refuses to be pickled.
#[pyclass(module = "qtesla", frozen)]
pub struct PrivateKey {
    key: SigningKey,
    allow_insecure: bool,
}

#[pymethods]
impl PrivateKey {
    /// Make a key of the set `params`, by default qTESLA-p-III.
    #[staticmethod]
    #[pyo3(signature = (params = None, *, allow_insecure = false, verify_after_signing = false))]
    fn generate(
        py: Python<'_>,
        params: Option<&Bound<'_, PyAny>>,
        allow_insecure: bool,
        verify_after_signing: bool,
    ) -> PyResult<Self> {
        Self::make(py, params, allow_insecure, verify_after_signing, |set, config| {
            SigningKey::random(set, config)
        })
    }

    /// Derive the specification's key for 32 bytes, which must be secret and uniform.
    #[staticmethod]
    #[pyo3(signature = (seed, params = None, *, allow_insecure = false, verify_after_signing = false))]
    fn from_seed(
        seed: &Bound<'_, PyAny>,
        params: Option<&Bound<'_, PyAny>>,
        allow_insecure: bool,
        verify_after_signing: bool,
    ) -> PyResult<Self> {
        let py = seed.py();
        let bytes = buffer::secret("seed", seed)?;
        let seed = bytes.as_slice().try_into().map_err(|_| {
            PyValueError::new_err(format!("a seed has 32 bytes, but this one has {}", bytes.len()))
        })?;
        Self::make(py, params, allow_insecure, verify_after_signing, |set, config| {
            SigningKey::from_seed(set, seed, config)
        })
    }

    /// The public half.
    fn public_key(&self) -> PublicKey {
        PublicKey { key: self.key.verifying_key().clone(), allow_insecure: self.allow_insecure }
    }

    /// Return a detached signature of `data`. Fresh randomness makes each one different.
    fn sign<'py>(&self, data: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
        self.sign_message(data.py(), &Message::from_buffer(self.key.verifying_key(), data)?)
    }

    /// As `sign`, for a path or a binary file, which is read in pieces.
    fn sign_file<'py>(&self, file: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
        admit(self.key.verifying_key())?;
        self.sign_message(file.py(), &Message::from_file(self.key.verifying_key(), file)?)
    }

    /// Return a signature for each message, in order.
    ///
    /// It uses up to `threads` threads, or every core for 0.
    #[pyo3(signature = (messages, *, threads = 1))]
    fn sign_batch<'py>(
        &self,
        messages: &Bound<'py, PyAny>,
        threads: isize,
    ) -> PyResult<Vec<Bound<'py, PyBytes>>> {
        let public = self.key.verifying_key();
        admit(public)?;
        let take = |data: &Bound<'py, PyAny>| {
            let message = Message::from_buffer(public, data)?;
            let held = message.bytes_held();
            Ok((message, held))
        };
        let work = |messages: &[Message]| {
            let digests = Vec::from_iter(messages.iter().map(|message| message.digest(public)));
            let signatures = self.key.sign_batch(&digests, &mut SysRng);
            signatures.into_iter().map(|signature| signature.map(Vec::from)).collect()
        };
        let give = |signature: Vec<u8>| PyBytes::new(messages.py(), &signature);
        batch::run(messages, threads, take, work, give)
    }

    /// The key as PKCS#8 ('pem' or 'der') or in the specification's bytes ('raw').
    ///
    /// A `password` encrypts the PKCS#8. Python cannot wipe the bytes that this returns.
    #[pyo3(signature = (encoding = "pem", *, password = None))]
    fn private_bytes<'py>(
        &self,
        py: Python<'py>,
        encoding: &str,
        password: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let format = format(encoding)?;
        let encoded = match password.map(|given| buffer::secret("password", given)).transpose()? {
            None => self.key.encode(format),
            Some(password) if password.is_empty() => {
                return Err(PyValueError::new_err("an empty password would protect nothing"));
            }
            Some(password) => {
                detached(py, || self.key.encode_encrypted(format, &password, &mut SysRng))
            }
        };
        Ok(PyBytes::new(py, &encoded.map_err(exception)?))
    }

    /// The key's parameter set.
    #[getter]
    fn params(&self) -> ParameterSet {
        ParameterSet(self.key.parameter_set())
    }

    /// Whether each signature is verified before it is returned.
    #[getter]
    fn verify_after_signing(&self) -> bool {
        self.key.verifying_key().config().verifies_after_signing()
    }

    fn __repr__(&self) -> String {
        describe("PrivateKey", self.key.verifying_key())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err(
            "a secret key cannot be pickled; export it on purpose with private_bytes()",
        ))
    }

    // `copy` would go through `__reduce__`. A key never changes, so it is its own copy.
    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}

impl PrivateKey {
    pub fn new(key: SigningKey, allow_insecure: bool) -> Self {
        Self { key, allow_insecure }
    }

    fn make(
        py: Python<'_>,
        params: Option<&Bound<'_, PyAny>>,
        allow_insecure: bool,
        verify_after_signing: bool,
        make: impl FnOnce(qtesla::ParameterSet, &Config) -> qtesla::Result<SigningKey> + Send,
    ) -> PyResult<Self> {
        let set = params::named(params)?.unwrap_or_default();
        let config =
            Config::new().allow_insecure(allow_insecure).verify_after_signing(verify_after_signing);
        let key = detached(py, || make(set, &config));
        Ok(Self::new(key.map_err(exception)?, allow_insecure))
    }

    fn sign_message<'py>(
        &self,
        py: Python<'py>,
        message: &Message,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let signature = message.process(py, self.key.verifying_key(), |digest, workspace| {
            self.key.sign_digest(digest, &mut SysRng, workspace).map(Vec::from)
        });
        Ok(PyBytes::new(py, &signature.map_err(exception)?))
    }
}
