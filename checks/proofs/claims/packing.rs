//! Every value of every field that a set packs, reads or filters.

use std::collections::BTreeSet;

use super::back_ends;
use crate::ParameterSet;
use crate::backend::Field;
use crate::claim::{Claim, Fault};
use crate::params::{HINT_BITS, SPLIT_BITS};
use crate::testing::all_kernels;

/// Values in one call. The last few take a kernel's scalar path.
const BATCH: usize = 1024;

pub const CLAIM: Claim = Claim {
    name: "packing",
    grade: "proved",
    kernels: &["pack", "unpack", "keep_below"],
    check: || {
        let uses = BTreeSet::from_iter(ParameterSet::all().iter().flat_map(uses));
        uses.iter().for_each(|&(width, reading)| check(width, reading, reading));
        format!("every value of {} fields, on {}", uses.len(), back_ends())
    },
    faults: &[
        Fault {
            name: "a lost sign",
            check: || check(9, Reading::Signed, Reading::Unsigned),
            symptom: "reading",
        },
        Fault {
            name: "a bound off by one",
            check: || check(24, Reading::Below(9000), Reading::Below(9001)),
            symptom: "reading",
        },
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    Signed,
    Unsigned,
    /// A candidate for `y`, under this `B`.
    Mask(u32),
    /// A candidate for `a`, under this `q`.
    Below(u32),
}

fn uses(set: &ParameterSet) -> [(u32, Reading); 7] {
    [
        (set.z_bits(), Reading::Signed),
        (set.secret_bits, Reading::Signed),
        (HINT_BITS, Reading::Signed),
        (set.t_bits(), Reading::Unsigned),
        (SPLIT_BITS, Reading::Unsigned),
        (24, Reading::Mask(set.bounds.b)),
        (set.q_bits().next_multiple_of(8), Reading::Below(set.q())),
    ]
}

impl Reading {
    /// How many low bits of a word of `width` bits count.
    fn bits(self, width: u32) -> u32 {
        match self {
            Self::Signed | Self::Unsigned => width,
            Self::Mask(b) => b.count_ones() + 1,
            Self::Below(q) => q.ilog2() + 1,
        }
    }

    fn specified(self, width: u32, words: &[i32], values: &mut Vec<i32>) {
        let spare = 32 - self.bits(width);
        let low_bits = words.iter().map(|&word| ((word as u32) << spare >> spare) as i32);
        values.clear();
        match self {
            Self::Signed => values.extend(words.iter().map(|word| word << spare >> spare)),
            Self::Unsigned => values.extend(low_bits),
            Self::Mask(b) => values.extend(low_bits.map(|x| x - b as i32)),
            Self::Below(q) => values.extend(low_bits.filter(|&x| x < q as i32)),
        }
    }

    fn field(self, width: u32) -> Field {
        match self {
            Self::Signed => Field::signed(width),
            Self::Unsigned => Field::unsigned(width),
            Self::Mask(b) => Field::masked(width, self.bits(width), b),
            Self::Below(_) => Field::masked(width, self.bits(width), 0),
        }
    }
}

/// Word `i` takes bits `width·i` to `width·i + width − 1`. `bytes` has eight to spare.
fn holds(bytes: &[u8], width: usize, words: &[i32]) -> bool {
    let wrong_bits = words.iter().enumerate().fold(0, |wrong, (i, &word)| {
        let eight = bytes[width * i / 8..].first_chunk().unwrap();
        wrong | (u64::from_le_bytes(*eight) >> (width * i % 8) ^ word as u64)
    });
    wrong_bits << (64 - width) == 0
}

fn check(width: u32, specified: Reading, asked: Reading) {
    let (len, field) = (BATCH / 8 * width as usize, asked.field(width));
    let (mut bytes, mut expected, mut found) = (vec![0; len + 8], Vec::new(), [0; BATCH]);
    for first in (0..1 << specified.bits(width)).step_by(BATCH) {
        // An odd factor permutes the low bits' values, and varies the high bits and the neighbours.
        let words: [i32; BATCH] =
            std::array::from_fn(|i| (first + i as i32).wrapping_mul(0x3779_b1a5));
        specified.specified(width, &words, &mut expected);
        for kernels in all_kernels() {
            let case = || format!("{specified:?} of {width} bits on {}", kernels.name());
            bytes.fill(0xa5);
            kernels.pack(&words, width, &mut bytes[..len]);
            assert!(holds(&bytes, width as usize, &words), "packing {}", case());
            found.fill(i32::MIN);
            let count = if let Reading::Below(q) = asked {
                kernels.keep_below(&bytes[..len], field, q, bytemuck::cast_slice_mut(&mut found))
            } else {
                kernels.unpack(&bytes[..len], field, &mut found);
                BATCH
            };
            assert!(found[..count] == expected, "reading {}", case());
        }
    }
}
