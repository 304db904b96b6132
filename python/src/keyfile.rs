//! Loading keys, for the package's `load_*` functions.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use qtesla::{Config, KeyKind};
use qtesla_hybrid::{Key, KeyFile, Reader};
use qtesla_release::words;

use crate::encoding::format;
use crate::error::{exception, warn};
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::stack::Stack;
use crate::{buffer, params};

#[pyfunction]
pub fn load_public_key(
    encoding: &str,
    data: &Bound<'_, PyAny>,
    params: Option<&Bound<'_, PyAny>>,
    allow_insecure: bool,
) -> PyResult<PublicKey> {
    let config = Config::new().allow_insecure(allow_insecure);
    let (file, key) = read(KeyKind::Public, encoding, data, None, params, &config)?;
    if file.is_certificate() {
        let text = "took the key from a certificate; no chain, date or signature was checked";
        warn(data.py(), text, 2)?;
    }
    Ok(PublicKey { key, allow_insecure, may_sign: Stack::ANY.run(|| file.check_may_sign()) })
}

#[pyfunction]
pub fn load_private_key(
    encoding: &str,
    data: &Bound<'_, PyAny>,
    password: Option<&Bound<'_, PyAny>>,
    params: Option<&Bound<'_, PyAny>>,
    allow_insecure: bool,
    verify_after_signing: bool,
) -> PyResult<PrivateKey> {
    let config =
        Config::new().allow_insecure(allow_insecure).verify_after_signing(verify_after_signing);
    let (file, key) = read(KeyKind::Secret, encoding, data, password, params, &config)?;
    if password.is_some() && !file.is_encrypted() {
        return Err(PyTypeError::new_err("a password is given, but the key is not encrypted"));
    }
    if let Some(weak) = file.weak_encryption() {
        let text = format!(
            "this key is encrypted with {weak}, which is weak; store it again with private_bytes()"
        );
        warn(data.py(), &text, 2)?;
    }
    Ok(PrivateKey { key, allow_insecure, verify_after_signing })
}

fn read<'a>(
    kind: KeyKind,
    encoding: &str,
    data: &Bound<'_, PyAny>,
    password: Option<&Bound<'_, PyAny>>,
    params: Option<&Bound<'_, PyAny>>,
    config: &'a Config,
) -> PyResult<(KeyFile<'a>, Key)> {
    let expected = format(encoding)?;
    let copy;
    let bytes = match data.cast::<PyBytes>() {
        Ok(bytes) => bytes.as_bytes(),
        Err(_) => {
            copy = buffer::secret("data", data)?;
            &copy[..]
        }
    };
    let password = password.map(|password| buffer::secret("password", password)).transpose()?;
    let named = params::named(params)?;
    let reader = named.into_iter().fold(Reader::new(config).kind(kind), Reader::algorithm);
    let opened = Stack::ANY.detached(data.py(), || {
        let file = reader.open(bytes)?;
        let key = password.as_ref().map_or_else(|| file.key(), |password| file.decrypt(password));
        key.map(|key| (file, key))
    });
    let (file, key) = opened.map_err(exception)?;
    if let Some(cause) = words::misnamed(named, [&key]) {
        return Err(PyValueError::new_err(cause));
    }
    if file.format() != expected {
        let found = file.format();
        let half = if kind == KeyKind::Public { "public" } else { "private" };
        return Err(PyValueError::new_err(format!(
            "this key is {found}, not {expected}; use load_{found}_{half}_key"
        )));
    }
    Ok((file, key))
}
