//! Signing and verifying in a workspace that each thread keeps, so that keys can be shared.

use std::cell::Cell;

use qtesla::{Error, MessageDigest, SigningKey, SysRng, VerifyingKey, Workspace};

use crate::arguments::Output;
use crate::status::{Failure, Result};

thread_local! {
    static KEPT: Cell<Workspace> = Cell::default();
}

/// A thread that is exiting has lost its workspace, and gets a new one for each call.
pub(crate) fn with_workspace<T>(work: impl FnOnce(&mut Workspace) -> T) -> T {
    let mut workspace = KEPT.try_with(Cell::take).unwrap_or_default();
    let result = work(&mut workspace);
    _ = KEPT.try_with(|kept| kept.set(workspace));
    result
}

/// Asking for the length hashes and signs nothing.
pub(crate) fn sign(
    key: &SigningKey,
    digest: impl FnOnce() -> MessageDigest,
    out: Output,
) -> Result {
    out.reserve(key.parameter_set().signature_bytes())?;
    out.write(&with_workspace(|workspace| key.sign_digest(&digest(), &mut SysRng, workspace))?)
}

pub(crate) fn verify(key: &VerifyingKey, digest: &MessageDigest, signature: &[u8]) -> Result {
    let verdict = with_workspace(|workspace| key.verify_digest(digest, signature, workspace));
    verdict.map_err(|error| refusal(error, key, digest, signature))
}

pub(crate) fn refusal(
    error: Error,
    key: &VerifyingKey,
    digest: &MessageDigest,
    signature: &[u8],
) -> Failure {
    match key.would_verify_as(digest, signature) {
        Some(older) => Failure::from(error).and(format_args!(
            "it would as {older}, the older revision, if the key were loaded with that set's name"
        )),
        None => error.into(),
    }
}
