//! Signing and verifying a release: a folder, its checksum list and that list's signatures.

mod findings;
mod report;
mod supervisor;

use std::path::Path;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use qtesla_release::{IfExists, ListOptions, Problem, Selection, SignOptions, SigningKeys, Trust};

use self::findings::Findings;
use self::supervisor::supervise;
use crate::error::{exception, file_exception, wrong_type};
use crate::message::{admit, context_for};
use crate::path;
use crate::policy::Policy;
use crate::private_key::PrivateKey;
use crate::stack::Stack;

/// Check the signatures of the checksum list at `list_path` under `policy`, and then its files.
///
/// Return a Report if all is as signed. Raise InvalidSignature if something does not verify, and
/// ReleaseError if the release could not be checked. With `strict`, a file in the list's folder
/// that is not listed does not verify.
#[pyfunction]
#[pyo3(signature = (
    list_path, policy, strict = true, *, only = None, ignore_missing = false,
    accept_round2 = false, context = None, progress = None, threads = 0
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn verify_release<'py>(
    list_path: &Bound<'py, PyAny>,
    policy: &Bound<'py, PyAny>,
    strict: bool,
    only: Option<&Bound<'py, PyAny>>,
    ignore_missing: bool,
    accept_round2: bool,
    context: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
    threads: isize,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, list) = (list_path.py(), path::one("list_path", list_path)?);
    let policy = policy.cast::<Policy>().map_err(|_| wrong_type("policy", "a Policy", policy))?;
    let trust = Trust::from(policy.get().0.clone().accept_round2(accept_round2));
    let only = only.map(|only| path::several("only", only)).transpose()?;
    let options = ListOptions {
        only: Selection::of(only.unwrap_or_default()),
        allows_unlisted: !strict,
        ignores_missing: ignore_missing,
        signature: None,
        context: context_for(trust.policy().keys(), context)?,
    };
    let findings = Findings::new(&list, Some(&trust), trust.policy().keys());
    let ending = supervise(py, &findings, progress, threads, |run| {
        run.verify_list(&trust, &list, &options)
    })?;
    report::conclude(py, findings.close(ending))
}

/// List the checksums of `paths`, folders included, at `list_path`, and sign that with each key.
///
/// Return a Report, or raise ReleaseError. With `add`, check the files against the list that is
/// there and sign it unchanged, beside its other signatures; a mismatch raises InvalidSignature.
#[pyfunction]
#[pyo3(signature = (
    list_path, paths, keys, *, add = false, if_exists = "move", context = None, progress = None,
    threads = 0
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn sign_release<'py>(
    list_path: &Bound<'py, PyAny>,
    paths: &Bound<'py, PyAny>,
    keys: &Bound<'py, PyAny>,
    add: bool,
    if_exists: &str,
    context: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
    threads: isize,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, list) = (list_path.py(), path::one("list_path", list_path)?);
    let files = Selection::of(path::several("paths", paths)?);
    let keys = signing_keys(keys)?;
    let options = SignOptions {
        adds: add,
        if_exists: fate(if_exists)?,
        context: context_for(keys.keys(), context)?,
        ..SignOptions::default()
    };
    let findings = Findings::new(&list, None, keys.keys());
    let ending = supervise(py, &findings, progress, threads, |run| {
        run.sign_list(&keys, &list, &files, &options)
    })?;
    report::conclude(py, findings.close(ending))
}

fn signing_keys(keys: &Bound<'_, PyAny>) -> PyResult<SigningKeys> {
    let (py, mut all) = (keys.py(), SigningKeys::default());
    let items = keys.try_iter().map_err(|_| wrong_type("keys", "an iterable of keys", keys))?;
    for (index, item) in items.enumerate() {
        let item = item?;
        let secret = item.cast::<PrivateKey>();
        let secret = secret.map_err(|_| wrong_type("each key", "a PrivateKey", &item))?.get();
        admit(&secret.key)?;
        let key = Stack::ANY.detached(py, || secret.self_checking()).map_err(exception)?;
        let label = format!("<keys[{index}]>");
        all.add(key, Path::new(&label)).map_err(|error| file_exception(py, &error))?;
    }
    if all.keys().is_empty() {
        return Err(file_exception(py, &Problem::NoKeys.into()));
    }
    Ok(all)
}

fn fate(if_exists: &str) -> PyResult<IfExists> {
    match if_exists {
        "move" => Ok(IfExists::MoveAside),
        "keep" => Ok(IfExists::Keep),
        "replace" => Ok(IfExists::Replace),
        _ => Err(PyValueError::new_err("if_exists must be 'move', 'keep' or 'replace'")),
    }
}
