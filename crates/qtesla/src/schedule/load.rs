//! Loading keys. GenA and `G(t)` are both long and serial, so they run side by side.

use alloc::vec::Vec;

use super::key_digest::KeyDigest;
use super::sign::Filter;
use super::{Plan, gen_a, keygen};
use crate::encode::PublicKeyFields;
use crate::error::Result;
use crate::ring::Ring;
use crate::scheme::{self, KeyPair, PublicKey, key_digest};

pub fn public_key(ring: Ring<'_>, bytes: &[u8], plan: Plan<'_>) -> Result<PublicKey> {
    let PublicKeyFields { packed_t, seed_a } = PublicKeyFields::parse(ring.set, bytes)?;
    if plan.threads > 1 && ring.set.g_bytes() > 0 {
        let mut g = Vec::new();
        let without_g =
            || PublicKey::load(ring, bytes, gen_a::expand(ring, seed_a, None), Vec::new());
        let mut key = plan.pool.join(without_g, || g = key_digest(ring, packed_t))?;
        key.g = g;
        return Ok(key);
    }
    let mut digest = KeyDigest::new(ring);
    let a = digest.beside(packed_t, |backlog| gen_a::expand(ring, seed_a, Some(backlog)));
    PublicKey::load(ring, bytes, a, digest.finish(packed_t))
}

pub fn secret_key(ring: Ring<'_>, bytes: &[u8]) -> Result<(KeyPair, Filter)> {
    let complete = |secrets: &_, seeds: [&_; 2]| keygen::complete(ring, None, secrets, seeds);
    let (pair, secrets) = scheme::keygen::restore(ring, bytes, complete)?;
    Ok((pair, Filter::for_key(ring, &secrets)))
}
