//! The sums of small values: products with a challenge, `z`, and the key's bound.

use std::iter::zip;

use bytemuck::TransparentWrapper;

use super::back_ends;
use crate::ParameterSet;
use crate::claim::{Claim, Fault};
use crate::ring::{Challenge, Poly, SmallFactor, SmallProduct};
use crate::testing::{all_kernels, one_set_per_ring, polys, ring, rng, roots, schoolbook};

pub const CLAIM: Claim = Claim {
    name: "sums",
    grade: "tested",
    kernels: &["sum_windows", "sum_byte_windows", "add_small", "top_sum"],
    check: || {
        for set in one_set_per_ring() {
            products(&set, set.bounds.l_s.max(set.bounds.l_e));
            products(&set, SmallFactor::BYTE_LIMIT);
        }
        ParameterSet::all().iter().for_each(top_sums);
        format!("a product with each term of a challenge, and the keys' bounds, on {}", back_ends())
    },
    faults: &[Fault {
        name: "a key bound past 16 bits",
        check: || products(&ParameterSet::P_I, 1 << 15),
        symptom: "the product",
    }],
};

/// `y + f·c`, where `c` has one term, and `f` has magnitudes up to `most`.
fn products(set: &ParameterSet, most: u32) {
    let fits_bytes = most <= SmallFactor::BYTE_LIMIT;
    let (n, most, b) = (set.n(), i64::from(most), i64::from(set.bounds.b));
    let ([.., mut f], [.., y]) = (polys(&mut rng(), n, -most..=most), polys(&mut rng(), n, -b..=b));
    f[0] = most as i32;
    for (position, sign) in (0..n).flat_map(|position| [(position, 1), (position, -1)]) {
        let (mut c, mut dense) = (Challenge::ZERO, vec![0; n]);
        c.push(position, sign < 0);
        dense[position] = sign;
        let product = schoolbook(roots(set), &dense, &f);
        let expected = Vec::from_iter(zip(&y, product).map(|(y, term)| y + term as i32));
        for kernels in all_kernels() {
            let (ring, mut small, mut z) = (ring(set, kernels), vec![0; n], vec![0; n]);
            let small = SmallProduct::wrap_mut(&mut small);
            SmallFactor::new(ring, Poly::wrap_ref(&f), fits_bytes).times(ring, &c, small);
            ring.add_small(Poly::wrap_ref(&y), small, Poly::wrap_mut(&mut z));
            assert!(
                z == expected,
                "the product with term {position} of {set} on {}",
                kernels.name()
            );
        }
    }
}

/// With each magnitude that a key can hold as the largest.
fn top_sums(set: &ParameterSet) {
    let mut rng = rng();
    for most in 1..=1 << (set.secret_bits - 1) {
        for poly in polys(&mut rng, set.n(), -most..=most - 1) {
            let mut magnitudes = Vec::from_iter(poly.iter().map(|x| x.unsigned_abs()));
            magnitudes.sort_unstable();
            let expected: u32 = magnitudes.iter().rev().take(set.bounds.h as usize).sum();
            for kernels in all_kernels() {
                let passes =
                    |limit| ring(set, kernels).top_sum_is_within(Poly::wrap_ref(&poly), limit);
                let limits = [expected, expected.saturating_sub(1), set.bounds.l_e];
                assert_eq!(
                    limits.map(passes),
                    limits.map(|limit| expected <= limit),
                    "the bound of {set} on {}",
                    kernels.name()
                );
            }
        }
    }
}
