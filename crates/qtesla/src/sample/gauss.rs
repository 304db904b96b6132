//! GaussSampler (Algorithm 11): a secret or error polynomial.

use super::domain;
use crate::params::cdt::Cdt;
use crate::params::{ParameterSet, Seed};
use crate::ring::{Poly, Ring};
use crate::xof::Expansions;

/// A polynomial is sampled in chunks of 512 coefficients, or of 256 where those do not divide it.
fn chunk_len(set: &ParameterSet) -> usize {
    if set.n().is_multiple_of(512) { 512 } else { 256 }
}

/// How many sponges one polynomial takes.
pub fn chunks(set: &ParameterSet) -> usize {
    set.n() >> chunk_len(set).ilog2()
}

pub fn stream_bytes(set: &ParameterSet) -> usize {
    set.n() * set.gaussian.sample_bytes()
}

pub fn sample(
    ring: Ring<'_>,
    cdt: &Cdt,
    seed: &Seed,
    nonce: u16,
    scratch: &mut [u8],
    out: &mut Poly,
) {
    for stream in streams(ring, [(seed, nonce)].into_iter(), scratch).take(1) {
        from_stream(ring, cdt, stream, out);
    }
}

/// The random bytes for each pair of seed and nonce, hashed side by side.
pub fn streams<'a, 'b>(
    ring: Ring<'_>,
    draws: impl Iterator<Item = (&'a Seed, u16)>,
    scratch: &'b mut [u8],
) -> impl Iterator<Item = &'b [u8]> {
    let set = ring.set;
    let calls =
        draws.flat_map(|(seed, nonce)| (0..chunks(set)).map(move |i| (seed, domain(nonce, i))));
    let chunk_bytes = chunk_len(set) * set.gaussian.sample_bytes();
    Expansions { calls: calls.collect(), len: chunk_bytes, out: scratch }
        .run(ring.kernels, set.strength);

    let len = stream_bytes(set);
    let mut rest = &*scratch;
    core::iter::from_fn(move || rest.split_off(..len))
}

pub fn from_stream(ring: Ring<'_>, cdt: &Cdt, stream: &[u8], out: &mut Poly) {
    ring.kernels.gaussian(cdt, stream, &mut out.0);
}
