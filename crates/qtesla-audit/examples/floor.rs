//! Times p-III's operations beside the Keccak permutations that the specification forces on them.
//! Signing has no such floor, since a signer may drop an attempt before it is hashed.

use std::time::Instant;

use qtesla::{Backend, Config, ParameterSet, SigningKey, VerifyingKey, Workspace, audit};

const ROUNDS: usize = 2000;
const MESSAGE: &[u8] = &[0; 280];

/// Permutations in `G(t)`, in `a`, in one Gaussian polynomial and in one `H`.
const G: f64 = 283.0;
const A: f64 = 181.0 + 2.0 * 132.0;
const GAUSS: f64 = 4.0 * 62.0;
const H: f64 = 76.0;
/// Mean Gaussian polynomials for a key.
const DRAWS: f64 = 14.5;

/// Each operation with its longest chain of permutations, and with all of them.
const FORCED: [(&str, f64, f64); 4] = [
    ("keygen", GAUSS / 4.0 + G, DRAWS * GAUSS + A + G),
    ("verify", G, G + A + H),
    ("verify-prepared", H, H),
    ("verify-batch", 0.0, H),
];

fn micros<T>(work: impl FnOnce() -> qtesla::Result<T>) -> qtesla::Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64() * 1e6)
}

/// Microseconds for a lone permutation, for one in a full vector, and for each of [`FORCED`].
fn one_round(backend: Backend, workspace: &mut Workspace) -> qtesla::Result<[f64; 6]> {
    let set = ParameterSet::P_III;
    let config = &Config::new().backend(backend);
    let key = SigningKey::random(set, config)?;
    let public = key.verifying_key();
    let signature = key.sign_message(MESSAGE)?;
    let digest = public.digest(MESSAGE);
    let lanes = audit::lanes(backend);
    let batch = vec![(digest.clone(), &signature); 32];
    Ok([
        micros(|| Ok(public.digest(&[0; 200 * 136 - 1])))? / 200.0,
        micros(|| Ok(lanes).inspect(|&lanes| audit::permute(backend, lanes, 200)))?
            / (200 * lanes) as f64,
        micros(|| SigningKey::random(set, config))?,
        micros(|| VerifyingKey::verify_once(set, public.as_bytes(), MESSAGE, &signature, config))?,
        micros(|| public.verify_digest(&digest, &signature, workspace))?,
        micros(|| Ok(public.verify_batch(&batch)))? / batch.len() as f64,
    ])
}

fn main() -> qtesla::Result<()> {
    for backend in Backend::available() {
        let mut means = [0.0; 6];
        let workspace = &mut Workspace::new();
        for _ in 0..ROUNDS {
            for (mean, time) in means.iter_mut().zip(one_round(backend, workspace)?) {
                *mean += time / ROUNDS as f64;
            }
        }
        let [lone, shared, times @ ..] = means;
        println!(
            "{backend}: a permutation takes {lone:.3} µs alone, {shared:.3} µs in a full vector"
        );
        for ((name, chain, total), time) in FORCED.into_iter().zip(times) {
            let floor = f64::max(chain * lone, total * shared);
            println!(
                "  {name:16} {time:7.1} µs, floor {floor:6.1} µs, {:3.0}%",
                100.0 * floor / time
            );
        }
    }
    Ok(())
}
