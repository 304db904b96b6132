//! A run's findings as Python's `Report`, which is returned or raised.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use qtesla_release::Status;

use super::findings::{Ending, File, Signature};
use crate::error::{InvalidSignature, ReleaseError, system_error, warn};
use crate::public_key::PublicKey;

pub fn conclude(py: Python<'_>, ending: Ending) -> PyResult<Bound<'_, PyAny>> {
    let Ending { found, status, cause } = ending;
    let classes = py.import("qtesla._report")?;
    let fields = PyDict::new(py);
    fields.set_item("ok", status == Status::Done)?;
    fields.set_item("files", files(&classes, found.files)?)?;
    fields.set_item("left_out", files(&classes, found.left_out)?)?;
    fields.set_item("signers", found.signers)?;
    fields.set_item("signatures", signatures(&classes, found.signatures)?)?;
    fields.set_item("warnings", found.warnings)?;
    let report = classes.call_method("Report", (), Some(&fields))?;
    found.alarms.iter().try_for_each(|alarm| warn(py, alarm, 1))?;

    let error = match status {
        Status::Done => return Ok(report),
        Status::Invalid => InvalidSignature::new_err(cause),
        Status::Trouble => ReleaseError::new_err(cause),
    };
    error.value(py).setattr("report", report)?;
    if let Some(system) = found.error.and_then(|error| system_error(py, &error)) {
        error.set_cause(py, Some(system));
    }
    Err(error)
}

fn files<'py>(classes: &Bound<'py, PyModule>, all: Vec<File>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let py = classes.py();
    let (class, outcomes) = (classes.getattr("FileReport")?, classes.getattr("Outcome")?);
    let decode = py.import("os")?.getattr("fsdecode")?;
    let record = |File { name, path, outcome, cause }| {
        let name = match name {
            Some(name) => decode.call1((PyBytes::new(py, name.as_bytes()),))?,
            None => path.as_os_str().into_pyobject(py)?.into_any(),
        };
        class.call1((name, outcomes.call1((outcome,))?, path, cause))
    };
    all.into_iter().map(record).collect()
}

fn signatures<'py>(
    classes: &Bound<'py, PyModule>,
    all: Vec<Signature>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let record = |Signature { key, path, outcome, is_round2, cause }| {
        let outcome = classes.call_method1("SignatureOutcome", (outcome,))?;
        let fields = (PublicKey::admitted(&key), outcome, path, is_round2, cause);
        classes.call_method1("SignatureReport", fields)
    };
    all.into_iter().map(record).collect()
}
