//! Verifying with a raw key, which is loaded and forgotten a row at a time.

use alloc::vec::Vec;
use core::iter::zip;

use super::Plan;
use super::gen_a::RowsOfA;
use super::key_digest::KeyDigest;
use crate::encode::{ChallengeHasher, PublicKeyFields};
use crate::error::Result;
use crate::params::Seed;
use crate::ring::Ring;
use crate::scheme::PublicRow;
use crate::scheme::memory::{VerifyMemory, polys};
use crate::scheme::verify::{self, Claim};
use crate::scratch::Scratch;
use crate::xof::Backlog;

/// A malformed key is an error, whatever the signature.
pub fn verify(ring: Ring<'_>, key: &[u8], claim: Claim<'_>, plan: Plan<'_>) -> Result<bool> {
    let key = &PublicKeyFields::parse(ring.set, key)?;
    let hasher = &mut ChallengeHasher::new(ring);
    let mut hash_rows =
        |g: Option<&mut Backlog<'_>>| hash_rows(ring, key, claim.signature, hasher, g);
    let (mut digest, mut g) = (KeyDigest::new(ring), Vec::new());
    let c_hash = if plan.threads > 1 && ring.set.g_bytes() > 0 {
        plan.pool.join(|| hash_rows(None), || g = digest.finish(key.packed_t))?
    } else {
        let c_hash = digest.beside(key.packed_t, |backlog| hash_rows(Some(backlog)))?;
        g = digest.finish(key.packed_t);
        c_hash
    };
    Ok(c_hash.is_some_and(|c_hash| hasher.finish(claim.digest, &g) == *c_hash))
}

/// Gives `hasher` each `[w_i]_M` and returns `c′`, unless the signature cannot be opened.
/// Meanwhile `g` absorbs what it can in a spare lane.
fn hash_rows<'a>(
    ring: Ring<'_>,
    key: &PublicKeyFields<'_>,
    signature: &'a [u8],
    hasher: &mut ChallengeHasher,
    mut g: Option<&mut Backlog<'_>>,
) -> Result<Option<&'a Seed>> {
    let set = ring.set;
    let mut scratch = Scratch::default();
    let arena = &mut scratch.lend(set.n(), VerifyMemory::bytes(set) + polys(set, 2));
    let VerifyMemory { response, row: memory, rounded } = &mut VerifyMemory::new(set, arena);
    let (a_i, t_i) = (arena.row(), arena.row());

    let Some((signature, response)) = verify::open(ring, signature, response) else {
        return key.rows(set).try_for_each(|packed| packed.read(ring, t_i)).map(|()| None);
    };
    let mut rows_of_a = RowsOfA::new(ring, key.seed_a);
    for (packed, hints) in zip(key.rows(set), signature.hints(set)) {
        packed.read(ring, t_i)?;
        rows_of_a.next(a_i, g.as_deref_mut());
        let row = PublicRow { a: a_i, t: ring.into_factor(t_i) };
        verify::recover_row(ring, row, hints, response, memory, rounded);
        match &mut g {
            Some(g) => hasher.update_beside(rounded, g),
            None => hasher.update(rounded),
        }
    }
    Ok(Some(signature.c_hash))
}
