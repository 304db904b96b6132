//! What a policy makes of a message's signatures.

use std::ffi::OsString;

use crate::algorithm::Algorithm;
use crate::key::Key;
use crate::signature_file::KeyId;

/// Whether a message is signed as a [`Policy`](crate::Policy) demands.
#[derive(Clone, Debug)]
#[must_use = "only `Accepted` means that the message is signed"]
pub enum Verdict {
    /// Enough signers have signed.
    Accepted(Approval),
    /// Too few have.
    Refused(Refusal),
}

/// Who signed a message that was accepted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Approval {
    /// The names of the signers that counted.
    pub signers: Vec<String>,
    /// One for each of their keys.
    pub signatures: Vec<ValidSignature>,
}

/// One key's signature.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValidSignature {
    /// The policy's key.
    pub key: Key,
    /// The name of its [`SignatureFile`](crate::SignatureFile).
    pub file: OsString,
    /// Whether it verified only under the key's round-2 reading.
    pub is_round2: bool,
}

/// Why a message was not accepted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The names of the signers that counted, who are too few.
    pub signers: Vec<String>,
    /// One for each key that has no valid signature.
    pub objections: Vec<Objection>,
    /// Keys outside the policy, for which there are signatures' files.
    pub other_keys: Vec<KeyId>,
    /// Whether there is no signature's file at all.
    pub is_unsigned: bool,
    /// Whether too few signers would have counted even if every file there were valid.
    pub lacks_files: bool,
}

/// What is wrong with one key's signature.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Objection {
    /// The policy's key.
    pub key: Key,
    /// The file that is likeliest to be meant for the key, unless there is none.
    pub file: Option<OsString>,
    /// Why that does not count.
    pub fault: Fault,
    /// The named sets and schemes whose signatures the file resembles, unless it fits the key's.
    pub other_makers: Vec<Algorithm>,
}

/// Why a key has no valid signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// There is no file to try.
    Missing,
    /// The file has this many bytes, as none of the key's signatures has.
    Length(usize),
    /// The file is in a form that is not read. This names the form, and the way out.
    Form(&'static str),
    /// The file does not verify.
    Invalid,
    /// The file is another key's signature, and one signature meets one demand.
    Taken,
    /// The file verifies only as round 2, which the policy does not accept.
    Round2,
}
