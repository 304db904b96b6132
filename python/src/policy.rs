//! Policies: who must have signed.

use std::sync::Mutex;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use qtesla::Config;
use qtesla_hybrid::{Key, Signer};
use qtesla_release::words::{self, Namer};
use qtesla_release::{Notice, Observer, Run, TrustOptions};

use crate::error::{exception, explain_file, file_exception, warn, wrong_type};
use crate::public_key::PublicKey;
use crate::stack::Stack;
use crate::{params, path};

type Signers = Vec<(String, Vec<PublicKey>)>;

/// Named signers, and how many of them must have signed.
///
/// `signers` has a `(name, keys)` tuple for each. A signer counts only if all its keys have signed.
#[pyclass(module = "qtesla", frozen)]
pub struct Policy(pub qtesla_hybrid::Policy);

#[pymethods]
impl Policy {
    #[new]
    #[pyo3(signature = (signers, threshold = 1))]
    fn new(signers: &Bound<'_, PyAny>, threshold: i64) -> PyResult<Self> {
        let signer = |item: PyResult<Bound<'_, PyAny>>| {
            let item = item?;
            let (name, keys): (String, Bound<'_, PyAny>) = item
                .extract()
                .map_err(|_| wrong_type("each signer", "a (name, keys) tuple", &item))?;
            Ok(Signer { name, keys: trusted(&keys)? })
        };
        let signers = signers.try_iter()?.map(signer).collect::<PyResult<_>>()?;
        let threshold = usize::try_from(threshold).unwrap_or(0);
        qtesla_hybrid::Policy::new(signers, threshold).map(Self).map_err(exception)
    }

    /// Read a policy file, and the keys that it names, relative to its own folder.
    #[staticmethod]
    #[pyo3(signature = (path, *, params = None, allow_insecure = false))]
    fn load(
        path: &Bound<'_, PyAny>,
        params: Option<&Bound<'_, PyAny>>,
        allow_insecure: bool,
    ) -> PyResult<Self> {
        let (py, path) = (path.py(), path::one("path", path)?);
        let options = TrustOptions { algorithm: params::named(params)?, ..TrustOptions::default() };
        let (config, notices) = (Config::new().allow_insecure(allow_insecure), Notices::default());
        let load = || Run::new(&config).observer(&notices).load_policy(&path, &options);
        let trust = Stack::ANY.detached(py, load).map_err(|error| file_exception(py, &error))?;
        if let Some(cause) = words::misnamed(options.algorithm, trust.policy().keys()) {
            return Err(PyValueError::new_err(format!("{}: {cause}", words::name(&path))));
        }
        for notice in notices.0.into_inner().expect("nothing panics with it") {
            warn(py, &words::notice(notice, |error| explain_file(&error, Namer::Guarded)), 1)?;
        }
        Ok(Self(trust.policy().clone()))
    }

    /// Every one of `keys` must have signed.
    #[staticmethod]
    fn all_of(keys: &Bound<'_, PyAny>) -> PyResult<Self> {
        qtesla_hybrid::Policy::all_of(trusted(keys)?).map(Self).map_err(exception)
    }

    /// Any one of `keys` may have signed.
    #[staticmethod]
    fn any_of(keys: &Bound<'_, PyAny>) -> PyResult<Self> {
        qtesla_hybrid::Policy::any_of(trusted(keys)?).map(Self).map_err(exception)
    }

    /// A `(name, keys)` tuple for each signer.
    #[getter]
    fn signers(&self) -> Signers {
        let signer = |Signer { name, keys }: &Signer| {
            (name.clone(), keys.iter().map(PublicKey::admitted).collect())
        };
        self.0.signers().iter().map(signer).collect()
    }

    /// How many signers must have signed.
    #[getter]
    fn threshold(&self) -> usize {
        self.0.threshold()
    }

    fn __repr__(&self) -> String {
        let names = words::signer_names(self.0.signers().iter().map(|signer| &signer.name));
        format!("<qtesla.Policy {} of {names}>", self.0.threshold())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Signers, usize)) {
        (py.get_type::<Self>(), (self.signers(), self.threshold()))
    }
}

/// The value of a `keys` argument.
fn trusted(keys: &Bound<'_, PyAny>) -> PyResult<Vec<Key>> {
    let key = |item: PyResult<Bound<'_, PyAny>>| {
        let item = item?;
        let public = item.cast::<PublicKey>();
        let public = public.map_err(|_| wrong_type("each key", "a PublicKey", &item))?.get();
        public.may_sign.clone().map_err(exception)?;
        Ok(public.key.clone())
    };
    let items = keys.try_iter().map_err(|_| wrong_type("keys", "an iterable of keys", keys))?;
    items.map(key).collect()
}

#[derive(Default)]
struct Notices(Mutex<Vec<Notice>>);

impl Observer for Notices {
    fn notice(&self, notice: Notice) {
        self.0.lock().expect("nothing panics with it").push(notice);
    }
}
