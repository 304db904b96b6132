//! ySampler (Algorithm 12): the mask `y`, uniform in `[−B, B]`.

use super::domain;
use crate::backend::Field;
use crate::buffer::wipe;
use crate::ct::{Public, declassify};
use crate::params::{ParameterSet, Seed};
use crate::ring::{Poly, Ring};
use crate::xof::{Expansions, MAX_RATE, cshake};

const WORD_BYTES: usize = 3;

/// Scratch bytes for one mask.
pub fn stream_bytes(set: &ParameterSet) -> usize {
    WORD_BYTES * set.n()
}

pub fn sample(ring: Ring<'_>, seed: &Seed, nonce: u16, stream: &mut [u8], y: &mut Poly) {
    streams(ring.set, [(seed, nonce)].into_iter(), stream).run(ring.kernels, ring.set.strength);
    from_stream(ring, seed, nonce, &stream[..stream_bytes(ring.set)], y);
}

/// The calls that fill `out` with the random bytes for each pair of seed and nonce.
pub fn streams<'a, 'b: 'a>(
    set: &ParameterSet,
    draws: impl Iterator<Item = (&'b Seed, u16)>,
    out: &'a mut [u8],
) -> Expansions<'a> {
    let calls = draws.map(|(seed, nonce)| (seed, domain(nonce, 0))).collect();
    Expansions { calls, len: stream_bytes(set), out }
}

pub fn from_stream(ring: Ring<'_>, seed: &Seed, nonce: u16, stream: &[u8], y: &mut Poly) {
    ring.kernels.unpack(stream, candidate(ring.set), &mut y.0);
    if !declassify(ring.is_within(y, ring.set.bounds.b), Public::DiscardedCandidate) {
        discard_and_refill(ring, seed, nonce, &mut y.0);
    }
}

fn candidate(set: &ParameterSet) -> Field {
    Field::masked(8 * WORD_BYTES as u32, set.z_bits(), set.bounds.b)
}

/// Drops each candidate equal to `B + 1`, moves the rest down, and draws more for the end.
#[cold]
fn discard_and_refill(Ring { set, kernels, .. }: Ring<'_>, seed: &Seed, nonce: u16, y: &mut [i32]) {
    let is_kept = |x: i32| declassify(x <= set.bounds.b as i32, Public::DiscardedCandidate);
    let mut kept = 0;
    for index in 0..y.len() {
        y[kept] = y[index];
        kept += usize::from(is_kept(y[kept]));
    }

    let mut block = [0; MAX_RATE];
    let words = set.strength.rate() / WORD_BYTES;
    let mut refill = 0;
    while kept < y.len() {
        refill += 1;
        cshake(
            kernels,
            set.strength,
            (seed, domain(nonce, refill)),
            &mut block[..WORD_BYTES * words],
        );
        for index in 0..words {
            let Some(slot) = y.get_mut(kept) else { break };
            *slot = candidate(set).read(&block, index);
            kept += usize::from(is_kept(*slot));
        }
    }
    wipe(&mut block);
}
