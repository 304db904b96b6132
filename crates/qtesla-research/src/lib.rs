//! The module `_core` of `qtesla_lab` and of `qtesla_hw`.
//!
//! Each seed has 32 bytes, and arrays are little-endian 32-bit integers.

mod clock;
mod keys;

use std::collections::BTreeMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use qtesla::{Config, Error, ParameterSet, SigningKey, Workspace, research};

type Seed = [u8; 32];
type Example = (Vec<u8>, Vec<u8>, Vec<u8>, usize);

pyo3::create_exception!(qtesla_lab, RefusedBounds, PyValueError, "The core cannot run this set.");

fn exception(error: Error) -> PyErr {
    match error {
        Error::InvalidParameters { .. } => RefusedBounds::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

fn config() -> Config {
    Config::new().allow_insecure(true)
}

fn array(values: impl IntoIterator<Item = i32>) -> Vec<u8> {
    values.into_iter().flat_map(i32::to_le_bytes).collect()
}

/// A parameter set in the core.
#[pyclass(frozen)]
struct Scheme(ParameterSet, research::Bench);

impl From<ParameterSet> for Scheme {
    fn from(set: ParameterSet) -> Self {
        Self(set, research::Bench::new(set))
    }
}

#[pymethods]
impl Scheme {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        name.parse::<ParameterSet>().map(Self::from).map_err(exception)
    }

    #[staticmethod]
    fn from_toml(file: &[u8]) -> PyResult<Self> {
        ParameterSet::from_toml(file).map(Self::from).map_err(exception)
    }

    #[staticmethod]
    fn names() -> Vec<&'static str> {
        ParameterSet::all().iter().map(ParameterSet::name).collect()
    }

    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn base(&self) -> Option<&'static str> {
        self.0.base().map(|base| base.name())
    }

    fn descriptor(&self) -> Vec<u8> {
        research::descriptor(&self.0)
    }

    fn status(&self) -> (String, &'static str) {
        (self.0.status().to_string(), self.0.status_reason())
    }

    fn numbers(&self) -> BTreeMap<&'static str, u32> {
        research::shape(&self.0).chain(self.0.bounds().lettered()).collect()
    }

    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    fn sizes(&self) -> (usize, usize, usize) {
        (self.0.public_key_bytes(), self.0.secret_key_bytes(), self.0.signature_bytes())
    }

    fn table(&self) -> (usize, Vec<Vec<i32>>) {
        research::table(&self.0)
    }

    fn reach(&self) -> Option<(u32, u32, u32)> {
        research::reach(&self.0)
    }

    fn cosh_sum(&self, poly: Vec<i32>, steepness: u32) -> u64 {
        self.1.cosh_sum(&poly, steepness)
    }

    fn gaussians(&self, seeds: Vec<Seed>) -> Vec<u8> {
        array(seeds.iter().flat_map(|seed| self.1.gaussian(seed)))
    }

    fn masks(&self, seeds: Vec<Seed>) -> Vec<u8> {
        array(seeds.iter().flat_map(|seed| self.1.mask(seed)))
    }

    fn top_sums(&self, seeds: Vec<Seed>) -> Vec<u32> {
        let sum = |seed| self.1.top_sum(&self.1.gaussian(seed));
        seeds.iter().map(sum).collect()
    }

    fn products(&self, seed_a: Seed, y: &[u8]) -> PyResult<Vec<u8>> {
        let y = Vec::from_iter(y.as_chunks().0.iter().copied().map(i32::from_le_bytes));
        let numbers = self.numbers();
        let is_reduced = |x: &i32| x.unsigned_abs() < numbers["q"];
        if y.len() != numbers["n"] as usize || !y.iter().all(is_reduced) {
            return Err(PyValueError::new_err("y needs n coefficients, each of magnitude below q"));
        }
        Ok(array(self.1.products(&seed_a, &y)))
    }

    /// A raw public key, secret key and signature, and the attempts that it took. Nothing is wiped.
    fn example(&self, seed: Seed, randomness: Seed, message: &[u8]) -> PyResult<Example> {
        let key = SigningKey::from_seed(self.0, &seed, &config()).map_err(exception)?;
        let (public, mut workspace) = (key.verifying_key(), Workspace::new());
        let signature = key
            .sign_digest_with_randomness(&public.digest(message), &randomness, &mut workspace)
            .map_err(exception)?;
        let [public, secret, signature] =
            [public.as_bytes(), key.as_bytes(), signature.as_ref()].map(Vec::from);
        Ok((public, secret, signature, workspace.attempts()))
    }

    /// For each seed, the attempts of a real signature under one key, and whether a trial `z` passed.
    fn attempts(&self, key_seed: Seed, seeds: Vec<Seed>) -> PyResult<Vec<(usize, bool)>> {
        let key = SigningKey::from_seed(self.0, &key_seed, &config()).map_err(exception)?;
        let digest = key.verifying_key().digest(b"");
        let mut workspace = Workspace::new();
        let sign = |seed| {
            let attempts = match key.sign_digest_with_randomness(&digest, seed, &mut workspace) {
                Ok(_) => workspace.attempts(),
                Err(Error::AttemptsExhausted) => 0,
                Err(other) => return Err(exception(other)),
            };
            Ok((attempts, research::z_passes(&key, seed, &seed.map(|byte| !byte))))
        };
        seeds.iter().map(sign).collect()
    }
}

/// A parameter file's text, decoded as the core decodes it.
#[pyfunction]
fn decode_text(file: &[u8]) -> String {
    String::from_utf8_lossy(&research::to_utf8(file)).into()
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        RefusedBounds, Scheme,
        clock::Clock,
        decode_text,
        keys::{read_key, read_signature},
    };
}
