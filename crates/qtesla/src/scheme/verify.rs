//! Algorithm 8: verification. Line 2, GenA, was done when the key was loaded.
//!
//! Everything here is public, so nothing needs to take constant time.

use core::iter::zip;

use super::memory::{Response, RowMemory, VerifyMemory};
use super::{PublicKey, PublicRow};
use crate::encode::{ChallengeHasher, PackedHints, SignatureFields};
use crate::ring::{Challenge, Poly, Ring, Rounded};
use crate::sample;
use crate::scratch::Scratch;

/// That `signature` signs the message whose `G(m)` is `digest`.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub digest: &'a [u8],
    pub signature: &'a [u8],
}

#[must_use]
pub fn verify(key: &PublicKey, claim: Claim<'_>, scratch: &mut Scratch) -> bool {
    let ring = key.ring();
    let VerifyMemory { response, row: memory, rounded } =
        &mut VerifyMemory::alone(ring.set, scratch);

    let Some(signature) = open(ring, claim.signature, memory.w, response) else {
        return false;
    };
    let mut hasher = ChallengeHasher::new(ring);
    for (row, hints) in zip(key.rows(), signature.hints(ring.set)) {
        recover_row(ring, row, hints, response, memory, rounded); // Lines 3 to 5.
        hasher.update(rounded);
    }
    hasher.finish(claim.digest, &key.g) == *signature.c_hash // Line 6.
}

/// Line 1, `c = Enc(c′)`, and then [`read_response`]. It gives nothing for a wrong length.
///
/// Out of line, so that `c` is off the stack when the rows begin.
#[must_use]
#[inline(never)]
pub fn open<'a>(
    ring: Ring<'_>,
    signature: &'a [u8],
    spare: &mut Poly,
    response: &mut Response<'_>,
) -> Option<SignatureFields<'a>> {
    let signature = SignatureFields::parse(ring.set, signature)?;
    let c = sample::challenge(ring, signature.c_hash);
    read_response(ring, &signature, &c, spare, response).then_some(signature)
}

/// Decodes a signature into `response`, unless `z` is outside `[−(B − S), B − S]`, which is the
/// first test of line 6.
#[must_use]
pub fn read_response(
    ring: Ring<'_>,
    signature: &SignatureFields<'_>,
    c: &Challenge,
    spare: &mut Poly,
    response: &mut Response<'_>,
) -> bool {
    signature.read_z(ring, spare);
    let is_short = ring.is_within(spare, ring.set.z_bound());
    if is_short {
        transform_response(ring, spare, c, response);
    }
    is_short
}

/// The transforms of `z` and `−c`, which every row uses. It overwrites `z`.
pub fn transform_response(
    ring: Ring<'_>,
    z: &mut Poly,
    c: &Challenge,
    response: &mut Response<'_>,
) {
    ring.transform(z, response.z_hat);
    let minus_c = z;
    c.write_negated(minus_c);
    ring.transform(minus_c, response.minus_c_hat);
}

/// The `[v_i]_M` that the signer hashed, if the signature is valid.
pub fn recover_row(
    ring: Ring<'_>,
    row: PublicRow<'_>,
    hints: PackedHints<&[u8]>,
    response: &Response<'_>,
    memory: &mut RowMemory<'_>,
    out: &mut Rounded,
) {
    round_row(ring, row, response, memory, out);
    if let Some(unpacked) = &mut memory.hints {
        hints.correct(ring, unpacked, out);
    }
}

/// Line 4, `w_i = a_i·z − t_i·c`, rounded.
pub fn round_row(
    ring: Ring<'_>,
    row: PublicRow<'_>,
    response: &Response<'_>,
    memory: &mut RowMemory<'_>,
    out: &mut Rounded,
) {
    let terms = [(row.a, &*response.z_hat), (row.t, &*response.minus_c_hat)];
    ring.sum_of_products(terms, memory.w, out);
}
