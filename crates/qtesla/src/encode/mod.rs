//! The specification's byte layouts, cut into named fields.

mod commitment;
#[cfg(not(qtesla_no_alloc))]
mod keys;
mod public_key;
#[cfg(not(qtesla_no_alloc))]
mod signature;
mod signature_fields;

pub use commitment::{ChallengeHasher, Commitment};
#[cfg(not(qtesla_no_alloc))]
pub use keys::{KeyWriter, SecretKeyFields, Secrets};
pub use public_key::{KeyFault, PackedRow, PublicKeyFields, refuse_blank};
#[cfg(not(qtesla_no_alloc))]
pub use signature::Signature;
pub use signature_fields::{PackedHints, SignatureFields};

use crate::params::Seed;
use crate::ring::Ring;

/// What lies before the seed at `start`, the seed, and what lies after it.
fn around_seed(bytes: &[u8], start: usize) -> (&[u8], &Seed, &[u8]) {
    let (before, rest) = bytes.split_at(start);
    let (seed, after) = rest.split_first_chunk().expect("the length was checked");
    (before, seed, after)
}

/// Fills a byte string from the front.
struct Writer<'a> {
    ring: Ring<'a>,
    rest: &'a mut [u8],
}

impl<'a> Writer<'a> {
    fn values(&mut self, values: &[i32], width: u32) {
        let out = self.take(values.len() / 8 * width as usize);
        self.ring.kernels.pack(values, width, out);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.take(bytes.len()).copy_from_slice(bytes);
    }

    fn take(&mut self, len: usize) -> &'a mut [u8] {
        self.rest.split_off_mut(..len).expect("the output has the set's length")
    }
}
