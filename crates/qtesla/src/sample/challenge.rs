//! Enc (Algorithm 14): from the hash `c′` to the challenge `c`. Both are public.

use crate::backend::MAX_LANES;
use crate::params::Seed;
use crate::params::Strength::Shake128;
use crate::params::roots::MAX_DEGREE;
use crate::ring::{Challenge, Ring};
use crate::xof::{Expansions, MAX_RATE, cshake};

pub fn challenge(ring: Ring<'_>, c_hash: &Seed) -> Challenge {
    encode(ring, c_hash, block(ring, c_hash, 0))
}

/// The challenges of several hashes, whose first blocks are made side by side.
pub struct Challenges<'a> {
    ring: Ring<'a>,
    hashes: &'a [Seed],
    blocks: [[u8; MAX_RATE]; MAX_LANES],
}

impl<'a> Challenges<'a> {
    pub fn new(ring: Ring<'a>, hashes: &'a [Seed]) -> Self {
        let mut blocks = [[0; MAX_RATE]; MAX_LANES];
        let calls = hashes.iter().map(|hash| (hash, 0)).collect();
        Expansions { calls, len: MAX_RATE, out: blocks.as_flattened_mut() }
            .run(ring.kernels, Shake128);
        Self { ring, hashes, blocks }
    }

    pub fn get(&self, lane: usize) -> Challenge {
        encode(self.ring, &self.hashes[lane], self.blocks[lane])
    }
}

fn block(ring: Ring<'_>, c_hash: &Seed, domain: u16) -> [u8; MAX_RATE] {
    let mut block = [0; MAX_RATE];
    cshake(ring.kernels, Shake128, (c_hash, domain), &mut block);
    block
}

fn encode(ring: Ring<'_>, c_hash: &Seed, mut triples: [u8; MAX_RATE]) -> Challenge {
    let set = ring.set;
    let mut c = Challenge::ZERO;
    let mut taken = [0u32; MAX_DEGREE / 32];
    let mut domain = 0u16;
    loop {
        for &[high, low, sign] in triples.as_chunks().0 {
            // A mask even where n is no power of two, as in the authors' vectors.
            let position = usize::from(u16::from_be_bytes([high, low])) & (set.n() - 1);
            let word = &mut taken[position / 32];
            let bit = 1 << (position % 32);
            if *word & bit == 0 {
                *word |= bit;
                c.push(position, sign & 1 == 1);
                if c.terms().len() == set.bounds.h as usize {
                    return c;
                }
            }
        }
        domain = domain.wrapping_add(1);
        triples = block(ring, c_hash, domain);
    }
}
