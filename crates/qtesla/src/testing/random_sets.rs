//! Ten whole sets from a fixed seed. Between them they have every degree, both comparisons, every
//! precision, and the largest modulus of each kind of ring.

use alloc::vec::Vec;
use core::iter::zip;
use std::sync::LazyLock;

use rand::RngExt;
use rand::rngs::StdRng;

use crate::params::cdt::Comparison::{Exact, Inexact};
use crate::params::cdt::{Cdt, Gaussian};
use crate::params::roots::{MAX_MODULUS, MAX_TOWER_MODULUS, Roots};
use crate::params::whole::{Whole, default_gen_a_blocks, default_ring};
use crate::params::{Bounds, ParameterSet, Strength};

pub fn all() -> Vec<ParameterSet> {
    let rng = &mut super::rng();
    (0..10).map(|index| draw(rng, index)).collect()
}

/// The same, with tables that outlive them, as a named set's do.
pub fn with_kept_tables() -> Vec<ParameterSet> {
    static TABLES: LazyLock<Vec<(Roots, Cdt)>> = LazyLock::new(|| {
        all().iter().map(|set| (Roots::compute(set.ring), Cdt::compute(set.gaussian))).collect()
    });
    let mut sets = all();
    for (set, (roots, cdt)) in zip(&mut sets, &*TABLES) {
        (set.compiled_roots, set.compiled_cdt) = (Some(roots), Some(cdt));
    }
    sets
}

fn draw(rng: &mut StdRng, index: usize) -> ParameterSet {
    let n = [2048, 1536, 256, 512, 768, 1024][index % 6];
    let is_tower = n % 3 == 0;
    let (most, order) = if is_tower { (MAX_TOWER_MODULUS, 3 * n) } else { (MAX_MODULUS, 2 * n) };
    let bits = rng.random_range(24..=28);
    let below = if index < 2 { most } else { rng.random_range(1 << (bits - 1)..1 << bits) };
    let is_prime = |q: &u32| (2..=q.isqrt()).all(|factor| !q.is_multiple_of(factor));
    let q = (1..below / order + 1)
        .rev()
        .map(|multiple| multiple * order + 1)
        .filter(|&q| q <= below)
        .find(is_prime)
        .unwrap();
    let ring = default_ring(n as usize, q);

    let (comparison, words) =
        [(Exact, 1), (Exact, 2), (Exact, 4), (Inexact, 2), (Inexact, 4)][index % 5];
    let sigma_hundredths = rng.random_range(100..[400, 1200, 3000][index % 3]);
    let mut gaussian = Gaussian { sigma_hundredths, rows: 0, words, comparison };
    gaussian.rows = gaussian.rows_needed();

    // Most polynomials pass these bounds, and most attempts.
    let d = q.ilog2() - 1;
    let (k, h) = (rng.random_range(1..=if d > 24 { 16 } else { 3 }), rng.random_range(2..=d));
    let limit = h * sigma_hundredths / 25;
    let margin = limit * (1 + u32::from(is_tower));
    let b = (1 << d.min(23)) - 1;
    let bounds = Bounds { l_e: limit, l_s: limit - 1, e: margin, s: margin + 1, b, d, h };
    let gen_a_blocks = rng.random_range(1..=2 * default_gen_a_blocks(ring, k));
    let strength = [Strength::Shake128, Strength::Shake256][rng.random_range(0..2)];
    let digest_bytes = 8 * rng.random_range(4..=8);
    Whole { ring, k, gaussian, strength, digest_bytes, gen_a_blocks, bounds }.unchecked()
}
