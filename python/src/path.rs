//! Arguments that name files.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::wrong_type;

pub fn is_path(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(object.is_instance_of::<PyString>() || object.hasattr("__fspath__")?)
}

pub fn one(argument: &str, object: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
    if !is_path(object)? {
        return Err(wrong_type(argument, "a path", object));
    }
    let path: PathBuf = object.py().import("os")?.call_method1("fsdecode", (object,))?.extract()?;
    // The library takes a dash for standard input, and Python takes it for a name.
    Ok(if path.as_os_str() == "-" { "./-".into() } else { path })
}

/// A lone path stands for itself. Its letters would otherwise each be one, and `/` is a folder.
pub fn several(argument: &str, object: &Bound<'_, PyAny>) -> PyResult<Vec<PathBuf>> {
    if is_path(object)? {
        return Ok(vec![one(argument, object)?]);
    }
    let items = object.try_iter().map_err(|_| wrong_type(argument, "a path or paths", object))?;
    items.map(|item| one(&format!("each of {argument}"), &item?)).collect()
}
