//! The signer's filter drops no attempt that a product within its reach would save.

use super::back_ends;
use crate::ParameterSet;
use crate::backend::COSH_ONE;
use crate::claim::{Claim, Fault};
use crate::testing::{all_kernels, distinct, named};

/// Long enough for the widest loop that the compiler makes of a kernel.
const BATCH: usize = 64;

pub const CLAIM: Claim = Claim {
    name: "filter",
    grade: "proved",
    kernels: &["is_clear_of_ties", "cosh_sum"],
    check: || {
        let reach = |set: &ParameterSet| set.reach().map_or(u32::MAX, |reach| reach.t);
        for set in distinct(|set| (set.q(), set.bounds, reach(set))) {
            dooms(&set, reach(&set), reach(&set));
            weighs(&set);
        }
        format!("each y and v that it drops fails with every product within t, on {}", back_ends())
    },
    faults: &[
        Fault { name: "a t one too small", check: || dooms(&small(), 99, 100), symptom: "y =" },
        Fault { name: "the same for v", check: || dooms_v(&small(), 99, 100), symptom: "v =" },
    ],
};

fn small() -> ParameterSet {
    named("qTESLA-I")
}

/// The filter has `filter_s_t`, and the products reach `t`. Only a planted fault makes them differ.
fn dooms(set: &ParameterSet, filter_s_t: u32, t: u32) {
    let (b, bound) = (set.bounds.b as i32, set.bounds.doomed_beyond(filter_s_t).0);
    let t_of_s = t.min(set.bounds.s) as i32;
    for kernels in all_kernels() {
        for y in dropped(-b, b, |values| kernels.is_within(values, bound)) {
            let is_saved = (-t_of_s..=t_of_s).any(|sc| (y + sc).unsigned_abs() <= set.z_bound());
            assert!(!is_saved, "{} drops y = {y} of {set}", kernels.name());
        }
    }
    dooms_v(set, filter_s_t, t);
}

fn dooms_v(set: &ParameterSet, filter_s_t: u32, t: u32) {
    let (q, d, e) = (set.q() as i32, set.bounds.d, set.bounds.e as i32);
    let (margin, t) = (set.bounds.doomed_beyond(filter_s_t).1, t.min(set.bounds.e) as i32);
    let centred = |x: i32, m: i32| (x + (m - 1) / 2).rem_euclid(m) - (m - 1) / 2;
    let is_safe = |w: i32| w.abs() < q / 2 - e && centred(w, 1 << d).abs() < (1 << (d - 1)) - e;
    for kernels in all_kernels() {
        let all = dropped(-q / 2, q / 2, |values| kernels.is_clear_of_ties(values, d, margin));
        assert!(all.len() > 2 * margin as usize, "{} drops too little of {set}", kernels.name());
        for v in all {
            let is_saved = (-t..=t).any(|ec| is_safe(centred(v - ec, q)));
            assert!(!is_saved, "{} drops v = {v} of {set}", kernels.name());
        }
    }
}

/// The values from `least` to `most` that fail alone among zeros. A batch that passes has none.
fn dropped(least: i32, most: i32, passes: impl Fn(&[i32]) -> bool) -> Vec<i32> {
    let mut found = Vec::new();
    for first in (least..=most).step_by(BATCH) {
        let values: [i32; BATCH] = std::array::from_fn(|at| (first + at as i32).min(most));
        if !passes(&values) {
            let fails_alone = |&at: &usize| {
                !passes(&std::array::from_fn::<_, BATCH, _>(|i| i32::from(i == at) * values[at]))
            };
            let count = found.len();
            found.extend((0..BATCH).filter(fails_alone).map(|at| values[at]));
            assert!(found.len() > count, "{values:?} fail only together");
        }
    }
    found
}

/// The test of a key counts every coefficient as the lab's formula does, with no overflow.
fn weighs(set: &ParameterSet) {
    let Some(reach) = set.reach() else { return };
    let (one, most) = (u128::from(COSH_ONE), 1 << (set.secret_bits - 1));
    for x in -most..=most {
        let start = one + (u128::from(reach.steepness) * (x * x) as u128).min(one / 4);
        let weight = (0..4).fold(start, |cosh, _| 2 * cosh * cosh / one - one);
        for kernels in all_kernels() {
            let found = kernels.cosh_sum(&[x; BATCH], reach.steepness);
            assert_eq!(u128::from(found), BATCH as u128 * weight, "{x} on {}", kernels.name());
        }
    }
}
