//! The hybrids of ECDSA and qTESLA that Open Quantum Safe's fork of OpenSSL 1.1.1 defined.
//!
//! Both halves sign the same message, independently. Each value is the ECDSA half's length in four
//! big-endian bytes, that half, and then the qTESLA half. docs/formats.md has the details.

mod pair;

use std::fmt;
use std::ops::RangeInclusive;

use qtesla::ParameterSet;
use qtesla::pkcs8::der::asn1::AnyRef;
use qtesla::pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};

use crate::standard::{Scheme, ecdsa};
pub use pair::Pair;

const LENGTH_BYTES: usize = 4;

pub struct Hybrid {
    pub name: &'static str,
    pub oid: ObjectIdentifier,
    pub curve: &'static Scheme,
    /// Of an uncompressed point, the only form that the fork wrote.
    point_bytes: usize,
    /// The final revision, even where this hybrid has the earlier one.
    final_set: ParameterSet,
    is_round2: bool,
}

pub static P256: Hybrid = Hybrid {
    name: "p256_qteslapi",
    oid: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.311.89.2.2.11"),
    curve: &ecdsa::P256,
    point_bytes: 65,
    final_set: ParameterSet::P_I,
    is_round2: false,
};

pub static P384: Hybrid = Hybrid {
    name: "p384_qteslapiii",
    oid: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.311.89.2.2.21"),
    curve: &ecdsa::P384,
    point_bytes: 97,
    final_set: ParameterSet::P_III,
    is_round2: false,
};

/// The last two are those of the fork's release of 2019-10.
pub static HYBRIDS: [&Hybrid; 4] = [
    &P256,
    &P384,
    &P256.of_round2("p256_qteslapi-r2", "1.3.6.1.4.1.311.89.2.2.2"),
    &P384.of_round2("p384_qteslapiii-r2", "1.3.6.1.4.1.311.89.2.2.5"),
];

impl Hybrid {
    const fn of_round2(&self, name: &'static str, oid: &str) -> Self {
        Self { name, oid: ObjectIdentifier::new_unwrap(oid), is_round2: true, ..*self }
    }

    pub fn of(algorithm: &AlgorithmIdentifierRef<'_>) -> Option<&'static Self> {
        // JDK 17 adds a NULL when it re-encodes a key that it does not know.
        let is_plain = algorithm.parameters.is_none_or(|parameters| parameters == AnyRef::NULL);
        HYBRIDS.into_iter().find(|hybrid| is_plain && hybrid.oid == algorithm.oid)
    }

    pub fn set(&self) -> ParameterSet {
        self.final_set.round2().filter(|_| self.is_round2).unwrap_or(self.final_set)
    }

    /// The same two halves, with qTESLA's other revision.
    pub fn twin(&self) -> &'static Self {
        let is_twin = |other: &&Self| other.curve == self.curve && **other != *self;
        HYBRIDS.into_iter().find(is_twin).expect("each has both revisions")
    }

    /// Development builds of the fork had round 2 under the final identifiers too.
    pub fn round2(&self) -> Option<&'static Self> {
        (!self.is_round2).then(|| self.twin())
    }

    pub fn status_reason(&self) -> &'static str {
        match self.is_round2 {
            false => {
                "ECDSA and qTESLA, as Open Quantum Safe joined them; either half of a signature can \
                 be cut out, so never trust one half's key alone"
            }
            true => {
                "Open Quantum Safe's hybrid of ECDSA and qTESLA's round-2 revision, which does not \
                 bind a signature to its key; never trust one half's key alone"
            }
        }
    }

    pub fn public_key_bytes(&self) -> usize {
        LENGTH_BYTES + self.point_bytes + self.set().public_key_bytes()
    }

    pub fn signature_bytes(&self) -> RangeInclusive<usize> {
        let rest = LENGTH_BYTES + self.set().signature_bytes();
        self.curve.signature_bytes.start() + rest..=self.curve.signature_bytes.end() + rest
    }

    /// The ECDSA signature and the qTESLA one, if nothing is missing and nothing follows.
    pub fn split_signature<'a>(&self, signature: &'a [u8]) -> Option<[&'a [u8]; 2]> {
        split(signature).filter(|[_, rest]| rest.len() == self.set().signature_bytes())
    }

    fn identifier(&self) -> AlgorithmIdentifierRef<'_> {
        AlgorithmIdentifierRef { oid: self.oid, parameters: None }
    }
}

impl PartialEq for Hybrid {
    fn eq(&self, other: &Self) -> bool {
        self.oid == other.oid
    }
}

impl Eq for Hybrid {}

impl fmt::Debug for Hybrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// `concat` allocates once, so it leaves no stray copy of a secret.
pub fn join(ecdsa: &[u8], rest: &[&[u8]]) -> Vec<u8> {
    let length = u32::try_from(ecdsa.len()).expect("it is short").to_be_bytes();
    [&[&length[..], ecdsa], rest].concat().concat()
}

fn split(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    let (length, rest) = bytes.split_first_chunk::<LENGTH_BYTES>()?;
    rest.split_at_checked(u32::from_be_bytes(*length).try_into().ok()?).map(Into::into)
}
