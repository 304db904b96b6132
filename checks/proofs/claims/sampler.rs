//! The Gaussian sampler at each side of every limb of every row.

use std::cmp::Ordering;

use super::back_ends;
use crate::claim::{Claim, Fault};
use crate::testing::all_kernels;
use crate::testing::gaussian::{Table, tables};

pub const CLAIM: Claim = Claim {
    name: "sampler",
    grade: "tested",
    kernels: &["gaussian"],
    check: || {
        let count: usize = tables().iter().map(check).sum();
        format!("{count} samples beside the limbs of {} tables, on {}", tables().len(), back_ends())
    },
    faults: &[Fault {
        name: "a last limb off by one",
        check: || {
            let mut table = tables().swap_remove(1);
            table.rows[40][0] += 1;
            check(&table);
        },
        symptom: "samples",
    }],
};

/// The limbs above `at` tie, which under the final revision's rule is one below the row's.
/// The limb at `at` lies on each side of both ties, and those below it pull each way.
fn beside(row: &[i32], at: usize, largest: i64) -> impl Iterator<Item = Vec<i32>> {
    let offsets = [-1, 0].into_iter().flat_map(move |above| {
        (-2..=1).flat_map(move |here| [-largest, -1, 0, largest].map(|below| [below, here, above]))
    });
    offsets.map(move |[below, here, above]| {
        let offset = |index: usize| match index.cmp(&at) {
            Ordering::Less => below,
            Ordering::Equal => here,
            Ordering::Greater => above,
        };
        let limb = |(index, &limb)| (i64::from(limb) + offset(index)).clamp(0, largest) as i32;
        row.iter().enumerate().map(limb).collect()
    })
}

fn check(table: &Table) -> usize {
    let largest = (1 << table.comparison.limb_bits()) - 1;
    let rows = table.rows.iter();
    let samples = rows.flat_map(|row| (0..row.len()).flat_map(move |at| beside(row, at, largest)));
    let mut samples = Vec::from_iter(samples);
    samples.resize(samples.len().next_multiple_of(256), samples[0].clone());

    let (mut stream, mut expected) = (Vec::new(), Vec::new());
    for (index, limbs) in samples.iter().enumerate() {
        // The words' top bits: the sign, and those that must not count.
        let tops = index as u32 % 17;
        stream.extend(table.encode(limbs, tops));
        expected.push(table.magnitude(limbs) * if tops & 1 == 1 { -1 } else { 1 });
    }
    for kernels in all_kernels() {
        let mut found = vec![0; expected.len()];
        kernels.gaussian(&table.cdt, &stream, &mut found);
        assert!(found == expected, "the samples of {} on {}", table.set, kernels.name());
    }
    samples.len()
}
