//! Parameter sets and standard schemes.

use std::hash::{Hash, Hasher};

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};
use qtesla_hybrid::Algorithm;

use crate::buffer::Bytes;
use crate::error::{exception, wrong_type};

/// One member of the qTESLA family, or a standard scheme such as ML-DSA-65.
///
/// Names match in any case, and with `-` or `_`. What describes only qTESLA raises AttributeError
/// for a standard scheme or a hybrid.
#[pyclass(module = "qtesla", frozen, eq, hash)]
#[derive(PartialEq)]
pub struct ParameterSet(pub Algorithm);

/// Every named qTESLA set.
#[pyfunction]
pub fn parameter_sets() -> Vec<ParameterSet> {
    qtesla::ParameterSet::all().iter().map(|&set| ParameterSet(set.into())).collect()
}

/// ML-DSA, ECDSA and Ed25519.
#[pyfunction]
pub fn standard_schemes() -> Vec<ParameterSet> {
    Algorithm::standards().map(ParameterSet).collect()
}

/// Open Quantum Safe's hybrids of ECDSA and qTESLA.
#[pyfunction]
pub fn oqs_hybrids() -> Vec<ParameterSet> {
    Algorithm::oqs_hybrids().map(ParameterSet).collect()
}

/// The value of a `params` argument.
pub fn named(params: Option<&Bound<'_, PyAny>>) -> PyResult<Option<Algorithm>> {
    let Some(params) = params else { return Ok(None) };
    if let Ok(set) = params.cast::<ParameterSet>() {
        Ok(Some(set.get().0))
    } else if let Ok(name) = params.cast::<PyString>() {
        name.to_str()?.parse().map(Some).map_err(exception)
    } else {
        Err(wrong_type("params", "a name or a ParameterSet", params))
    }
}

#[pymethods]
impl ParameterSet {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        name.parse().map(Self).map_err(exception)
    }

    /// A custom set, from the text of a parameter file. Its keys need the opt-in and are raw only.
    #[staticmethod]
    fn from_toml(text: &Bound<'_, PyAny>) -> PyResult<Self> {
        let set = match text.cast::<PyString>() {
            Ok(text) => qtesla::ParameterSet::from_toml(text.to_str()?.as_bytes()),
            Err(_) => qtesla::ParameterSet::from_toml(&Bytes::new("text", text)?),
        };
        set.map(|set| Self(set.into())).map_err(exception)
    }

    /// The set's name, or `custom`.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Whether this is a standard scheme, and neither qTESLA nor a hybrid.
    #[getter]
    fn is_standard(&self) -> bool {
        self.0.qtesla_half().is_none()
    }

    /// `recommended`, `superseded`, `experimental`, `withdrawn` or `broken`. A hybrid has its qTESLA half's.
    #[getter]
    fn status(&self) -> PyResult<String> {
        let set = self.0.qtesla_half().map_or_else(|| self.qtesla("status"), Ok)?;
        Ok(set.status().to_string())
    }

    /// Why a set has its status, or where a standard scheme is specified.
    #[getter]
    fn status_reason(&self) -> &'static str {
        self.0.status_reason()
    }

    /// The identifier that key files carry, or None for a custom set.
    #[getter]
    fn oid(&self) -> Option<String> {
        self.0.oid()
    }

    /// Whether making keys, signing and verifying need `allow_insecure=True`.
    #[getter]
    fn needs_opt_in(&self) -> bool {
        self.0.status().is_some_and(|status| status.needs_opt_in())
    }

    /// The NIST category that the authors claim, or None for a set that needs the opt-in.
    #[getter]
    fn category(&self) -> PyResult<Option<u8>> {
        Ok(self.qtesla("category")?.category())
    }

    /// Length of a raw public key.
    #[getter]
    fn public_key_bytes(&self) -> PyResult<usize> {
        Ok(self.qtesla("public_key_bytes")?.public_key_bytes())
    }

    /// Length of a raw secret key.
    #[getter]
    fn secret_key_bytes(&self) -> PyResult<usize> {
        Ok(self.qtesla("secret_key_bytes")?.secret_key_bytes())
    }

    /// Length of a signature, or for ECDSA of the longest one.
    #[getter]
    fn signature_bytes(&self) -> usize {
        *self.0.signature_bytes().end()
    }

    /// The numbers that a custom set may change, under the keys of a parameter file.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.qtesla("bounds")?.bounds().lettered().into_py_dict(py)
    }

    /// The chance that one signing attempt is kept.
    #[getter]
    fn predicted_acceptance(&self) -> PyResult<f64> {
        Ok(self.qtesla("predicted_acceptance")?.predicted_acceptance())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        match self.custom_text() {
            Some(text) => format!("ParameterSet.from_toml({text:?})"),
            None => format!("ParameterSet('{}')", self.0),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let class = py.get_type::<Self>().into_any();
        Ok(match self.custom_text() {
            Some(text) => (class.getattr("from_toml")?, (text,)),
            None => (class, (self.0.to_string(),)),
        })
    }
}

impl ParameterSet {
    /// A parameter file for this set, if it is a custom one.
    fn custom_text(&self) -> Option<String> {
        self.0.parameter_set().filter(|set| set.oid().is_none()).map(|set| set.to_toml())
    }

    fn qtesla(&self, attribute: &str) -> PyResult<qtesla::ParameterSet> {
        self.0.parameter_set().ok_or_else(|| {
            let cause = format!("{} is not a qTESLA set, and only those have", self.0);
            PyAttributeError::new_err(format!("{cause} the attribute '{attribute}'"))
        })
    }
}

impl Hash for ParameterSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.name(), self.0.parameter_set().map(|set| set.bounds())).hash(state);
    }
}
