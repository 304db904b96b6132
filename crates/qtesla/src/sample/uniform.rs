//! GenA (Algorithm 10): the public polynomials `â`, from their seed.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::zip;

use super::words::{call_bytes, word, word_bytes};
use crate::params::Seed;
use crate::params::Strength::Shake128;
use crate::ring::{Factors, Ring};
use crate::xof::cshake;

/// `a_1, …, a_k`. Their transforms are the words below `q` of the calls with domains 0, 1, 2, ….
pub fn expand_a(ring: Ring<'_>, seed: &Seed) -> Factors {
    let set = ring.set;
    let words_of_call = |domain| {
        let mut bytes = vec![0; call_bytes(set, domain)];
        cshake(ring.kernels, Shake128, (seed, domain), &mut bytes);
        let indices = 0..bytes.len() / word_bytes(set);
        Vec::from_iter(indices.map(|index| word(set).read(&bytes, index) as u32))
    };
    let values = (0..).flat_map(words_of_call).filter(|&value| value < set.q());

    let mut a = ring.blank_factors();
    zip(a.flat_mut(), values).for_each(|(slot, value)| *slot = value);
    a.iter_mut().for_each(|a_i| ring.factor_from_transform(a_i));
    a
}
