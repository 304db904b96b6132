//! Detached signatures, and what their files are called.

use std::ffi::OsString;
use std::fmt;

use crate::algorithm::is_text;
use crate::key::Key;

/// The first 16 hex digits of a key's fingerprint, which name its signatures' files.
///
/// It is a label, and too short to authenticate a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId(u64);

/// Bytes that may be a signature of a message.
#[derive(Clone, Debug)]
pub struct SignatureFile {
    /// What a [`Verdict`](crate::Verdict) calls it.
    pub name: OsString,
    /// The key that its name is for. It is then tried under no other.
    pub key: Option<KeyId>,
    /// Its contents. One byte more than the longest signature is enough.
    pub bytes: Vec<u8>,
}

impl Key {
    /// The short form of the key's fingerprint.
    pub fn id(&self) -> KeyId {
        let first = self.fingerprint().as_bytes().first_chunk().copied();
        KeyId(u64::from_be_bytes(first.expect("a fingerprint has 32 bytes")))
    }
}

impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl SignatureFile {
    /// What follows a file's name in its signature's: `.sig`, or `.<key>.sig`.
    pub fn ending(key: Option<KeyId>) -> String {
        key.map_or(".sig".into(), |key| format!(".{key}.sig"))
    }

    /// Each file that a signature called `name` may be of, with the key that the name is then for.
    /// There can be two, since a file's own name may end as a key's does.
    pub fn subjects(name: &[u8]) -> impl Iterator<Item = (&[u8], Option<KeyId>)> {
        let plain = name.strip_suffix(b".sig");
        let keyed = plain.and_then(|plain| {
            let (subject, [b'.', digits @ ..]) = plain.split_last_chunk::<17>()? else {
                return None;
            };
            let mut id = [0; 8];
            hex::decode_to_slice(digits, &mut id).ok()?;
            let is_ours = !digits.iter().any(u8::is_ascii_uppercase);
            is_ours.then_some((subject, Some(KeyId(u64::from_be_bytes(id)))))
        });
        plain.map(|subject| (subject, None)).into_iter().chain(keyed)
    }

    /// Whether `bytes` could be a signature, or what is left of one. No signature is text.
    pub fn could_be(bytes: &[u8]) -> bool {
        bytes.is_empty() || !is_text(bytes)
    }
}
