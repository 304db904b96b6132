//! Functions of one coefficient, against the specification's formulas on their whole domains.

use std::array::from_fn;
use std::ops::RangeInclusive;

use super::back_ends;
use crate::ParameterSet;
use crate::backend::Kernels;
use crate::claim::{Claim, Fault};
use crate::testing::{all_kernels, distinct, named, narrow_start, roots};

/// Long enough for the widest loop that the compiler makes of a kernel.
const BATCH: usize = 64;

pub const ROUNDING: Claim = Claim {
    name: "rounding",
    grade: "proved",
    kernels: &["round"],
    check: || {
        distinct(|set| (set.q(), set.bounds.d)).iter().for_each(|set| rounding(set, 0));
        format!("centring and rounding of every narrow value, on {}", back_ends())
    },
    faults: &[Fault { name: "a tie off by one", check: || rounding(&small(), 1), symptom: "high" }],
};

pub const Z_TEST: Claim = Claim {
    name: "z-test",
    grade: "proved",
    kernels: &["is_within"],
    check: || {
        let mut uses = Vec::from_iter(ParameterSet::all().iter().flat_map(uses_of_is_within));
        uses.sort_by_key(|(domain, bound)| (*bound, *domain.end()));
        uses.dedup();
        uses.into_iter().for_each(|(domain, bound)| is_within(domain, bound, bound));
        format!("every z, and every y and t under the same kernel, on {}", back_ends())
    },
    faults: &[
        Fault {
            name: "a bound one too high",
            check: || is_within(-99..=99, 9, 10),
            symptom: "passes",
        },
        Fault {
            name: "a bound one too low",
            check: || is_within(-99..=99, 9, 8),
            symptom: "refuses",
        },
    ],
};

pub const W_TEST: Claim = Claim {
    name: "w-test",
    grade: "proved",
    kernels: &["is_well_rounded"],
    check: || {
        for set in distinct(|set| (set.q(), set.bounds.d, set.bounds.e)) {
            is_well_rounded(&set, set.bounds.e);
        }
        format!("every w = v − ec, on {}", back_ends())
    },
    faults: &[Fault {
        name: "a margin off by one",
        check: || is_well_rounded(&small(), small().bounds.e - 1),
        symptom: "passes",
    }],
};

/// The set with the least modulus.
fn small() -> ParameterSet {
    named("qTESLA-I")
}

/// `x mod± m`, which lies in `(−m/2, m/2]`.
#[inline(always)]
fn centred(x: i32, m: i32) -> i32 {
    let residue = x.rem_euclid(m);
    if residue > m / 2 { residue - m } else { residue }
}

/// The kernel gets each value plus `shift`, which is zero but for a planted fault.
fn rounding(set: &ParameterSet, shift: i32) {
    let (q, d) = (set.q() as i32, set.bounds.d);
    let back_ends = Vec::from_iter(all_kernels());
    for first in (-q / 2..=q / 2).step_by(BATCH) {
        let values: [i32; BATCH] = from_fn(|i| (first + i as i32).min(q / 2));
        let expected = values.map(|x| ((x - centred(x, 1 << d)) >> d) as u8);
        let least = values.map(|x| x + shift).map(|x| if x < 0 { x + q } else { x });
        for &kernels in &back_ends {
            // Each residue has two narrow values.
            for multiple in [0, q].map(|multiple| multiple + narrow_start(kernels, q as u32)) {
                let (mut lazy, mut high) = (least.map(|x| (x + multiple) as u32), [0; BATCH]);
                kernels.round(roots(set), d, &mut lazy, &mut high);
                assert!(high == expected, "high({first}…) of {set} on {}", kernels.name());
                let is_centred = shift != 0 || lazy == values.map(|x| x as u32);
                assert!(is_centred, "centring {first}… of {set} on {}", kernels.name());
            }
        }
    }
}

type Test<'a> = &'a dyn Fn(&dyn Kernels, &[i32], &[i16]) -> bool;

/// A test gives one verdict for a whole polynomial. So values that should pass go in together, and
/// each that should fail goes in alone among zeros.
struct Verdicts<'a> {
    test: Test<'a>,
    back_ends: Vec<&'static dyn Kernels>,
    passing: ([i32; BATCH], [i16; BATCH]),
    failing: ([i32; BATCH], [i16; BATCH]),
    waiting: usize,
}

impl<'a> Verdicts<'a> {
    fn new(test: Test<'a>) -> Self {
        let zeros = ([0; BATCH], [0; BATCH]);
        Self {
            test,
            back_ends: all_kernels().collect(),
            passing: zeros,
            failing: zeros,
            waiting: 0,
        }
    }

    #[inline(always)]
    fn expect(&mut self, should_pass: bool, x: i32, small: i16) {
        if should_pass {
            (self.passing.0[self.waiting], self.passing.1[self.waiting]) = (x, small);
            self.waiting += 1;
            if self.waiting == BATCH {
                self.flush();
            }
            return;
        }
        let at = x as usize % BATCH;
        (self.failing.0[at], self.failing.1[at]) = (x, small);
        for &kernels in &self.back_ends {
            let passes = (self.test)(kernels, &self.failing.0, &self.failing.1);
            assert!(!passes, "{} passes {x} − {small}", kernels.name());
        }
        (self.failing.0[at], self.failing.1[at]) = (0, 0);
    }

    fn flush(&mut self) {
        for &kernels in &self.back_ends {
            let passes = (self.test)(kernels, &self.passing.0, &self.passing.1);
            assert!(passes, "{} refuses one of {:?}", kernels.name(), self.passing);
        }
        self.waiting = 0;
    }
}

/// What the kernel can be given, and the bound: for a signer's or a stored `z`, for `y`, and for `t`.
fn uses_of_is_within(set: &ParameterSet) -> [(RangeInclusive<i32>, u32); 3] {
    let (b, most_z) = (set.bounds.b as i32, (set.bounds.b + set.bounds.s) as i32);
    [
        (-most_z..=most_z, set.z_bound()),
        (-b..=b + 1, set.bounds.b),
        (0..=(1 << set.t_bits()) - 1, (set.q() - 1) >> set.t_shift()),
    ]
}

fn is_within(domain: RangeInclusive<i32>, bound: u32, kernel_s_bound: u32) {
    let test: Test<'_> = &|kernels, poly, _| kernels.is_within(poly, kernel_s_bound);
    let mut verdicts = Verdicts::new(test);
    domain.for_each(|x| verdicts.expect(x.unsigned_abs() <= bound, x, 0));
    verdicts.flush();
}

/// Each `w` comes with one `ec`, taken in turn. One that must fail also comes with both extremes.
fn is_well_rounded(set: &ParameterSet, kernel_s_margin: u32) {
    let (q, d, margin) = (set.q() as i32, set.bounds.d, set.bounds.e as i32);
    let test: Test<'_> =
        &|kernels, v, ec| kernels.is_well_rounded(v, ec, q as u32, d, kernel_s_margin);
    let (mut verdicts, mut turn) = (Verdicts::new(test), 0);
    for w in -q / 2 - margin..q / 2 + margin + 1 {
        let reduced = if w.abs() <= q / 2 { w } else { centred(w, q) };
        let is_safe = reduced.abs() < q / 2 - margin
            && centred(reduced, 1 << d).abs() < (1 << (d - 1)) - margin;
        turn = if turn == margin { -margin } else { turn + 1 };
        for &ec in &[turn, -margin, margin][..if is_safe { 1 } else { 3 }] {
            let v = (w + ec).clamp(-q / 2, q / 2);
            verdicts.expect(is_safe, v, (v - w) as i16);
        }
    }
    verdicts.flush();
}
