//! Independent sponges that share each permutation.

use core::iter::zip;

use arrayvec::ArrayVec;

use super::{CSHAKE_SUFFIX, FINAL_BIT, SHAKE_SUFFIX, cshake_header};
use crate::backend::{Kernels, MAX_LANES, State, States};
use crate::buffer::wipe;
use crate::params::{SEED_BYTES, Seed, Strength};

/// One item for each lane in use.
pub type PerLane<T> = ArrayVec<T, MAX_LANES>;

/// Up to [`MAX_LANES`] sponges. Their rates and their progress may differ.
pub struct Lanes {
    kernels: &'static dyn Kernels,
    states: States,
}

impl Lanes {
    pub fn new(kernels: &'static dyn Kernels) -> Self {
        Self { kernels, states: States::default() }
    }

    /// Permutes the first `active` lanes, and may scramble the others.
    pub fn permute(&mut self, active: usize) {
        self.kernels.permute_lanes(&mut self.states, active);
    }

    /// Adds a whole block to each of the first lanes. They have one rate.
    pub fn add_each(&mut self, blocks: &[&[u8]]) {
        self.kernels.add_blocks(&mut self.states, blocks);
    }

    /// Starts a new cSHAKE. A permutation must follow, then [`Self::add_cshake_seed`] and another.
    pub fn start_cshake(&mut self, lane: usize, strength: Strength, domain: u16) {
        self.put(lane, &[0; _]);
        self.states.0[0][lane] = cshake_header(strength, domain);
    }

    pub fn add_cshake_seed(&mut self, lane: usize, strength: Strength, seed: &Seed) {
        self.add_last_block(lane, strength.rate(), seed, CSHAKE_SUFFIX);
    }

    fn add_last_block(&mut self, lane: usize, rate: usize, input: &[u8], suffix: u8) {
        let (whole, rest) = input.as_chunks::<8>();
        for (words, bytes) in zip(&mut self.states.0, whole) {
            words[lane] ^= u64::from_le_bytes(*bytes);
        }
        let last = rest.iter().rfold(u64::from(suffix), |word, &byte| word << 8 | u64::from(byte));
        self.states.0[whole.len()][lane] ^= last;
        self.states.0[rate / 8 - 1][lane] ^= FINAL_BIT;
    }

    /// Copies out at most one block of a lane.
    #[inline]
    pub fn read(&self, lane: usize, out: &mut [u8]) {
        let (whole, rest) = out.as_chunks_mut();
        let states = &self.states.0;
        // The compiler unrolls a loop of constant length, which takes most of a block.
        let done = whole.first_chunk_mut::<17>().map_or(0, |most| {
            zip(&mut *most, states).for_each(|(bytes, words)| *bytes = words[lane].to_le_bytes());
            most.len()
        });
        for (bytes, words) in zip(&mut whole[done..], &states[done..]) {
            *bytes = words[lane].to_le_bytes();
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&states[whole.len()][lane].to_le_bytes()[..rest.len()]);
        }
    }

    pub(super) fn put(&mut self, lane: usize, state: &State) {
        zip(&mut self.states.0, state).for_each(|(words, word)| words[lane] = *word);
    }

    pub(super) fn get(&self, lane: usize, state: &mut State) {
        zip(&self.states.0, state).for_each(|(words, word)| *word = words[lane]);
    }
}

impl Drop for Lanes {
    fn drop(&mut self) {
        wipe(&mut self.states.0);
    }
}

/// Some calls of cSHAKE, each from a seed and a domain. Call `i` writes `len` bytes at `out[i·len]`.
pub struct Expansions<'a> {
    pub calls: PerLane<(&'a Seed, u16)>,
    pub len: usize,
    pub out: &'a mut [u8],
}

impl Expansions<'_> {
    pub fn none() -> Self {
        Self { calls: PerLane::new(), len: 0, out: &mut [] }
    }

    pub fn run(self, kernels: &'static dyn Kernels, strength: Strength) {
        shake_beside(kernels, strength, &[], self);
    }
}

/// The 32-byte SHAKE of each of `inputs`, which have one length. `others` run in further lanes.
pub fn shake_beside(
    kernels: &'static dyn Kernels,
    strength: Strength,
    inputs: &[&[u8]],
    others: Expansions<'_>,
) -> PerLane<Seed> {
    let mut hashes = PerLane::from_iter(inputs.iter().map(|_| [0; SEED_BYTES]));
    if let ([_], []) = (inputs, &others.calls[..]) {
        super::shake(kernels, strength, inputs, &mut hashes[0]);
        return hashes;
    }
    let (rate, first_other) = (strength.rate(), inputs.len());
    let mut lanes = Lanes::new(kernels);
    let mut unabsorbed = PerLane::from_iter(inputs.iter().copied());
    let mut squeezed = if others.calls.is_empty() { others.len } else { 0 };
    let mut blocks = unabsorbed.clone();
    let mut step = 0;
    while !unabsorbed.is_empty() || squeezed < others.len {
        let is_last = unabsorbed.first().is_some_and(|rest| rest.len() < rate);
        if is_last {
            for (lane, rest) in unabsorbed.drain(..).enumerate() {
                lanes.add_last_block(lane, rate, rest, SHAKE_SUFFIX);
            }
        } else if !unabsorbed.is_empty() {
            zip(&mut blocks, &mut unabsorbed)
                .for_each(|(block, rest)| (*block, *rest) = rest.split_at(rate));
            lanes.add_each(&blocks);
        }
        let calls = if squeezed < others.len { &others.calls[..] } else { &[] };
        let lanes_and_calls = zip(first_other.., calls);
        match step {
            0 => {
                lanes_and_calls.for_each(|(lane, call)| lanes.start_cshake(lane, strength, call.1))
            }
            1 => lanes_and_calls
                .for_each(|(lane, call)| lanes.add_cshake_seed(lane, strength, call.0)),
            _ => {}
        }

        lanes.permute(first_other + calls.len());

        if is_last {
            hashes.iter_mut().enumerate().for_each(|(lane, hash)| lanes.read(lane, hash));
        }
        if step > 0 {
            let len = rate.min(others.len - squeezed);
            for call in 0..calls.len() {
                let start = call * others.len + squeezed;
                lanes.read(first_other + call, &mut others.out[start..start + len]);
            }
            squeezed += len;
        }
        step += 1;
    }
    hashes
}
