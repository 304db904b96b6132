//! The schemes, and the facts about each.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use qtesla::{Config, ParameterSet, Status};

use crate::error::{Error, Result};
use crate::oqs::{self, Hybrid};
use crate::standard::{self, Scheme, ecdsa, ed25519, ml_dsa};

/// A qTESLA parameter set, a standard scheme, or one of Open Quantum Safe's hybrids of the two.
/// Names parse in any case, with `-` or `_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Algorithm(pub(crate) Family);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Qtesla(ParameterSet),
    Standard(&'static Scheme),
    Oqs(&'static Hybrid),
}

impl Algorithm {
    /// FIPS 204, category 2.
    pub const ML_DSA_44: Self = Self(Family::Standard(&ml_dsa::ML_DSA_44));
    /// FIPS 204, category 3.
    pub const ML_DSA_65: Self = Self(Family::Standard(&ml_dsa::ML_DSA_65));
    /// FIPS 204, category 5.
    pub const ML_DSA_87: Self = Self(Family::Standard(&ml_dsa::ML_DSA_87));
    /// With SHA-256 and DER signatures.
    pub const ECDSA_P256: Self = Self(Family::Standard(&ecdsa::P256));
    /// With SHA-384 and DER signatures.
    pub const ECDSA_P384: Self = Self(Family::Standard(&ecdsa::P384));
    /// RFC 8032, for messages of up to 1 GiB.
    pub const ED25519: Self = Self(Family::Standard(&ed25519::ED25519));
    /// Open Quantum Safe's hybrid of ECDSA-P-256 and qTESLA-p-I.
    pub const P256_QTESLA_P_I: Self = Self(Family::Oqs(&oqs::P256));
    /// Open Quantum Safe's hybrid of ECDSA-P-384 and qTESLA-p-III.
    pub const P384_QTESLA_P_III: Self = Self(Family::Oqs(&oqs::P384));

    /// Every named qTESLA set, and then the other schemes.
    pub fn all() -> impl Iterator<Item = Self> {
        ParameterSet::all().iter().copied().map(Self::from).chain(Self::others())
    }

    /// ML-DSA, ECDSA and Ed25519.
    pub fn standards() -> impl Iterator<Item = Self> {
        standard::SCHEMES.into_iter().map(|scheme| Self(Family::Standard(scheme)))
    }

    /// Open Quantum Safe's two hybrids, and then the same two with qTESLA's round-2 revision.
    pub fn oqs_hybrids() -> impl Iterator<Item = Self> {
        oqs::HYBRIDS.into_iter().map(|hybrid| Self(Family::Oqs(hybrid)))
    }

    fn others() -> impl Iterator<Item = Self> {
        Self::standards().chain(Self::oqs_hybrids())
    }

    /// Such as `ML-DSA-65` or `qTESLA-p-III`. Every custom set is `custom`.
    pub fn name(&self) -> &'static str {
        match self.0 {
            Family::Qtesla(set) => set.name(),
            Family::Standard(scheme) => scheme.name,
            Family::Oqs(hybrid) => hybrid.name,
        }
    }

    /// The set, if this is qTESLA.
    pub fn parameter_set(&self) -> Option<ParameterSet> {
        if let Family::Qtesla(set) = self.0 { Some(set) } else { None }
    }

    /// The set, if this is qTESLA or a hybrid that has it as a half.
    pub fn qtesla_half(&self) -> Option<ParameterSet> {
        if let Family::Oqs(hybrid) = self.0 { Some(hybrid.set()) } else { self.parameter_set() }
    }

    /// The dotted identifier that key files carry. A custom set has none, and ECDSA's curves share one.
    pub fn oid(&self) -> Option<String> {
        match self.0 {
            Family::Qtesla(set) => set.oid().map(String::from),
            Family::Standard(scheme) => Some(scheme.algorithm.to_string()),
            Family::Oqs(hybrid) => Some(hybrid.oid.to_string()),
        }
    }

    /// The round-2 algorithm that a public key under this one's identifier may belong to instead.
    pub fn round2(&self) -> Option<Self> {
        match self.0 {
            Family::Oqs(hybrid) => hybrid.round2().map(|older| Self(Family::Oqs(older))),
            _ => self.parameter_set()?.round2().map(Self::from),
        }
    }

    /// The length of a raw public key, unless this is a standard scheme.
    pub fn public_key_bytes(&self) -> Option<usize> {
        match self.0 {
            Family::Oqs(hybrid) => Some(hybrid.public_key_bytes()),
            _ => self.parameter_set().map(|set| set.public_key_bytes()),
        }
    }

    /// How far a qTESLA set, or a hybrid's, can be trusted. A standard scheme has no such rating.
    pub fn status(&self) -> Option<Status> {
        self.qtesla_half().map(|set| set.status())
    }

    /// Why a set has its status, or where a standard scheme is specified.
    pub fn status_reason(&self) -> &'static str {
        match self.0 {
            Family::Qtesla(set) => set.status_reason(),
            Family::Standard(scheme) => scheme.status_reason,
            Family::Oqs(hybrid) => hybrid.status_reason(),
        }
    }

    /// Fails if making keys, signing and verifying need an opt-in that `config` lacks.
    pub fn check_permitted(&self, config: &Config) -> Result<()> {
        Ok(self.parameter_set().map_or(Ok(()), |set| config.permits(&set))?)
    }

    /// Fails for a broken set, whatever the opt-in. Anyone can make its signatures, so a new key
    /// must not sign on their word.
    pub fn check_migratable(&self) -> Result<()> {
        if self.status() == Some(Status::Broken) {
            return Err(Error::Forgeable { scheme: self.name(), reason: self.status_reason() });
        }
        Ok(())
    }

    /// The lengths that a signature can have.
    pub fn signature_bytes(&self) -> RangeInclusive<usize> {
        match self.0 {
            Family::Qtesla(set) => set.signature_bytes()..=set.signature_bytes(),
            Family::Standard(scheme) => scheme.signature_bytes.clone(),
            Family::Oqs(hybrid) => hybrid.signature_bytes(),
        }
    }

    /// Whether `bytes` have a signature's length, and for ECDSA its DER form. This verifies nothing.
    pub fn resembles_signature(&self, bytes: &[u8]) -> bool {
        let is_framed = match self.0 {
            Family::Standard(scheme) if scheme.curve.is_some() => ecdsa::is_signature(bytes),
            Family::Oqs(hybrid) => {
                hybrid.split_signature(bytes).is_some_and(|[half, _]| ecdsa::is_signature(half))
            }
            _ => true,
        };
        is_framed && self.signature_bytes().contains(&bytes.len())
    }

    /// The named sets and schemes that could have made `bytes`, by their length and form alone.
    pub fn makers(bytes: &[u8]) -> Vec<Self> {
        Self::all().filter(|algorithm| algorithm.fits(bytes)).collect()
    }

    /// As [`Self::resembles_signature`], but it leaves out text, and P-256's signatures for P-384.
    pub fn fits(&self, bytes: &[u8]) -> bool {
        // A P-384 key makes two integers that short once in 2^256 signatures.
        let is_of_smaller_curve =
            || *self == Self::ECDSA_P384 && Self::ECDSA_P256.resembles_signature(bytes);
        self.resembles_signature(bytes) && !is_of_smaller_curve() && !is_text(bytes)
    }
}

impl From<ParameterSet> for Algorithm {
    fn from(set: ParameterSet) -> Self {
        Self(Family::Qtesla(set))
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let dashed = |name: &str| name.replace('_', "-").to_ascii_lowercase();
        match Self::others().find(|scheme| dashed(scheme.name()) == dashed(name)) {
            Some(scheme) => Ok(scheme),
            None => Ok(name.parse::<ParameterSet>()?.into()),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Family::Qtesla(set) => set.fmt(f),
            _ => f.pad(self.name()),
        }
    }
}

/// Stricter than the test for raw keys, since a signature can be as short as 64 bytes.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_printable = |letter: char| !letter.is_control() || letter.is_whitespace();
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_printable))
}
