//! Algorithm 6: key generation. A stored secret key is checked by the same steps.
//!
//! The paper draws `s` first. The vectors draw `e_1, …, e_k` first, and we follow the vectors.

use alloc::vec::Vec;
use core::iter::{repeat_n, zip};

use constant_time_eq::constant_time_eq;

use super::{KeyDigest, KeyPair, PublicKey, SecretKey};
use crate::buffer::{Buffer, Secret};
use crate::ct::{Public, declassify};
use crate::encode::{KeyWriter, SecretKeyFields, Secrets};
use crate::error::{Error, Result};
use crate::params::Seed;
use crate::params::cdt::Cdt;
use crate::ring::{Factor, Factors, Poly, Ring, SecretRows, SmallFactor, Transform};
use crate::sample::{self, MAX_NONCE, Seeds, gauss};

pub fn generate(ring: Ring<'_>, cdt: &Cdt, pre_seed: &Seed) -> Result<KeyPair> {
    let seeds = Seeds::expand(ring, pre_seed); // Line 3.
    let a = sample::expand_a(ring, &seeds.a()); // Line 4.

    let mut secrets = Secrets::new(ring.set);
    let mut stream = Buffer::secret(gauss::stream_bytes(ring.set));
    let mut counters = 1..=MAX_NONCE; // Lines 1, 7 and 12.
    for ((seed, limit), poly) in zip(seeds_and_limits(ring, &seeds), secrets.in_drawing_order()) {
        loop {
            let counter = counters.next().ok_or(Error::DrawsExhausted)?;
            gauss::sample(ring, cdt, seed, counter, &mut stream, poly); // Lines 6 and 11.
            if meets_bound(ring, poly, limit) {
                break; // Lines 8 and 13.
            }
        }
    }
    Ok(complete(ring, a, &secrets, [&seeds.a(), seeds.y()]))
}

/// The seed and the bound of each of `e_1, …, e_k` and `s`.
pub fn seeds_and_limits<'a>(
    ring: Ring<'_>,
    seeds: &'a Seeds,
) -> impl Iterator<Item = (&'a Seed, u32)> + use<'a> {
    let bounds = ring.set.bounds;
    zip(seeds.gaussian(), repeat_n(bounds.l_e, ring.set.k).chain([bounds.l_s]))
}

/// checkS and checkE (Algorithms 4 and 5), with `true` for a polynomial that may be used.
#[must_use]
pub fn meets_bound(ring: Ring<'_>, poly: &Poly, limit: u32) -> bool {
    declassify(ring.top_sum(poly) <= limit, Public::KeyBoundVerdict)
}

/// Lines 14 to 17: `t_i = a_i·s + e_i`, and the two keys.
pub fn complete(ring: Ring<'_>, a: Factors, secrets: &Secrets, seeds: [&Seed; 2]) -> KeyPair {
    let (mut keys, mut t) = (Completion::new(ring, secrets, seeds), ring.blank_factors());
    for ((a_i, e_i), t_i) in zip(zip(a.iter(), secrets.e()), t.iter_mut()) {
        keys.add_row(a_i, e_i, t_i);
    }
    let g = KeyDigest::new(ring).finish(keys.packed_t());
    keys.finish([a, t], g)
}

/// The steps of [`complete`].
pub struct Completion<'a> {
    ring: Ring<'a>,
    secrets: &'a Secrets,
    seeds: [&'a Seed; 2],
    s_hat: SecretRows<Transform>,
    /// `a_i·s` is secret, and so are the low bits of `t_i` in a `-s` set.
    sum: SecretRows<Poly>,
    writer: KeyWriter<'a>,
}

impl<'a> Completion<'a> {
    /// `seeds` are those of `a` and `y`.
    pub fn new(ring: Ring<'a>, secrets: &'a Secrets, seeds: [&'a Seed; 2]) -> Self {
        let mut s_hat = SecretRows::secret(1, ring.set.n());
        ring.transform(secrets.s(), s_hat.only());
        let sum = SecretRows::secret(1, ring.set.n());
        Self { ring, secrets, seeds, s_hat, sum, writer: KeyWriter::new(ring, secrets, seeds) }
    }

    /// Line 14.
    pub fn add_row(&mut self, a_i: &Factor, e_i: &Poly, t_i: &mut Factor) {
        let (ring, sum) = (self.ring, self.sum.only());
        ring.product_plus((a_i, self.s_hat.only()), e_i, sum);
        self.writer.add_row(sum);
        ring.factor(sum, t_i);
    }

    pub fn packed_t(&self) -> &[u8] {
        self.writer.packed_t()
    }

    /// Lines 16 and 17.
    pub fn finish(self, a_and_t: [Factors; 2], g: Vec<u8>) -> KeyPair {
        let Self { ring, secrets, seeds: [seed_a, seed_y], writer, .. } = self;
        let (public_bytes, bytes) = writer.finish(seed_a, &g);
        let secret = SecretKey {
            bytes,
            s: small_factor(ring, secrets.s()),
            e: Vec::from_iter(secrets.e().map(|e_i| small_factor(ring, e_i))),
            seed_y: Secret::new(Buffer::copy_of(seed_y)),
        };
        (PublicKey::new(ring, public_bytes, a_and_t, g), secret)
    }
}

/// Where secrets are stored in 8 bits, only a made-up key can hold the one value that is too large.
fn small_factor(ring: Ring<'_>, poly: &Poly) -> SmallFactor {
    let fits_bytes = ring.set.secret_bits <= 8
        && declassify(ring.is_within(poly, SmallFactor::BYTE_LIMIT), Public::KeyValidity);
    SmallFactor::new(ring, poly, fits_bytes)
}

/// Accepts a raw secret key only if its `s`, `e` and seeds pass the checks above, and `complete`
/// makes the very same bytes of them. Signing with a wrong `g` and repeated randomness would
/// reveal `s`.
pub fn restore(
    ring: Ring<'_>,
    bytes: &[u8],
    complete: impl FnOnce(&Secrets, [&Seed; 2]) -> KeyPair,
) -> Result<KeyPair> {
    let fields = SecretKeyFields::parse(ring.set, bytes)?;
    let secrets = fields.secrets(ring);
    let in_bounds = meets_bound(ring, secrets.s(), ring.set.bounds.l_s)
        && secrets.e().all(|e_i| meets_bound(ring, e_i, ring.set.bounds.l_e));
    if !in_bounds {
        return Err(Error::SecretKeyOutOfBounds);
    }

    let seed_a = declassify(*fields.seed_a, Public::VerifyingKey);
    let (public, secret) = complete(&secrets, [&seed_a, fields.seed_y]);
    if !declassify(constant_time_eq(&secret.bytes, bytes), Public::KeyValidity) {
        return Err(Error::SecretKeyInconsistent);
    }
    Ok((public, secret))
}
