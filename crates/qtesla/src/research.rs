//! The scheme's own samplers, tables and products, for the parameter lab. Not public API.
//!
//! These take public seeds, so nothing here is wiped.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::zip;

use bytemuck::TransparentWrapper;

use crate::keys::{Config, SigningKey};
use crate::params::cdt::{Comparison, complement};
use crate::params::{ParameterSet, Seed};
use crate::ring::{Poly, Rounded, SecretRows, SmallProduct, Transform};
use crate::sample::{self, gauss, mask};
#[cfg(feature = "paramfile")]
pub use crate::text::to_utf8;

/// The numbers that a custom set cannot change, by name.
pub fn shape(set: &ParameterSet) -> [(&'static str, u64); 9] {
    let (sigma_hundredths, comparison) = set.cdt.origin;
    [
        ("n", set.n() as u64),
        ("k", set.k as u64),
        ("q", set.roots.q as u64),
        ("sigma_hundredths", sigma_hundredths),
        ("rows", set.cdt.row_count as u64 + 1),
        ("precision", 8 * set.cdt.sample_bytes as u64),
        ("word_bits", 8 * comparison.word_bytes() as u64),
        ("final", (set.g_bytes() > 0).into()),
        ("split", set.split.into()),
    ]
}

/// The bits of a limb, and the rows that the sampler searches, as the specification has them.
/// Each has its least significant limb first; the rows are in no order.
pub fn table(set: &ParameterSet) -> (usize, Vec<Vec<i32>>) {
    let comparison = set.cdt.origin.1;
    let restore = |(index, &limb): (usize, &i32)| match comparison {
        Comparison::Exact => limb,
        Comparison::Inexact => (limb ^ complement(index)) + 1,
    };
    let rows = set.cdt.rows.chunks(set.cdt.limbs);
    (
        comparison.limb_bits(),
        rows.map(|row| row.iter().enumerate().map(restore).collect()).collect(),
    )
}

/// One Gaussian polynomial, before checkE or checkS.
pub fn gaussian(set: &ParameterSet, seed: &Seed) -> Vec<i32> {
    let mut stream = vec![0; gauss::stream_bytes(set)];
    let mut poly = vec![0; set.n()];
    gauss::sample(Config::new().ring(set), seed, 1, &mut stream, Poly::wrap_mut(&mut poly));
    poly
}

/// What checkE and checkS compare with their bounds.
pub fn top_sum(set: &ParameterSet, poly: &[i32]) -> u32 {
    Config::new().ring(set).top_sum(Poly::wrap_ref(poly))
}

/// One mask `y`.
pub fn mask(set: &ParameterSet, seed: &Seed) -> Vec<i32> {
    let mut stream = vec![0; mask::stream_bytes(set)];
    let mut y = vec![0; set.n()];
    mask::sample(Config::new().ring(set), seed, 1, &mut stream, Poly::wrap_mut(&mut y));
    y
}

/// Whether `z = y + s·c` meets its bound, for the mask and the challenge of two seeds.
pub fn z_passes(key: &SigningKey, mask_seed: &Seed, c_hash: &Seed) -> bool {
    let ring = key.public.key.ring();
    let y = mask(ring.set, mask_seed);
    let mut sc = vec![0; y.len()];
    let mut z = vec![0; y.len()];
    key.secret.s.times(ring, &sample::challenge(ring, c_hash), SmallProduct::wrap_mut(&mut sc));
    ring.add_small(Poly::wrap_ref(&y), SmallProduct::wrap_ref(&sc), Poly::wrap_mut(&mut z));
    ring.is_within(Poly::wrap_ref(&z), ring.set.z_bound())
}

/// The centred coefficients of `a_1·y, …, a_k·y`. In: `|y| < q`.
pub fn products(set: &ParameterSet, seed_a: &Seed, y: &[i32]) -> Vec<i32> {
    let ring = Config::new().ring(set);
    let (mut y_hat, mut rounded) = (vec![0; set.n()], vec![0; set.n()]);
    let y_hat = Transform::wrap_mut(&mut y_hat);
    ring.transform(Poly::wrap_ref(y), y_hat);
    let mut v = SecretRows::<Poly>::secret(set.k, set.n());
    for (a_i, v_i) in zip(sample::expand_a(ring, seed_a).iter(), v.iter_mut()) {
        ring.product((a_i, y_hat), v_i, Rounded::wrap_mut(&mut rounded));
    }
    v.flat().to_vec()
}
