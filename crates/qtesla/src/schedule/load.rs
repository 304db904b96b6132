//! Loading keys. GenA and `G(t)` are both long and serial, so they run side by side.

use alloc::vec::Vec;

use super::{Plan, keygen};
use crate::encode::PublicKeyFields;
use crate::error::Result;
use crate::ring::Ring;
use crate::sample::{self, GenA};
use crate::scheme::{self, KeyDigest, KeyPair, PublicKey};

pub fn public_key(ring: Ring<'_>, bytes: &[u8], plan: Plan<'_>) -> Result<PublicKey> {
    let PublicKeyFields { packed_t, seed_a } = PublicKeyFields::parse(ring.set, bytes)?;
    let mut digest = KeyDigest::new(ring);
    if plan.threads > 1 && ring.set.g_bytes() > 0 {
        let mut g = Vec::new();
        let without_g = || PublicKey::load(ring, bytes, sample::expand_a(ring, seed_a), Vec::new());
        let mut key = plan.pool.join(without_g, || g = digest.finish(packed_t))?;
        key.g = g;
        return Ok(key);
    }
    let (mut a, mut source) = (ring.blank_factors(), GenA::new(ring, seed_a));
    digest.beside(packed_t, |backlog| {
        a.iter_mut().for_each(|a_i| source.next_row(a_i, Some(backlog)))
    });
    drop(source);
    PublicKey::load(ring, bytes, a, digest.finish(packed_t))
}

pub fn secret_key(ring: Ring<'_>, bytes: &[u8]) -> Result<KeyPair> {
    scheme::keygen::restore(ring, bytes, |secrets, seeds| keygen::complete(ring, secrets, seeds))
}
