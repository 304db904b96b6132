//! The Gaussian sampler as the specification has it.

use alloc::vec;
use alloc::vec::Vec;

use super::named;
use super::random_sets::with_kept_tables;
use crate::ParameterSet;
use crate::params::Held;
use crate::params::cdt::Comparison::{self, Inexact};
use crate::params::cdt::{Cdt, Gaussian};

/// A set's table as the specification has it.
pub struct Table {
    pub set: ParameterSet,
    pub comparison: Comparison,
    /// What the sampler searches.
    pub cdt: Held<Cdt>,
    /// Without row 0, and each with its least significant limb first.
    pub rows: Vec<Vec<i32>>,
    /// Of the authors' rows, each in decimal on a line. Ring-TESLA and the random sets have none.
    pub sha256: Option<&'static str>,
}

/// Each table for keys from a seed, and then each corrected one.
pub fn tables() -> Vec<Table> {
    let named_sets = [
        ("qTESLA-p-I", Some("7cebdc88fc0d7d089dad7a3be3d7c1ef")),
        ("qTESLA-p-III", Some("cd86342cc898b2df74d841fd6769128b")),
        ("qTESLA-p-I-r2", Some("e65f59b0a2224e9f94f1edf4f68cab26")),
        ("qTESLA-p-III-r2", Some("61f6b4f2df75bb2c8b9bff863cd9f3d7")),
        ("qTESLA-I", Some("a175eceac8599e8e17d4c9487ed2fd40")),
        ("qTESLA-II", Some("95ce24e4cb3841b55e0342e17a549222")),
        ("qTESLA-III", Some("821816b1ba4f5c8ecd9015483c452a94")),
        ("qTESLA-V", Some("239475dead4eaa7e6e3cc1172ed5bf51")),
        ("RingTesla-I", None),
        ("RingTesla-II", None),
    ];
    let named_sets = named_sets.into_iter().map(|(name, sha256)| (named(name), sha256));
    let sets = named_sets.chain(with_kept_tables().into_iter().map(|set| (set, None)));
    let (mut for_seeds, mut corrected) = (Vec::new(), Vec::new());
    for (set, sha256) in sets {
        let table = |gaussian: Gaussian, cdt| {
            let mut limbs = vec![0; gaussian.rows_len()];
            gaussian.write_rows(&mut limbs);
            let rows = limbs.chunks(gaussian.limbs()).map(Vec::from).collect();
            Table { set, comparison: gaussian.comparison, cdt, rows, sha256 }
        };
        for_seeds.push(table(set.gaussian, set.cdt()));
        if set.gaussian.comparison == Inexact {
            corrected.push(table(set.gaussian.corrected(), set.corrected_cdt()));
        }
    }
    for_seeds.into_iter().chain(corrected).collect()
}

impl Table {
    /// The number of rows that leave no borrow.
    pub fn magnitude(&self, limbs: &[i32]) -> i32 {
        let direction = if self.comparison == Inexact { 1 } else { -1 };
        let borrows = |row: &[i32]| {
            limbs.iter().zip(row).fold(false, |borrow, (&u, &t)| {
                i64::from(u) + direction * i64::from(borrow) < i64::from(t)
            })
        };
        self.rows.iter().filter(|row| !borrows(row)).count() as i32
    }

    /// The words of a sample, most significant first, each with the top bit that `tops` gives it.
    pub fn encode(&self, limbs: &[i32], tops: u32) -> Vec<u8> {
        let (bits, bytes) = (self.comparison.limb_bits(), self.comparison.word_bytes());
        let words = limbs.chunks(8 * bytes / bits).rev().enumerate().map(|(index, limbs)| {
            let top = u64::from(tops >> index & 1);
            limbs.iter().rfold(top, |word, &limb| word << bits | limb as u64)
        });
        words.flat_map(|word| word.to_le_bytes().into_iter().take(bytes)).collect()
    }
}
