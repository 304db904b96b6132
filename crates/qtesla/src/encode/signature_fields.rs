//! A detached signature, read where it lies: `pack(z) ‖ c′`, and in a `-s` set each row's hints.

use core::iter::{repeat_with, zip};

use super::around_seed;
use crate::backend::Field;
use crate::params::{HINT_BITS, ParameterSet, Seed};
use crate::ring::{Poly, Ring, Rounded};

pub struct SignatureFields<'a> {
    packed_z: &'a [u8],
    pub c_hash: &'a Seed,
    packed_hints: &'a [u8],
}

impl<'a> SignatureFields<'a> {
    pub fn parse(set: &ParameterSet, bytes: &'a [u8]) -> Option<Self> {
        (bytes.len() == set.signature_bytes()).then(|| {
            let (packed_z, c_hash, packed_hints) =
                around_seed(bytes, set.packed_bytes(set.z_bits()));
            Self { packed_z, c_hash, packed_hints }
        })
    }

    /// Whether `‖z‖ ≤ B − S`, which is the first test of line 6.
    #[must_use]
    pub fn read_z(&self, ring: Ring<'_>, z: &mut Poly) -> bool {
        ring.kernels.unpack(self.packed_z, Field::signed(ring.set.z_bits()), &mut z.0);
        ring.is_within(z, ring.set.z_bound())
    }

    /// One item for each row, even in a set without hints.
    pub fn hints(&self, set: &ParameterSet) -> impl Iterator<Item = PackedHints<&'a [u8]>> {
        let len = set.packed_bytes(HINT_BITS);
        let mut rest = self.packed_hints;
        repeat_with(move || PackedHints(rest.split_off(..len).unwrap_or_default()))
    }
}

/// For each coefficient of one row, the signer's rounded value less the verifier's.
pub struct PackedHints<B>(pub(super) B);

impl PackedHints<&mut [u8]> {
    pub fn write(self, ring: Ring<'_>, exact: &Rounded, seen: &Rounded, hints: &mut Poly) {
        for (hint, (&exact, &seen)) in zip(&mut hints.0, zip(&exact.0, &seen.0)) {
            *hint = exact.wrapping_sub(seen).into();
        }
        ring.kernels.pack(&hints.0, HINT_BITS, self.0);
    }
}

impl PackedHints<&[u8]> {
    pub fn correct(self, ring: Ring<'_>, hints: &mut Poly, seen: &mut Rounded) {
        ring.kernels.unpack(self.0, Field::signed(HINT_BITS), &mut hints.0);
        for (high, &hint) in zip(&mut seen.0, &hints.0) {
            *high = high.wrapping_add(hint as u8);
        }
    }
}
