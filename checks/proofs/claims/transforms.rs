//! The transforms on a basis. The `bounds` claim shows that they are linear, so that covers every input.

use std::iter::zip;

use super::back_ends;
use crate::backend::Kernels;
use crate::claim::{Claim, Fault};
use crate::params::roots::{Roots, SIDE, power, reverse_bits, signed_by_ones};
use crate::testing::{all_kernels, one_set_per_ring, roots};
use crate::{Backend, ParameterSet};

pub const CLAIM: Claim = Claim {
    name: "transforms",
    grade: "proved",
    kernels: &["forward", "inverse", "transpose_tiles"],
    check: || {
        for set in one_set_per_ring() {
            all_kernels().for_each(|kernels| check(roots(&set), kernels));
        }
        format!("they evaluate at the specification's points, and undo that, on {}", back_ends())
    },
    faults: &[Fault { name: "one wrong twiddle", check: wrong_twiddle, symptom: "inverse of" }],
};

/// Where the kernels keep value `index` of the bit-reversed order.
fn place(index: usize) -> usize {
    index / (SIDE * SIDE) * (SIDE * SIDE) + index % SIDE * SIDE + index / SIDE % SIDE
}

fn check(roots: &Roots, kernels: &dyn Kernels) {
    let &Roots { n, block, q, .. } = roots;
    let monomial = |index, factor| Vec::from_iter((0..n).map(|i| i32::from(i == index) * factor));
    let forward = |index| {
        let mut values = Vec::from_iter((0..n).map(|i| u32::from(i == index)));
        kernels.forward(roots, &mut values);
        Vec::from_iter(values.iter().map(|value| value % q))
    };

    // Any roots of these orders give a transform. The vectors show that they are the authors'.
    let (psi, theta) = (forward(1)[0], if n == block { 1 } else { forward(block)[0] });
    assert!(power(psi, block as u32, q) == q - 1, "{psi} has another order");
    assert!(n == block || power(theta, 9, q) == 1 && power(theta, 3, q) != 1);
    let mut points = vec![(0, 0); n];
    for index in 0..n {
        let u = power(psi, 2 * reverse_bits(index % block, block) as u32 + 1, q);
        points[place(index)] = (u, power(theta, [1, 2, 4, 5, 7, 8][index / block], q));
    }

    for lift in 0..n / block {
        let mut values = Vec::from_iter(points.iter().map(|&(_, y)| power(y, lift as u32, q)));
        for index in lift * block..(lift + 1) * block {
            let case = || format!("monomial {index} modulo {q} on {}", kernels.name());
            assert!(forward(index) == values, "the transform of {}", case());
            // These values form a basis too, since the points are distinct.
            let signed = values.iter().enumerate().map(|(at, &x)| signed_by_ones(x, at, q));
            let mut back = Vec::from_iter(signed);
            kernels.inverse(roots, &mut back);
            let back = back.iter().map(|&x| (x as i32).rem_euclid(q as i32));
            assert!(back.eq(monomial(index, block as i32)), "the inverse of {}", case());
            for (value, &(u, _)) in zip(&mut values, &points) {
                *value = (u64::from(*value) * u64::from(u) % u64::from(q)) as u32;
            }
        }
    }

    let mut indices = Vec::from_iter(0..n as u32);
    kernels.transpose_tiles(&mut indices);
    assert!((0..n).all(|index| indices[place(index)] == index as u32), "the order of a tile");
}

/// One twiddle and its companion are replaced by their neighbours.
fn wrong_twiddle() {
    let mut roots = Roots::compute(ParameterSet::P_III.ring);
    let row = &mut roots.inverse.tiles.to_mut()[5].0[11];
    (row.value[3], row.quotient[3]) = (row.value[4], row.quotient[4]);
    check(&roots, Backend::default().0);
}
