//! GenA (Algorithm 10): the public polynomials `â`, from their seed, a row at a time.
//!
//! The first call of cSHAKE is long and serial. The short refills that follow it, and any digest
//! that the caller needs meanwhile, run in the other lanes.

use alloc::vec::Vec;
use core::ops::Range;

use crate::backend::{Field, MAX_LANES};
use crate::params::Seed;
use crate::params::Strength::Shake128;
use crate::ring::{Factor, Factors, Ring};
use crate::xof::{Backlog, Expansions, Lanes, MAX_RATE as BLOCK};

/// Blocks that are read in one go. It is even, since a refill takes two steps.
const BATCH: usize = MAX_LANES / 2;
const LEAST_WORD_BYTES: usize = 3;

/// `a_1, …, a_k`.
pub fn expand_a(ring: Ring<'_>, seed: &Seed) -> Factors {
    let (mut a, mut source) = (ring.blank_factors(), GenA::new(ring, seed));
    a.iter_mut().for_each(|a_i| source.next_row(a_i, None));
    a
}

pub struct GenA<'a> {
    ring: Ring<'a>,
    seed: &'a Seed,
    field: Field,
    /// Lane 0 makes the first call.
    lanes: Lanes,
    /// What is left of the first call. Each call counts only up to its last group of four words.
    first_len: usize,
    refill_len: usize,
    /// How many refills the mean run needs, and how many have been started.
    likely_refills: usize,
    refills: usize,
    /// The refills that spare lanes have made, and how far they have been read.
    ahead: Vec<u8>,
    ahead_read: usize,
    /// Coefficients that no row has taken yet.
    values: [u32; BATCH * BLOCK / LEAST_WORD_BYTES],
    waiting: Range<usize>,
}

impl<'a> GenA<'a> {
    /// Kept out of line so that its divisions, all of public sizes, stay apart from secret code.
    #[inline(never)]
    pub fn new(ring: Ring<'a>, seed: &'a Seed) -> Self {
        let set = ring.set;
        let word_bytes = set.q_bits().div_ceil(8) as usize;
        let usable = |len: usize| len - len % (4 * word_bytes);
        let (first_len, refill_len) = (usable(BLOCK * set.gen_a_blocks), usable(BLOCK));
        let bytes = (set.k * set.n() * word_bytes) as u64;
        let likely_bytes = ((bytes << set.q_bits()) / u64::from(set.q())) as usize;
        let likely_refills = likely_bytes.saturating_sub(first_len).div_ceil(refill_len);
        let has_spare_lanes = ring.kernels.narrow_lanes() > 1;

        let mut lanes = Lanes::new(ring.kernels);
        lanes.start_cshake(0, Shake128, 0);
        lanes.permute(1);
        lanes.add_cshake_seed(0, Shake128, seed);
        Self {
            ring,
            seed,
            field: Field::masked(8 * word_bytes as u32, set.q_bits(), 0),
            lanes,
            first_len,
            refill_len,
            likely_refills,
            refills: 0,
            ahead: Vec::with_capacity(if has_spare_lanes {
                likely_refills * refill_len
            } else {
                0
            }),
            ahead_read: 0,
            values: [0; _],
            waiting: 0..0,
        }
    }

    /// Writes the next `a_i`. Meanwhile `digest` absorbs what it can in a spare lane.
    pub fn next_row(&mut self, out: &mut Factor, mut digest: Option<&mut Backlog<'_>>) {
        let mut rest = &mut out.0;
        while !rest.is_empty() {
            if self.waiting.is_empty() {
                self.draw(digest.as_deref_mut());
            }
            let count = rest.len().min(self.waiting.len());
            let filled;
            (filled, rest) = rest.split_at_mut(count);
            filled.copy_from_slice(&self.values[self.waiting.start..][..count]);
            self.waiting.start += count;
        }
        self.ring.factor_from_transform(out);
    }

    fn draw(&mut self, digest: Option<&mut Backlog<'_>>) {
        let mut fresh = [0; BATCH * BLOCK];
        let bytes = if self.first_len > 0 {
            let len = self.first_len.min(fresh.len());
            self.squeeze_first_call(&mut fresh[..len], digest);
            &fresh[..len]
        } else if self.ahead_read < self.ahead.len() {
            let start = self.ahead_read;
            self.ahead_read = self.ahead.len().min(start + BATCH * self.refill_len);
            &self.ahead[start..self.ahead_read]
        } else {
            let likely = self.likely_refills.saturating_sub(self.refills);
            let count = likely.max(self.ring.kernels.narrow_lanes()).min(BATCH);
            let calls = (1..=count).map(|i| (self.seed, (self.refills + i) as u16)).collect();
            Expansions { calls, len: self.refill_len, out: &mut fresh }
                .run(self.ring.kernels, Shake128);
            self.refills += count;
            &fresh[..count * self.refill_len]
        };
        let Ring { set, kernels, .. } = self.ring;
        self.waiting = 0..kernels.keep_below(bytes, self.field, set.q(), &mut self.values);
    }

    /// Lane 1 takes the digest, if it has a block. The next lanes take refills.
    fn squeeze_first_call(&mut self, out: &mut [u8], digest: Option<&mut Backlog<'_>>) {
        let width = self.ring.kernels.narrow_lanes();
        let mut digest = digest.filter(|digest| width > 1 && digest.has_block());
        digest.iter().for_each(|digest| digest.enter(&mut self.lanes, 1));
        let first_spare = 1 + usize::from(digest.is_some());
        let mut refilling = first_spare..first_spare;

        for (step, block) in out.chunks_mut(BLOCK).enumerate() {
            self.first_len -= block.len();
            if step % 2 == 0 {
                let wanted =
                    if self.first_len > 0 { self.likely_refills - self.refills } else { 0 };
                refilling.end = width.min(first_spare + wanted);
                for lane in refilling.clone() {
                    self.refills += 1;
                    self.lanes.start_cshake(lane, Shake128, self.refills as u16);
                }
            } else {
                refilling
                    .clone()
                    .for_each(|lane| self.lanes.add_cshake_seed(lane, Shake128, self.seed));
            }
            if let Some(block) = digest.as_mut().map(|digest| digest.take_block()) {
                self.lanes.add_each(&[&[0; BLOCK][..block.len()], block]);
            }

            self.lanes.permute(refilling.end);

            self.lanes.read(0, block);
            for lane in refilling.clone().filter(|_| step % 2 == 1) {
                let start = self.ahead.len();
                self.ahead.resize(start + self.refill_len, 0);
                self.lanes.read(lane, &mut self.ahead[start..]);
            }
            if let Some(digest) = digest.take_if(|digest| !digest.has_block()) {
                digest.leave(&self.lanes, 1);
            }
        }
        digest.iter_mut().for_each(|digest| digest.leave(&self.lanes, 1));
    }
}
