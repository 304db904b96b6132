//! Our sponges against RustCrypto's.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::zip;

use rand::RngExt;
use shake::digest::{CustomizedInit, ExtendableOutput};

use super::{Backlog, Sponge, cshake_each, shake_each};
use crate::backend::MAX_LANES;
use crate::params::Seed;
use crate::params::Strength::{self, Shake128, Shake256};
use crate::testing::{all_kernels, bytes, rng};

fn squeeze(mut hasher: impl ExtendableOutput, input: &[u8], len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    hasher.update(input);
    hasher.finalize_xof_into(&mut out);
    out
}

fn their_shake(strength: Strength, input: &[u8], len: usize) -> Vec<u8> {
    match strength {
        Shake128 => squeeze(shake::Shake128::default(), input, len),
        Shake256 => squeeze(shake::Shake256::default(), input, len),
    }
}

fn their_cshake(strength: Strength, seed: &Seed, domain: u16, len: usize) -> Vec<u8> {
    let customisation = &domain.to_le_bytes();
    match strength {
        Shake128 => squeeze(cshake::CShake128::new_customized(customisation), seed, len),
        Shake256 => squeeze(cshake::CShake256::new_customized(customisation), seed, len),
    }
}

#[test]
fn a_sponge_is_shake_however_its_input_is_cut() {
    let mut rng = rng();
    for strength in [Shake128, Shake256] {
        for len in 0..=2 * strength.rate() + 1 {
            let (input, out_len) = (bytes(&mut rng, len), rng.random_range(1..400));
            let expected = their_shake(strength, &input, out_len);
            for kernels in all_kernels() {
                let (mut sponge, mut out) = (Sponge::new(kernels, strength), vec![0; out_len]);
                input.chunks(rng.random_range(1..=len + 1)).for_each(|piece| sponge.update(piece));
                sponge.finish(&mut out);
                assert_eq!(out, expected, "{len} bytes on {}", kernels.name());
            }
        }
    }
}

#[test]
fn a_lone_cshake_is_that_of_the_standard() {
    let mut rng = rng();
    for (strength, len) in [(Shake128, 168), (Shake128, 400), (Shake256, 1), (Shake256, 135)] {
        let (seed, domain) = rng.random();
        for kernels in all_kernels() {
            let mut out = vec![0; len];
            super::cshake(kernels, strength, (&seed, domain), &mut out);
            assert_eq!(out, their_cshake(strength, &seed, domain, len), "{}", kernels.name());
        }
    }
}

#[test]
fn each_lane_is_its_own_shake_or_cshake() {
    let mut rng = rng();
    for (count, strength) in
        (0..=MAX_LANES).flat_map(|count| [(count, Shake128), (count, Shake256)])
    {
        let rate = strength.rate();
        for (input_len, len) in
            [(1, 1500), (8, 1), (rate - 1, 168), (rate, 135), (rate + 1, 400), (1000, 300)]
        {
            let inputs = bytes(&mut rng, count * input_len);
            let inputs = Vec::from_iter(inputs.chunks(input_len));
            // Domain 0 is a string of two zero bytes, which is not plain SHAKE.
            let mut calls: Vec<(Seed, u16)> = (0..count).map(|_| rng.random()).collect();
            calls.iter_mut().take(1).for_each(|call| call.1 = 0);
            let streams =
                calls.iter().flat_map(|(seed, domain)| their_cshake(strength, seed, *domain, len));
            let digests = inputs.iter().flat_map(|input| their_shake(strength, input, 32));
            let expected = (Vec::from_iter(digests), Vec::from_iter(streams));
            for kernels in all_kernels() {
                let mut out = vec![0; calls.len() * len];
                let calls = Vec::from_iter(calls.iter().map(|(seed, domain)| (seed, *domain)));
                cshake_each(kernels, strength, &calls, len, &mut out);
                let hashes = shake_each(kernels, strength, &inputs).concat();
                assert_eq!((hashes, out), expected, "{count} lanes on {}", kernels.name());
            }
        }
    }
}

#[test]
fn sponges_that_absorb_together_end_as_they_would_alone() {
    let mut rng = rng();
    for count in (0..=2 * MAX_LANES + 1).cycle().take(60) {
        let strengths = Vec::from_iter(
            (0..count).map(|_| [Shake256, Shake256, Shake128][rng.random_range(0..3)]),
        );
        let lens = Vec::from_iter((0..count).map(|_| rng.random_range(0..2000)));
        let inputs = Vec::from_iter(lens.into_iter().map(|len| bytes(&mut rng, len)));
        for kernels in all_kernels() {
            let mut sponges =
                Vec::from_iter(strengths.iter().map(|&one| Sponge::new(kernels, one)));
            let mut backlogs = Vec::from_iter(zip(&mut sponges, &inputs).map(|(sponge, input)| {
                let (head, rest) = input.split_at(rng.random_range(0..=input.len().min(300)));
                sponge.update(head);
                Backlog::new(sponge, rest)
            }));
            Backlog::absorb_together(&mut backlogs);
            if kernels.lanes() > 1 && strengths.iter().all(|&one| one == Shake256) {
                assert!(backlogs.iter().filter(|one| one.has_block()).count() <= 1);
            }
            backlogs.iter_mut().for_each(Backlog::finish);
            for (sponge, (&strength, input)) in zip(&mut sponges, zip(&strengths, &inputs)) {
                let mut out = [0; 32];
                sponge.finish(&mut out);
                assert_eq!(out[..], their_shake(strength, input, 32), "{}", kernels.name());
            }
        }
    }
}
