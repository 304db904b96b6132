//! [GenA](crate::sample::uniform), a row at a time.
//!
//! Its first call of cSHAKE is long and serial, and so is `G(t)`. So the two run side by side, and
//! the short calls that follow the first, the refills, run ahead in any further lanes.

use alloc::vec::Vec;
use core::ops::Range;

use crate::backend::MAX_LANES;
use crate::params::Seed;
use crate::params::Strength::Shake128;
use crate::ring::{Factor, Factors, Ring};
use crate::sample::uniform::{call_bytes, word, word_bytes};
use crate::xof::{Backlog, Lanes, MAX_RATE as BLOCK, PerLane, cshake_each};

/// Blocks that are read in one go. It is even, since a refill takes two steps.
const BATCH: usize = MAX_LANES / 2;
const LEAST_WORD_BYTES: usize = 3;

/// `a_1, …, a_k`. Meanwhile `digest` absorbs what it can.
pub fn expand(ring: Ring<'_>, seed: &Seed, mut digest: Option<&mut Backlog<'_>>) -> Factors {
    let (mut a, mut rows) = (ring.blank_factors(), RowsOfA::new(ring, seed));
    a.iter_mut().for_each(|a_i| rows.next(a_i, digest.as_deref_mut()));
    a
}

pub struct RowsOfA<'a> {
    calls: Calls<'a>,
    values: [u32; BATCH * BLOCK / LEAST_WORD_BYTES],
    /// The values that no row has taken yet.
    waiting: Range<usize>,
}

/// The bytes of GenA's calls, in their order.
struct Calls<'a> {
    ring: Ring<'a>,
    seed: &'a Seed,
    /// Lane 0 makes the first call, of which `first_left` bytes are still to come.
    lanes: Lanes,
    first_left: usize,
    refills: Refills,
}

struct Refills {
    /// The bytes of one.
    len: usize,
    /// How many the mean run needs.
    likely: usize,
    started: usize,
    /// Those that spare lanes have made, and how far they have been read.
    ahead: Vec<u8>,
    read: usize,
}

impl<'a> RowsOfA<'a> {
    pub fn new(ring: Ring<'a>, seed: &'a Seed) -> Self {
        let mut lanes = Lanes::new(ring.kernels);
        lanes.start_cshake(0, Shake128, 0);
        lanes.permute(1);
        lanes.add_cshake_seed(0, Shake128, seed);
        let (first_left, refills) = (call_bytes(ring.set, 0), Refills::new(ring));
        Self {
            calls: Calls { ring, seed, lanes, first_left, refills },
            values: [0; _],
            waiting: 0..0,
        }
    }

    /// Writes the next `a_i`. Meanwhile `digest` absorbs what it can.
    pub fn next(&mut self, a_i: &mut Factor, mut digest: Option<&mut Backlog<'_>>) {
        let ring @ Ring { set, kernels, .. } = self.calls.ring;
        let mut rest = &mut a_i.0;
        while !rest.is_empty() {
            if self.waiting.is_empty() {
                let room = &mut [0; BATCH * BLOCK];
                let bytes = self.calls.next(room, digest.as_deref_mut());
                self.waiting = 0..kernels.keep_below(bytes, word(set), set.q(), &mut self.values);
            }
            let count = rest.len().min(self.waiting.len());
            let filled;
            (filled, rest) = rest.split_at_mut(count);
            filled.copy_from_slice(&self.values[self.waiting.start..][..count]);
            self.waiting.start += count;
        }
        ring.factor_from_transform(a_i);
    }
}

impl Refills {
    /// Kept out of line so that its divisions, all of public sizes, stay apart from secret code.
    #[inline(never)]
    fn new(Ring { set, kernels, .. }: Ring<'_>) -> Self {
        let kept_bytes = (set.k * set.n() * word_bytes(set)) as u64;
        let drawn_bytes = ((kept_bytes << set.q_bits()) / u64::from(set.q())) as usize;
        let len = call_bytes(set, 1);
        let likely = drawn_bytes.saturating_sub(call_bytes(set, 0)).div_ceil(len);
        let room = if kernels.narrow_lanes() > 1 { likely * len } else { 0 };
        Self { len, likely, started: 0, ahead: Vec::with_capacity(room), read: 0 }
    }

    /// The domain of the next one.
    fn start(&mut self) -> u16 {
        self.started += 1;
        self.started as u16
    }

    fn likely_left(&self) -> usize {
        self.likely.saturating_sub(self.started)
    }
}

impl Calls<'_> {
    fn next<'b>(&'b mut self, room: &'b mut [u8], digest: Option<&mut Backlog<'_>>) -> &'b [u8] {
        if self.first_left > 0 {
            let len = self.first_left.min(room.len());
            self.squeeze_first(&mut room[..len], digest);
            return &room[..len];
        }
        let (refills, kernels) = (&mut self.refills, self.ring.kernels);
        if refills.read < refills.ahead.len() {
            let start = refills.read;
            refills.read = refills.ahead.len().min(start + BATCH * refills.len);
            return &refills.ahead[start..refills.read];
        }
        let count = refills.likely_left().max(kernels.narrow_lanes()).min(BATCH);
        let calls = PerLane::from_iter((0..count).map(|_| (self.seed, refills.start())));
        cshake_each(kernels, Shake128, &calls, refills.len, room);
        &room[..count * refills.len]
    }

    /// Lane 1 takes the digest, if it has a block. The next lanes take refills.
    fn squeeze_first(&mut self, out: &mut [u8], digest: Option<&mut Backlog<'_>>) {
        let Self { lanes, refills, seed, .. } = self;
        let width = self.ring.kernels.narrow_lanes();
        let mut digest = digest.filter(|digest| width > 1 && digest.has_block());
        digest.iter().for_each(|digest| digest.enter(lanes, 1));
        let first_spare = 1 + usize::from(digest.is_some());
        let mut refilling = first_spare..first_spare;

        for (step, block) in out.chunks_mut(BLOCK).enumerate() {
            self.first_left -= block.len();
            if step % 2 == 0 {
                let wanted = if self.first_left > 0 { refills.likely_left() } else { 0 };
                refilling.end = width.min(first_spare + wanted);
                refilling
                    .clone()
                    .for_each(|lane| lanes.start_cshake(lane, Shake128, refills.start()));
            } else {
                refilling.clone().for_each(|lane| lanes.add_cshake_seed(lane, Shake128, seed));
            }
            if let Some(block) = digest.as_mut().map(|digest| digest.take_block()) {
                lanes.add_each(&[&[0; BLOCK][..block.len()], block]);
            }

            lanes.permute(refilling.end);

            lanes.read(0, block);
            for lane in refilling.clone().filter(|_| step % 2 == 1) {
                let start = refills.ahead.len();
                refills.ahead.resize(start + refills.len, 0);
                lanes.read(lane, &mut refills.ahead[start..]);
            }
            if let Some(digest) = digest.take_if(|digest| !digest.has_block()) {
                digest.leave(lanes, 1);
            }
        }
        digest.iter_mut().for_each(|digest| digest.leave(lanes, 1));
    }
}
