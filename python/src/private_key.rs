//! Secret keys.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use qtesla::Config;
use qtesla::keyfile::Format;
use qtesla_hybrid::{Algorithm, Key, Reader};

use crate::encoding::format;
use crate::error::exception;
use crate::message::{KeyUse, Message, admit};
use crate::params::{self, ParameterSet};
use crate::public_key::{PublicKey, describe};
use crate::stack::Stack;
use crate::stream::{MessageSigner, Stream};
use crate::{batch, buffer, signing};

/// A checked secret key. It is wiped when collected, and refuses to be pickled.
#[pyclass(module = "qtesla", frozen)]
pub struct PrivateKey {
    pub key: Key,
    pub allow_insecure: bool,
    pub verify_after_signing: bool,
}

#[pymethods]
impl PrivateKey {
    /// Make a key of the set or scheme `params`, by default qTESLA-p-III.
    #[staticmethod]
    #[pyo3(signature = (params = None, *, allow_insecure = false, verify_after_signing = false))]
    fn generate(
        py: Python<'_>,
        params: Option<&Bound<'_, PyAny>>,
        allow_insecure: bool,
        verify_after_signing: bool,
    ) -> PyResult<Self> {
        Self::make(py, params, allow_insecure, verify_after_signing, Key::generate)
    }

    /// Derive the specification's key for 32 bytes, which must be secret and uniform.
    ///
    /// ECDSA has no such key.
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
        Self::make(py, params, allow_insecure, verify_after_signing, |algorithm, config| {
            Key::from_seed(algorithm, seed, config)
        })
    }

    /// The public half.
    fn public_key(&self) -> PublicKey {
        let key = Stack::of(&self.key).run(|| self.key.public_half());
        PublicKey { key, allow_insecure: self.allow_insecure, may_sign: Ok(()) }
    }

    /// Return a detached signature of `data`. Only ML-DSA takes a `context`.
    ///
    /// Fresh randomness makes each signature different, except with Ed25519.
    #[pyo3(signature = (data, *, context = None))]
    fn sign<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        context: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let used = KeyUse::new(&self.key, context)?;
        signing::sign(data.py(), &used, &Message::from_buffer(&used, data)?)
    }

    /// As `sign`, for a path or a binary file, which is read in pieces.
    #[pyo3(signature = (file, *, context = None))]
    fn sign_file<'py>(
        &self,
        file: &Bound<'py, PyAny>,
        context: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        admit(&self.key)?;
        let used = KeyUse::new(&self.key, context)?;
        signing::sign(file.py(), &used, &Message::from_file(&used, file)?)
    }

    /// Return a signature for each message, in order.
    ///
    /// It uses up to `threads` threads, or every core for 0.
    #[pyo3(signature = (messages, *, threads = 1, context = None))]
    fn sign_batch<'py>(
        &self,
        messages: &Bound<'py, PyAny>,
        threads: isize,
        context: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Bound<'py, PyBytes>>> {
        admit(&self.key)?;
        let used = KeyUse::new(&self.key, context)?;
        let take = |data: &Bound<'py, PyAny>| {
            let message = Message::from_buffer(&used, data)?;
            let held = message.bytes_held();
            Ok((message, held))
        };
        let work = |messages: &[Message]| signing::sign_all(&used, messages);
        let give = |signature: Vec<u8>| PyBytes::new(messages.py(), &signature);
        batch::run(messages, threads, Stack::of(&self.key), take, work, give)
    }

    /// Start signing a message that arrives in pieces.
    #[pyo3(signature = (*, context = None))]
    fn signer(&self, context: Option<&Bound<'_, PyAny>>) -> PyResult<MessageSigner> {
        Stream::new(&self.key, context).map(MessageSigner)
    }

    /// The key as PKCS#8 ('pem' or 'der') or, for qTESLA, in the specification's bytes ('raw').
    ///
    /// A `password` encrypts the PKCS#8. Python cannot wipe the bytes that this returns.
    #[pyo3(signature = (encoding = "pem", *, password = None))]
    fn private_bytes<'py>(
        &self,
        py: Python<'py>,
        encoding: &str,
        password: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (format, stack) = (format(encoding)?, Stack::of(&self.key));
        let encoded = match password.map(|given| buffer::secret("password", given)).transpose()? {
            None => stack.run(|| self.key.encode_secret(format, None)),
            Some(password) if password.is_empty() => {
                return Err(PyValueError::new_err("an empty password would protect nothing"));
            }
            Some(password) => {
                stack.detached(py, || self.key.encode_secret(format, Some(&password)))
            }
        };
        Ok(PyBytes::new(py, &encoded.map_err(exception)?))
    }

    /// The key's parameter set or scheme.
    #[getter]
    fn params(&self) -> ParameterSet {
        ParameterSet(self.key.algorithm())
    }

    /// Whether each signature is verified before it is returned.
    #[getter]
    fn verify_after_signing(&self) -> bool {
        self.verify_after_signing
    }

    fn __repr__(&self) -> String {
        describe("PrivateKey", &self.key)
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
    /// This key as the command loads it: verifying each signature before it is released.
    pub fn self_checking(&self) -> qtesla_hybrid::Result<Key> {
        if self.verify_after_signing {
            return Ok(self.key.clone());
        }
        // A key keeps the configuration that it was loaded with. A custom set is raw only.
        let config = Config::new().allow_insecure(self.allow_insecure).verify_after_signing(true);
        let format = self.key.as_qtesla().map_or(Format::Der, |_| Format::Raw);
        let reader = Reader::new(&config).algorithm(self.key.algorithm()).kind(self.key.kind());
        reader.open(&self.key.encode_secret(format, None)?)?.key()
    }

    fn make(
        py: Python<'_>,
        params: Option<&Bound<'_, PyAny>>,
        allow_insecure: bool,
        verify_after_signing: bool,
        make: impl FnOnce(Algorithm, &Config) -> qtesla_hybrid::Result<Key> + Send,
    ) -> PyResult<Self> {
        let algorithm = params::named(params)?.unwrap_or(qtesla::ParameterSet::default().into());
        let config =
            Config::new().allow_insecure(allow_insecure).verify_after_signing(verify_after_signing);
        let key = Stack::of_algorithm(algorithm).detached(py, || make(algorithm, &config));
        Ok(Self { key: key.map_err(exception)?, allow_insecure, verify_after_signing })
    }
}
