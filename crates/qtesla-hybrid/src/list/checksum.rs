//! The hashes that a list may use.

use std::fmt;

use sha2::digest::DynDigest;
use sha2::{Sha256, Sha384, Sha512};

/// A hash that is strong enough to stand for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "FIPS 180-4 names them")]
pub enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

/// A file's hash. It displays in hex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checksum {
    hash: Hash,
    bytes: Box<[u8]>,
}

/// Hashes a file that arrives in pieces, under one hash or several.
#[derive(Default)]
pub struct Checksummer(Vec<(Hash, Box<dyn DynDigest + Send + Sync>)>);

impl Hash {
    /// The length of its checksums.
    pub fn bits(self) -> usize {
        match self {
            Self::Sha256 => 256,
            Self::Sha384 => 384,
            Self::Sha512 => 512,
        }
    }

    pub(super) fn with_bits(bits: usize) -> Option<Self> {
        [Self::Sha256, Self::Sha384, Self::Sha512].into_iter().find(|hash| hash.bits() == bits)
    }
}

impl Checksum {
    /// Nothing unless `bytes` are as long as the checksums of one of the hashes.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        Some(Self { hash: Hash::with_bits(8 * bytes.len())?, bytes: bytes.into() })
    }

    /// The hash that gave it.
    pub fn hash(&self) -> Hash {
        self.hash
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(&self.bytes))
    }
}

impl Checksummer {
    /// An empty file.
    pub fn new(hashes: impl IntoIterator<Item = Hash>) -> Self {
        let start = |hash| -> (_, Box<dyn DynDigest + Send + Sync>) {
            match hash {
                Hash::Sha256 => (hash, Box::new(Sha256::default())),
                Hash::Sha384 => (hash, Box::new(Sha384::default())),
                Hash::Sha512 => (hash, Box::new(Sha512::default())),
            }
        };
        Self(hashes.into_iter().map(start).collect())
    }

    /// Appends to the file.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.iter_mut().for_each(|(_, hasher)| hasher.update(piece));
    }

    /// One checksum for each hash.
    pub fn finish(self) -> Vec<Checksum> {
        let checksum = |(hash, hasher): (_, Box<dyn DynDigest + Send + Sync>)| Checksum {
            hash,
            bytes: hasher.finalize(),
        };
        Vec::from_iter(self.0.into_iter().map(checksum))
    }
}
