//! What the unit tests and `checks/proofs` share.

pub mod gaussian;
pub mod random_sets;

use alloc::vec;
use alloc::vec::Vec;
use core::iter::zip;
use core::ops::RangeInclusive;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::backend::Kernels;
use crate::params::cdt::Cdt;
use crate::params::roots::Roots;
use crate::ring::Ring;
use crate::{Backend, ParameterSet};

pub fn rng() -> StdRng {
    StdRng::seed_from_u64(0x7e51a)
}

/// The portable kernels, then those of each other back end that this CPU has.
pub fn all_kernels() -> impl Iterator<Item = &'static dyn Kernels> {
    Backend::available().map(|backend| backend.0)
}

/// The least narrow value on a back end.
pub fn narrow_start(kernels: &dyn Kernels, q: u32) -> i32 {
    if kernels.is_centred() { -(q as i32) } else { 0 }
}

/// Of a named set, or one from [`random_sets`].
pub const fn roots(set: &ParameterSet) -> &'static Roots {
    set.compiled_roots.expect("its tables are kept")
}

pub fn cdt(set: &ParameterSet) -> &'static Cdt {
    set.compiled_cdt.expect("its tables are kept")
}

pub fn ring<'a>(set: &'a ParameterSet, kernels: &'static dyn Kernels) -> Ring<'a> {
    Ring { set, roots: roots(set), kernels }
}

pub fn named(name: &str) -> ParameterSet {
    *ParameterSet::all().iter().find(|set| set.name() == name).expect("a named set")
}

/// The first set with each value of `key`.
pub fn distinct<K: PartialEq>(key: impl Fn(&ParameterSet) -> K) -> Vec<ParameterSet> {
    let mut sets: Vec<ParameterSet> = Vec::new();
    for set in ParameterSet::all() {
        if sets.iter().all(|seen| key(seen) != key(set)) {
            sets.push(*set);
        }
    }
    sets
}

/// The named sets' rings, and those of the random sets.
pub fn one_set_per_ring() -> Vec<ParameterSet> {
    [distinct(|set| (set.n(), set.q())), random_sets::with_kept_tables()].concat()
}

pub fn bytes(rng: &mut StdRng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.random()).collect()
}

/// Polynomials that stress a lazy reduction: each end of `range` throughout, the ends in turn,
/// the ends at random, and uniform values.
pub fn polys(rng: &mut StdRng, n: usize, range: RangeInclusive<i64>) -> [Vec<i32>; 6] {
    let ends = [*range.start(), *range.end()];
    core::array::from_fn(|kind| {
        let coefficient = |index: usize| match kind {
            0 | 1 => ends[kind],
            2 => ends[index % 2],
            3 => ends[rng.random_range(0..2)],
            _ => rng.random_range(range.clone()),
        };
        (0..n).map(coefficient).map(|x| x as i32).collect()
    })
}

/// The same for transformed values below `bound`.
pub fn transforms(rng: &mut StdRng, n: usize, bound: u32) -> [Vec<u32>; 6] {
    polys(rng, n, 0..=i64::from(bound) - 1).map(|poly| poly.into_iter().map(|x| x as u32).collect())
}

pub fn centred(x: i128, modulus: i128) -> i128 {
    let residue = x.rem_euclid(modulus);
    if residue > modulus / 2 { residue - modulus } else { residue }
}

/// `f·g` over the integers, in `Z[U]/(U^n + 1)` or the tower.
pub fn schoolbook(roots: &Roots, f: &[i32], g: &[i32]) -> Vec<i128> {
    let block = roots.block;
    let mut product = vec![0i128; 2 * roots.n];
    for (i, &x) in f.iter().enumerate().filter(|&(_, &x)| x != 0) {
        for (lift, g_block) in g.chunks(block).enumerate() {
            let row = &mut product[(i / block + lift) * block..][..block];
            for (power, &y) in zip(i % block.., g_block) {
                let term = i128::from(i64::from(x) * i64::from(y));
                if power < block { row[power] += term } else { row[power - block] -= term }
            }
        }
    }
    if roots.tower.is_some() {
        // Y^6 = −Y^3 − 1
        for at in (roots.n..product.len()).rev() {
            product[at - 3 * block] -= product[at];
            product[at - 6 * block] -= product[at];
        }
    }
    product[..roots.n].to_vec()
}
