//! Signing and verifying messages.
//!
//! Every scheme goes through `qtesla_hybrid::Key`. qTESLA keys take a short cut to the core, which
//! reuses this thread's workspace.

use std::cell::RefCell;
use std::iter::zip;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use qtesla::keyfile::Key as CoreKey;
use qtesla::{SysRng, VerifyingKey, Workspace};
use qtesla_hybrid::{Algorithm, Key, MessageDigest, Result};

use crate::buffer::Bytes;
use crate::error::{InvalidSignature, exception, round2_option};
use crate::message::{KeyUse, Message};
use crate::stack::Stack;

thread_local!(static WORKSPACE: RefCell<Workspace> = RefCell::default());

/// What a signature turned out to be.
enum Verdict {
    Valid,
    /// It is valid only under this round-2 set, and so is not bound to its key.
    Round2(Algorithm),
    Invalid,
}

pub fn sign<'py>(
    py: Python<'py>,
    used: &KeyUse<'_>,
    message: &Message,
) -> PyResult<Bound<'py, PyBytes>> {
    let signature = Stack::of(used.key).detached(py, || sign_one(used, message));
    Ok(PyBytes::new(py, &signature.map_err(exception)?))
}

pub fn verify(
    py: Python<'_>,
    used: &KeyUse<'_>,
    signature: &[u8],
    message: &Message,
    accepts_round2: bool,
) -> PyResult<()> {
    let verdict = Stack::of(used.key).detached(py, || verify_one(used, signature, message));
    let invalid = qtesla::Error::InvalidSignature;
    match verdict.map_err(exception)? {
        Verdict::Valid => Ok(()),
        Verdict::Round2(_) if accepts_round2 => Ok(()),
        Verdict::Round2(older) => Err(InvalidSignature::new_err(format!(
            "{invalid}; it would under the older revision, with {}",
            round2_option(older)
        ))),
        Verdict::Invalid => Err(exception(invalid)),
    }
}

fn sign_one(used: &KeyUse<'_>, message: &Message) -> Result<Vec<u8>> {
    let Some(CoreKey::Secret(key)) = used.key.as_qtesla() else {
        return with_digest(used, message, |digest| used.key.sign_batch(&[digest]).remove(0));
    };
    let digest = core_digest(used, key.verifying_key(), message)?;
    WORKSPACE.with_borrow_mut(|space| Ok(key.sign_digest(&digest, &mut SysRng, space)?.into()))
}

/// One round of a batch, for a caller that has released the GIL.
pub fn sign_all(used: &KeyUse<'_>, messages: &[Message]) -> Result<Vec<Vec<u8>>> {
    let Some(CoreKey::Secret(key)) = used.key.as_qtesla() else {
        return messages.iter().map(|message| sign_one(used, message)).collect();
    };
    let digests = messages.iter().map(|message| core_digest(used, key.verifying_key(), message));
    let signatures = key.sign_batch(&digests.collect::<Result<Vec<_>>>()?, &mut SysRng);
    signatures.into_iter().map(|signature| Ok(signature?.into())).collect()
}

fn verify_one(used: &KeyUse<'_>, signature: &[u8], message: &Message) -> Result<Verdict> {
    let Some(key) = used.key.as_qtesla().map(CoreKey::verifying_key) else {
        let check = |digest: &_| {
            let accepts = |key: &Key| holds(key.verify_batch(&[(digest, signature)]).remove(0));
            if accepts(used.key)? {
                return Ok(Verdict::Valid);
            }
            Ok(match used.key.as_round2() {
                Some(older) if accepts(&older)? => Verdict::Round2(older.algorithm()),
                _ => Verdict::Invalid,
            })
        };
        return with_digest(used, message, check);
    };
    let digest = core_digest(used, key, message)?;
    if holds(WORKSPACE.with_borrow_mut(|space| Ok(key.verify_digest(&digest, signature, space)?)))?
    {
        return Ok(Verdict::Valid);
    }
    let older = key.would_verify_as(&digest, signature);
    Ok(older.map_or(Verdict::Invalid, |set| Verdict::Round2(set.into())))
}

/// One round of a batch, for a caller that has released the GIL.
pub fn verify_all(
    used: &KeyUse<'_>,
    pairs: &[(Bytes, Message)],
    accepts_round2: bool,
) -> Result<Vec<bool>> {
    let Some(key) = used.key.as_qtesla().map(CoreKey::verifying_key) else {
        let verdicts =
            pairs.iter().map(|(signature, message)| verify_one(used, signature, message));
        let passes = |verdict| match verdict {
            Verdict::Valid => true,
            Verdict::Round2(_) => accepts_round2,
            Verdict::Invalid => false,
        };
        return verdicts.map(|verdict| verdict.map(passes)).collect();
    };
    let hashed = pairs.iter().map(|(bytes, data)| Ok((core_digest(used, key, data)?, &**bytes)));
    let hashed = hashed.collect::<Result<Vec<_>>>()?;
    let mut verdicts = Vec::from_iter(key.verify_batch(&hashed).iter().map(Result::is_ok));
    if accepts_round2
        && verdicts.contains(&false)
        && let Some(older) = key.as_round2()
    {
        let open = zip(hashed, &mut verdicts).filter(|(_, is_valid)| !**is_valid);
        let (items, slots): (Vec<_>, Vec<_>) = open.unzip();
        zip(slots, older.verify_batch(&items)).for_each(|(slot, result)| *slot = result.is_ok());
    }
    Ok(verdicts)
}

/// Tells a refusal from a failure to check.
fn holds(result: Result<()>) -> Result<bool> {
    match result {
        Err(qtesla_hybrid::Error::Core(qtesla::Error::InvalidSignature)) => Ok(false),
        other => other.map(|()| true),
    }
}

fn with_digest<T>(
    used: &KeyUse<'_>,
    message: &Message,
    work: impl FnOnce(&MessageDigest) -> Result<T>,
) -> Result<T> {
    match message {
        Message::Hashed { digest, .. } => work(digest),
        Message::Whole(bytes) => {
            let mut hasher = used.hasher();
            hasher.update(bytes)?;
            work(&hasher.finish())
        }
    }
}

fn core_digest(
    used: &KeyUse<'_>,
    key: &VerifyingKey,
    message: &Message,
) -> Result<qtesla::MessageDigest> {
    match message {
        Message::Whole(bytes) => Ok(key.digest(bytes)),
        Message::Hashed { digest, .. } => digest.for_qtesla(used.key),
    }
}
