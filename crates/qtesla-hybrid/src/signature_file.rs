//! Detached signatures, and what their files are called.

use std::ffi::OsString;
use std::fmt;

use qtesla::keyfile::Fingerprint;

use crate::algorithm::Algorithm;
use crate::key::Key;
use crate::signature_text;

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
    /// The signature itself, in binary.
    pub bytes: Vec<u8>,
}

impl Key {
    /// The short form of the key's fingerprint.
    pub fn id(&self) -> KeyId {
        KeyId::of(self.fingerprint())
    }

    /// For a hybrid, those of its halves. For any other key, its own.
    pub(crate) fn half_ids(&self) -> impl Iterator<Item = KeyId> {
        self.lone_fingerprints().into_iter().map(KeyId::of)
    }
}

impl KeyId {
    fn of(fingerprint: Fingerprint) -> Self {
        let first = fingerprint.as_bytes().first_chunk().copied();
        Self(u64::from_be_bytes(first.expect("a fingerprint has 32 bytes")))
    }
}

impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl SignatureFile {
    /// Takes a file's `contents`, which may be in binary, Base64 or hex.
    pub fn new(name: OsString, key: Option<KeyId>, contents: Vec<u8>) -> Self {
        Self { name, key, bytes: Self::decode(contents) }
    }

    /// The signature that a file's `contents` spell in Base64 or hex, or else those contents.
    pub fn decode(contents: Vec<u8>) -> Vec<u8> {
        signature_text::decode(&contents).unwrap_or(contents)
    }

    /// How much of a file is worth reading, where `keys` or any named set may have made it.
    pub fn most_bytes<'a>(keys: impl IntoIterator<Item = &'a Key>) -> usize {
        /// Hex in UTF-16, with line ends.
        const GROWTH: usize = 5;
        let algorithms = keys.into_iter().map(Key::algorithm).chain(Algorithm::all());
        GROWTH * algorithms.map(|one| *one.signature_bytes().end()).fold(0, usize::max)
    }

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

    /// The name that a file had before it was moved aside as `NAME.old-N`, or any other name as it is.
    pub fn without_old_ending(name: &[u8]) -> &[u8] {
        let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        name[..name.len() - digits].strip_suffix(b".old-").filter(|_| digits > 0).unwrap_or(name)
    }

    /// Whether a file's `contents` could be a signature by one of `keys` or a named set, or what is
    /// left of one. Text must spell a whole signature.
    pub fn could_be(contents: &[u8], keys: &[&Key]) -> bool {
        let mut algorithms = keys.iter().map(|key| key.algorithm()).chain(Algorithm::all());
        match signature_text::decode(contents) {
            Some(bytes) => algorithms.any(|one| one.resembles_signature(&bytes)),
            None if signature_text::describe(contents).is_some() => false,
            None => algorithms.any(|one| contents.len() <= *one.signature_bytes().end()),
        }
    }
}
