//! Key files, opened as the `qtesla` program opens them, for the FPGA cores.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use qtesla::keyfile::Format;
use qtesla::pkcs8::PrivateKeyInfoRef;
use qtesla::pkcs8::der::{Decode, asn1::AnyRef};
use qtesla::spki::SubjectPublicKeyInfoRef;
use qtesla::{Config, KeyKind};
use qtesla_hybrid::{Algorithm, Key, Reader, Result, SignatureFile};

/// The name of a key's set, and its bare bytes. An ML-DSA secret key is its seed if it has one.
/// `named` is a set's name, or the text of a parameter file.
#[pyfunction]
pub fn read_key(file: &[u8], is_secret: bool, named: Option<&str>) -> PyResult<(String, Vec<u8>)> {
    let read = || -> Result<_> {
        let config = Config::new();
        let kind = if is_secret { KeyKind::Secret } else { KeyKind::Public };
        let named = named.map(|text| match text.contains('=') {
            true => Ok(qtesla::ParameterSet::from_toml(text.as_bytes())?.into()),
            false => text.parse::<Algorithm>(),
        });
        let reader = named.transpose()?.into_iter().fold(Reader::new(&config), Reader::algorithm);
        let key = reader.kind(kind).open(file)?.key()?;
        Ok((key.algorithm().name().into(), bare(&key)?))
    };
    read().map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The signature in a file, which may be in Base64 or hex.
#[pyfunction]
pub fn read_signature(file: Vec<u8>) -> Vec<u8> {
    SignatureFile::decode(file)
}

fn bare(key: &Key) -> Result<Vec<u8>> {
    const OURS: &str = "the library reads what it wrote";
    Ok(match (key.kind(), key.algorithm().parameter_set()) {
        (KeyKind::Public, Some(_)) => key.encode_public(Format::Raw)?,
        (KeyKind::Secret, Some(_)) => key.encode_secret(Format::Raw, None)?.to_vec(),
        (KeyKind::Public, None) => {
            let der = key.encode_public(Format::Der)?;
            SubjectPublicKeyInfoRef::from_der(&der)
                .expect(OURS)
                .subject_public_key
                .raw_bytes()
                .into()
        }
        (KeyKind::Secret, None) => {
            let der = key.encode_secret(Format::Der, None)?;
            let inner = PrivateKeyInfoRef::from_der(&der).expect(OURS).private_key.as_bytes();
            AnyRef::from_der(inner).expect(OURS).value().into()
        }
    })
}
