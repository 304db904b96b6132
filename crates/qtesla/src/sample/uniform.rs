//! GenA (Algorithm 10): the public polynomials `â`, from their seed.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::zip;

use crate::backend::Field;
use crate::params::Strength::Shake128;
use crate::params::{ParameterSet, Seed};
use crate::ring::{Factors, Ring};
use crate::xof::{MAX_RATE, cshake};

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

/// The first call is long, and each later one gives one block. A call counts only up to its last
/// group of four words.
pub fn call_bytes(set: &ParameterSet, domain: u16) -> usize {
    let len = MAX_RATE * if domain == 0 { set.gen_a_blocks } else { 1 };
    match word_bytes(set) {
        3 => len - len % 12,
        _ => len - len % 16,
    }
}

/// Three or four, since `q` is above 2^16.
pub fn word_bytes(set: &ParameterSet) -> usize {
    set.q_bits().div_ceil(8) as usize
}

/// A word counts up to the bits of `q`.
pub fn word(set: &ParameterSet) -> Field {
    Field::masked(8 * word_bytes(set) as u32, set.q_bits(), 0)
}
