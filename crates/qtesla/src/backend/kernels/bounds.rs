//! Rounding, and the tests that reject keys and signing attempts.
//!
//! Each test gathers sign bits over the whole polynomial, so its time shows neither which
//! coefficient failed nor on which side.

use core::iter::zip;

use super::modulus::Modulus;
use crate::backend::simd::Simd;
use crate::params::roots::{Roots, SIDE};

/// Centres narrow values in place, and gives the high part of each as a byte. A tie rounds down.
#[inline(always)]
pub fn round<S: Simd>(simd: S, roots: &Roots, d: u32, values: &mut [u32], high: &mut [u8]) {
    const RUN: usize = 4 * SIDE;
    let (m, bias) = (Modulus::new(simd, roots), simd.splat((1 << (d - 1)) - 1));
    for (values, high) in zip(values.as_chunks_mut::<RUN>().0, high.as_chunks_mut::<RUN>().0) {
        for start in (0..SIDE / S::LANES).map(|four| 4 * S::LANES * four) {
            let mut biased = [bias; 4];
            for i in 0..4 {
                let centred = m.centre(simd.load(&values[start + i * S::LANES..]));
                simd.store(&mut values[start + i * S::LANES..], centred);
                biased[i] = simd.add(centred, bias);
            }
            simd.store_shifted(&mut high[start..], biased, d);
        }
    }
}

/// Negative exactly when `|x| > bound`. Both are at most `2^30` in magnitude.
#[inline(always)]
fn slack(x: i32, bound: i32) -> i32 {
    (bound - x) | (bound + x)
}

#[inline(always)]
pub fn is_within(poly: &[i32], bound: u32) -> bool {
    let mut signs = 0;
    for &x in poly {
        signs |= slack(x, bound as i32);
    }
    signs >= 0
}

/// Whether `w = v − small` stays more than `margin` from `±q/2` and from every tie.
///
/// In: `v` centred, `|small| ≤ margin`. `w` is left unreduced: if it passes `±q/2`, it fails
/// with or without the reduction.
#[inline(always)]
pub fn is_well_rounded(v: &[i32], small: &[i16], q: u32, d: u32, margin: u32) -> bool {
    let half = 1 << (d - 1);
    let period_mask = (1 << d) - 1;
    let largest = (q / 2 - margin - 1) as i32;
    let largest_low = half - margin as i32 - 1;
    let mut signs = 0;
    for (&v, &small) in zip(v, small) {
        let w = v - i32::from(small);
        let low = ((w + half) & period_mask) - half;
        signs |= slack(w, largest) | slack(low, largest_low);
    }
    signs >= 0
}

/// The sum of the `count` largest magnitudes, each of which is below `2^bits`.
///
/// A binary search finds the `count`-th largest magnitude `τ`, in a fixed number of passes.
/// The sum is then `count·τ` plus whatever each magnitude has above `τ`.
#[inline(always)]
pub fn top_sum<S: Simd>(simd: S, poly: &[i32], count: u32, bits: u32) -> u32 {
    let zero = simd.splat(0);
    let mut threshold = zero;
    for bit in (0..bits).rev() {
        let step = simd.splat(1 << bit);
        let above = simd.add(threshold, simd.splat((1 << bit) - 1));
        let below = simd.sub(zero, above);
        let mut reaching = zero;
        for x in poly.chunks_exact(S::LANES) {
            let x = simd.load(x);
            reaching = simd.sub(reaching, simd.or(simd.less(above, x), simd.less(x, below)));
        }
        let enough = simd.less(simd.splat(count - 1), simd.total(reaching));
        threshold = simd.add(threshold, simd.and(step, enough));
    }

    let mut excess = zero;
    for x in poly.chunks_exact(S::LANES) {
        let x = simd.load(x);
        let magnitude = simd.sub(x, simd.and(simd.add(x, x), simd.less(x, zero)));
        let above = simd.and(simd.sub(magnitude, threshold), simd.less(threshold, magnitude));
        excess = simd.add(excess, above);
    }
    let sum = simd.add(simd.mul_low(simd.splat(count), threshold), simd.total(excess));
    let mut lanes = [0; SIDE];
    simd.store(&mut lanes, sum);
    lanes[0]
}
