//! Times operations by Rust's clock, so that no Python lies inside a sample.

use std::hint::black_box;
use std::time::Instant;

use pyo3::prelude::*;
use qtesla::{Backend, Config, Error, ParameterSet, SigningKey, SysRng, VerifyingKey, Workspace};

use crate::{Scheme, config, exception};

/// Signs and verifies with a loaded key. Each method gives one time in microseconds a call.
#[pyclass]
pub struct Clock {
    set: ParameterSet,
    config: Config,
    key: SigningKey,
    message: Vec<u8>,
    workspace: Workspace,
}

fn micros<T>(work: impl FnOnce() -> qtesla::Result<T>) -> PyResult<f64> {
    let start = Instant::now();
    black_box(work().map_err(exception)?);
    Ok(start.elapsed().as_secs_f64() * 1e6)
}

/// Tight bounds now and then use all 256 nonces. A user would try again, so that time counts.
fn retrying<T>(mut work: impl FnMut() -> qtesla::Result<T>) -> qtesla::Result<T> {
    const TRIES: usize = 20;
    for _ in 1..TRIES {
        match work() {
            Err(Error::DrawsExhausted | Error::AttemptsExhausted) => {}
            outcome => return outcome,
        }
    }
    work()
}

#[pymethods]
impl Clock {
    #[new]
    #[pyo3(signature = (scheme, threads, message_bytes, backend = None))]
    fn new(
        scheme: &Scheme,
        threads: usize,
        message_bytes: usize,
        backend: Option<&str>,
    ) -> PyResult<Self> {
        let set = scheme.0;
        let backend = backend.map_or(Ok(Backend::default()), str::parse).map_err(exception)?;
        let config = config().backend(backend).threads(threads).map_err(exception)?;
        let key = retrying(|| SigningKey::random(set, &config)).map_err(exception)?;
        Ok(Self { set, config, key, message: vec![0; message_bytes], workspace: Workspace::new() })
    }

    #[staticmethod]
    fn backend() -> String {
        Backend::default().to_string()
    }

    #[staticmethod]
    fn backends() -> Vec<String> {
        Backend::available().map(|backend| backend.to_string()).collect()
    }

    /// The core's rate now. Each step is two instructions of one cycle that wait for each other.
    #[staticmethod]
    fn gigahertz() -> f64 {
        const STEPS: u32 = 1 << 18;
        let rate = |_| {
            let (start, (a, b)) = (Instant::now(), black_box((3_u64, 5)));
            black_box((0..STEPS).fold(black_box(1), |x: u64, _| (x ^ a).wrapping_add(b)));
            f64::from(2 * STEPS) / start.elapsed().as_secs_f64() / 1e9
        };
        (0..5).map(rate).fold(0.0, f64::max)
    }

    fn threads(&self) -> usize {
        self.config.thread_count()
    }

    fn keygen(&self, count: usize) -> PyResult<Vec<f64>> {
        let generate = || SigningKey::random(self.set, &self.config);
        (0..count).map(|_| micros(|| retrying(generate))).collect()
    }

    /// Each time comes with its number of attempts.
    fn sign(&mut self, count: usize) -> PyResult<Vec<(f64, usize)>> {
        let Self { key, message, workspace, .. } = self;
        let one = |_| {
            let digest = || key.verifying_key().digest(message);
            let time = micros(|| retrying(|| key.sign_digest(&digest(), &mut SysRng, workspace)))?;
            Ok((time, workspace.attempts()))
        };
        (0..count).map(one).collect()
    }

    fn verify(&mut self, count: usize) -> PyResult<Vec<f64>> {
        let Self { key, message, workspace, .. } = self;
        let signature = retrying(|| key.sign_message(message)).map_err(exception)?;
        let key = key.verifying_key();
        let one = |_| micros(|| key.verify_digest(&key.digest(message), &signature, workspace));
        (0..count).map(one).collect()
    }

    fn sign_from_bytes(&self, count: usize) -> PyResult<Vec<f64>> {
        let Self { set, config, key, message, .. } = self;
        let sign = || SigningKey::sign_once(*set, key.as_bytes(), message, &mut SysRng, config);
        (0..count).map(|_| micros(|| retrying(sign))).collect()
    }

    fn verify_from_bytes(&self, count: usize) -> PyResult<Vec<f64>> {
        let Self { set, config, key, message, .. } = self;
        let signature = retrying(|| key.sign_message(message)).map_err(exception)?;
        let key = key.verifying_key().as_bytes();
        let verify = || VerifyingKey::verify_once(*set, key, message, &signature, config);
        (0..count).map(|_| micros(verify)).collect()
    }
}
