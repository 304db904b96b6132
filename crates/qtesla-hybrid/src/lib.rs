//! One key type over qTESLA, ML-DSA, ECDSA and Ed25519, with trust policies and checksum lists.
//!
//! We define no combined format: each key makes its own standard, detached signature. A verifier
//! that demands all of them forces a forger to break every scheme. The one exception is the format of
//! Open Quantum Safe's [hybrids](Algorithm::oqs_hybrids), for the files and peers that have it.
//!
//! ```
//! use qtesla_hybrid::qtesla::{Config, ParameterSet, keyfile::Format};
//! use qtesla_hybrid::{Algorithm, Key, Reader};
//!
//! let config = Config::new().verify_after_signing(true);
//! for algorithm in [ParameterSet::P_III.into(), Algorithm::ML_DSA_65] {
//!     let secret = Key::generate(algorithm, &config)?;
//!     let signature = secret.sign_message(b"release 1.0")?;
//!
//!     let public = Reader::new(&config).open(&secret.encode_public(Format::Pem)?)?.key()?;
//!     public.verify_message(b"release 1.0", &signature)?;
//!     assert!(public.verify_message(b"release 1.1", &signature).is_err());
//! }
//! # Ok::<(), qtesla_hybrid::Error>(())
//! ```
//!
//! A [`Policy`] says who must have signed, and a [`ChecksumList`] covers a folder's names. Nothing
//! here reads a file; the crate `qtesla-release` does. Without the default feature `threads`, every
//! call runs on its caller's thread.
//!
//! A call on a secret key of ML-DSA or Ed25519 wipes 768 KiB of stack, so its thread needs 1 MiB.

mod algorithm;
mod certificate;
mod error;
mod key;
mod list;
mod message;
mod oqs;
mod policy;
mod reader;
mod signature_file;
mod signature_text;
mod signing;
mod standard;

pub use algorithm::Algorithm;
pub use certificate::Certificate;
pub use error::{Error, Result};
pub use key::Key;
pub use list::{Ambiguity, Checksum, ChecksumList, Checksummer, Companion, Finding, Hash, Name};
pub use message::{MessageDigest, MessageHasher};
pub use policy::{Approval, Fault, Objection, Policy, Refusal, Signer, ValidSignature, Verdict};
pub use qtesla;
pub use reader::{KeyFile, Reader};
pub use signature_file::{KeyId, SignatureFile};
