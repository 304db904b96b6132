//! Every failure that the core does not already word. No message holds secret bytes.

/// The result of this crate's fallible calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The variants are stable; their wording is not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A failure of qTESLA, or one that all schemes share, such as a signature that does not
    /// verify, a damaged file or a wrong passphrase.
    #[error(transparent)]
    Core(#[from] qtesla::Error),
    /// A public key is not one of its scheme, or anyone could sign for it.
    #[error("the {scheme} public key is damaged or weak")]
    #[non_exhaustive]
    InvalidPublicKey {
        /// The scheme's name.
        scheme: &'static str,
    },
    /// An elliptic-curve key is on a curve that no scheme here has.
    #[error(
        "this is an elliptic-curve key on the curve {curve}, not a qTESLA key; of ECDSA, only ECDSA-P-256 and ECDSA-P-384 work"
    )]
    #[non_exhaustive]
    OtherCurve {
        /// Its identifier.
        curve: String,
    },
    /// An elliptic-curve key spells out its curve, or has a form of point that RFC 5480 forbids.
    #[error(
        "this elliptic-curve key has a form that RFC 5480 forbids; `openssl pkey {option}` converts it"
    )]
    #[non_exhaustive]
    CurveForm {
        /// What to tell OpenSSL.
        option: &'static str,
    },
    /// A file is no key that can be told by itself, but [`Reader::algorithm`](crate::Reader::algorithm)
    /// would read it.
    #[error(
        "this is neither PEM nor DER, but it has the length of a bare {scheme} {kind} key{}",
        if *is_signature { ", as a signature does" } else { "" }
    )]
    #[non_exhaustive]
    BareKey {
        /// The scheme's name.
        scheme: &'static str,
        /// Which half.
        kind: qtesla::KeyKind,
        /// Whether some signatures have that length too.
        is_signature: bool,
    },
    /// A hybrid's key does not divide into its two halves.
    #[error("the {scheme} {kind} key is damaged: its halves have the wrong lengths")]
    #[non_exhaustive]
    HybridLayout {
        /// The hybrid's name.
        scheme: &'static str,
        /// Public or secret.
        kind: qtesla::KeyKind,
    },
    /// A secret key is not one of its scheme.
    #[error("the secret key is damaged")]
    InvalidSecretKey,
    /// An ML-DSA key's seed and its expanded form disagree.
    #[error("the secret key is damaged: its seed gives another expanded key")]
    SeedMismatch,
    /// An expanded ML-DSA key is not one that key generation gives.
    #[error("the secret key is damaged: {cause}")]
    #[non_exhaustive]
    InvalidExpandedKey {
        /// Which part is wrong.
        cause: &'static str,
    },
    /// The scheme does not derive its keys from seeds.
    #[error("ECDSA keys have no seed, and nor have hybrids of ECDSA")]
    SeedUnsupported,
    /// A standard scheme's key was to be written raw.
    #[error("only qTESLA keys can be raw, and not those of a hybrid or another scheme")]
    RawUnsupported,
    /// A standard scheme was given the randomness to sign with.
    #[error("only qTESLA keys sign with given randomness")]
    RandomnessUnsupported,
    /// A key of another scheme than ML-DSA was given a context string.
    #[error("only ML-DSA has a context string")]
    ContextUnsupported,
    /// A context string is too long for ML-DSA.
    #[error("a context string has at most 255 bytes")]
    ContextTooLong,
    /// A standard scheme's library could not draw randomness.
    #[error("the random source failed")]
    RandomSource,
    /// The key was not among those of the digest's [`MessageHasher`](crate::MessageHasher).
    #[error("the message was not hashed for this key")]
    NotHashedForKey,
    /// The message is too long for Ed25519.
    #[error("Ed25519 holds the whole message in memory, and this one is over the limit of 1 GiB")]
    MessageTooLong,
    /// There is no memory to hold the message for Ed25519.
    #[error("Ed25519 holds the whole message in memory, and there is too little of that")]
    OutOfMemory,
    /// A new key was to sign what a key of a broken set had signed.
    #[error("{scheme} is broken: {reason}, so a new signature would vouch for forgeries")]
    #[non_exhaustive]
    Forgeable {
        /// The set's name.
        scheme: &'static str,
        /// How it is broken.
        reason: &'static str,
    },
    /// A certificate says that its key must not be used for signatures on files.
    #[error("this certificate forbids signing: {cause}")]
    #[non_exhaustive]
    SigningForbidden {
        /// Which part says so.
        cause: &'static str,
    },
    /// A PEM block starts in the middle of other text, so it may only be mentioned there.
    #[error("the PEM block is quoted in other text, and not on lines of its own")]
    QuotedKey,
    /// A file that should name one key holds several.
    #[error("the file holds several keys; put each in its own file")]
    SeveralKeys,
    /// A policy is malformed, or does not demand what it seems to.
    #[error("invalid policy: {problem}")]
    #[non_exhaustive]
    InvalidPolicy {
        /// What is wrong.
        problem: String,
    },
    /// A policy has a hybrid key, and also one of its halves, alone or in another hybrid.
    #[error("the keys {} and {} share a half of a hybrid; anyone can cut a half out of a signature, so trust only the hybrid", keys[0], keys[1])]
    #[non_exhaustive]
    SharedHalf {
        /// Their short names.
        keys: [String; 2],
    },
    /// A policy has over [`Policy::MOST_KEYS`](crate::Policy::MOST_KEYS) keys or signers.
    #[error("this makes over 256 trusted keys, which is the limit")]
    TooManyKeys,
    /// A line of a checksum list cannot be read.
    #[error("line {line} {problem}")]
    #[non_exhaustive]
    InvalidList {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// A checksum list names no file.
    #[error("the list has no entries")]
    EmptyList,
    /// A list has over [`ChecksumList::MOST_BYTES`](crate::ChecksumList::MOST_BYTES).
    #[error("the list is too large: the limit is 256 MiB")]
    ListTooLong,
    /// A path cannot be a name in a checksum list.
    #[error("this path {problem}")]
    #[non_exhaustive]
    InvalidName {
        /// Why not.
        problem: &'static str,
    },
}
