//! The libraries' errors as Python exceptions.

use std::ffi::CString;

use pyo3::exceptions::{
    PyException, PyMemoryError, PyOSError, PyRuntimeError, PyTypeError, PyUserWarning, PyValueError,
};
use pyo3::prelude::*;
use qtesla::ErrorKind;
use qtesla_hybrid::{Algorithm, Error};
use qtesla_release::Problem;
use qtesla_release::words::{self, Namer};

pyo3::create_exception!(
    qtesla,
    InvalidSignature,
    PyException,
    "A signature or a release does not verify. For a release, `report` says what is wrong."
);

pyo3::create_exception!(
    qtesla,
    ReleaseError,
    PyException,
    "A release could not be checked or signed. `report` has what was found until then."
);

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    of_kind(&error, explain(&error))
}

fn of_kind(error: &Error, text: String) -> PyErr {
    match error {
        Error::Core(qtesla::Error::OutOfMemory { .. }) | Error::OutOfMemory => {
            PyMemoryError::new_err(text)
        }
        // As in the `cryptography` package.
        Error::Core(qtesla::Error::PassphraseRequired) => PyTypeError::new_err(text),
        Error::Core(error) => match error.kind() {
            ErrorKind::InvalidSignature => InvalidSignature::new_err(text),
            ErrorKind::Random => PyOSError::new_err(text),
            ErrorKind::Internal => PyRuntimeError::new_err(text),
            _ => PyValueError::new_err(text),
        },
        Error::RandomSource => PyOSError::new_err(text),
        _ => PyValueError::new_err(text),
    }
}

/// Adds the way out, in this package's terms.
fn explain(error: &Error) -> String {
    let way_out = match error {
        Error::Core(core) if core.kind() == ErrorKind::InsecureSet => {
            "to use it anyway, make or load the key with allow_insecure=True".into()
        }
        Error::Core(qtesla::Error::AmbiguousKey { .. }) => "name its set with params=".into(),
        Error::Core(qtesla::Error::NoIdentifier) => "use the encoding 'raw'".into(),
        Error::Core(qtesla::Error::PassphraseRequired) => "pass password=".into(),
        Error::Core(qtesla::Error::UnknownSet { .. }) => {
            let names = Vec::from_iter(
                Algorithm::standards().chain(Algorithm::oqs_hybrids()).map(|scheme| scheme.name()),
            );
            format!("the other schemes are {}", names.join(", "))
        }
        Error::BareKey { scheme, .. } => format!("if it is that key, pass params='{scheme}'"),
        Error::RawUnsupported => "use the encoding 'pem' or 'der'".into(),
        // It may quote the policy's text.
        Error::InvalidPolicy { .. } => {
            return words::escaped(error.to_string().as_bytes(), &['\\']);
        }
        _ => return error.to_string(),
    };
    format!("{error}; {way_out}")
}

/// How to accept a signature of the round-2 set `older`.
pub fn round2_option(older: Algorithm) -> String {
    format!("accept_round2=True, or with a key that is loaded with params='{older}'")
}

/// The cause of a file's error, without the file's name.
pub fn explain_problem(problem: &Problem) -> String {
    match (problem, words::advice(problem)) {
        (Problem::Library(error), _) => explain(error),
        (_, Some(advice)) => format!("{problem}; {advice}"),
        (_, None) => problem.to_string(),
    }
}

pub fn explain_file(error: &qtesla_release::Error, namer: Namer) -> String {
    let name = error.path.as_ref().map(|path| namer.name(path) + ": ");
    name.unwrap_or_default() + &explain_problem(&error.problem)
}

/// For a file of settings, such as a policy or one of its keys.
pub fn file_exception(py: Python<'_>, error: &qtesla_release::Error) -> PyErr {
    let text = explain_file(error, Namer::Guarded);
    match &error.problem {
        Problem::Library(error) => of_kind(error, text),
        _ => system_error(py, error).unwrap_or_else(|| PyValueError::new_err(text)),
    }
}

/// The `OSError` that Python itself would raise, if the system gave this error.
pub fn system_error(py: Python<'_>, error: &qtesla_release::Error) -> Option<PyErr> {
    let (Problem::Read(cause) | Problem::Write(cause)) = &error.problem else { return None };
    let name = error.path.as_deref().map(words::name);
    Some(match cause.raw_os_error() {
        // Python picks the subclass by the number, which on Windows is the fourth argument.
        Some(number) if cfg!(windows) => PyOSError::new_err((0, cause.to_string(), name, number)),
        Some(number) => match py.import("os").and_then(|os| os.call_method1("strerror", (number,)))
        {
            Ok(text) => PyOSError::new_err((number, text.unbind(), name)),
            Err(error) => error,
        },
        None => PyOSError::new_err(explain_file(error, Namer::Guarded)),
    })
}

/// Names the type and never the value, which may be secret.
pub fn wrong_type(argument: &str, expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{argument} must be {expected}, not {name}")),
        Err(error) => error,
    }
}

/// `level` counts Python's frames, up to the user's call.
pub fn warn(py: Python<'_>, text: &str, level: i32) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(text)?, level)
}
