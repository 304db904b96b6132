//! Parameter sets.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::buffer::Bytes;
use crate::error::{exception, wrong_type};

/// One member of the qTESLA family. Names match in any case, and with `-` or `_`.
#[pyclass(module = "qtesla", frozen, eq, hash)]
#[derive(PartialEq)]
pub struct ParameterSet(pub qtesla::ParameterSet);

/// Every named parameter set.
#[pyfunction]
pub fn parameter_sets() -> Vec<ParameterSet> {
    qtesla::ParameterSet::all().iter().copied().map(ParameterSet).collect()
}

/// The value of a `params` argument.
pub fn named(params: Option<&Bound<'_, PyAny>>) -> PyResult<Option<qtesla::ParameterSet>> {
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
        set.map(Self).map_err(exception)
    }

    /// The set's name, or `custom`.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// `recommended`, `superseded`, `experimental`, `withdrawn` or `broken`.
    #[getter]
    fn status(&self) -> String {
        self.0.status().to_string()
    }

    /// Why the set has its status.
    #[getter]
    fn status_reason(&self) -> &'static str {
        self.0.status_reason()
    }

    /// The identifier that key files carry, or None for a custom set.
    #[getter]
    fn oid(&self) -> Option<&'static str> {
        self.0.oid()
    }

    /// Whether making keys, signing and verifying need `allow_insecure=True`.
    #[getter]
    fn needs_opt_in(&self) -> bool {
        self.0.status().needs_opt_in()
    }

    /// The NIST category that the authors claim, or None for a set that needs the opt-in.
    #[getter]
    fn category(&self) -> Option<u8> {
        self.0.category()
    }

    /// Length of a raw public key.
    #[getter]
    fn public_key_bytes(&self) -> usize {
        self.0.public_key_bytes()
    }

    /// Length of a raw secret key.
    #[getter]
    fn secret_key_bytes(&self) -> usize {
        self.0.secret_key_bytes()
    }

    /// Length of a signature.
    #[getter]
    fn signature_bytes(&self) -> usize {
        self.0.signature_bytes()
    }

    /// The numbers that a custom set may change, under the keys of a parameter file.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.bounds().lettered().into_py_dict(py)
    }

    /// The chance that one signing attempt is kept.
    #[getter]
    fn predicted_acceptance(&self) -> f64 {
        self.0.predicted_acceptance()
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
        self.0.oid().is_none().then(|| self.0.to_toml())
    }
}

impl Hash for ParameterSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.name(), self.0.bounds()).hash(state);
    }
}
