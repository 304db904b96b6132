//! Calls on raw keys, which keep nothing from one call to the next.

use std::ffi::{c_char, c_int};

use qtesla::{Error, ParameterSet, SigningKey, VerifyingKey};

use crate::arguments::{Output, config, input, named_set};
use crate::status::{Failure, QTESLA_ERROR_BAD_ARGUMENT, Result, guard};
use crate::workspace::{refusal, sign, with_workspace};

/// The length of a key's seed, and of the randomness of a signature.
pub const QTESLA_SEED_BYTES: usize = 32;

/// Makes a pair of raw keys.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_keypair(
    set: *const c_char,
    flags: u32,
    public_key: *mut u8,
    public_key_len: *mut usize,
    secret_key: *mut u8,
    secret_key_len: *mut usize,
) -> c_int {
    guard(|| {
        // SAFETY: the header's rules for `set` and for outputs.
        let (set, public, secret) = unsafe {
            (
                named_set(set)?,
                Output::new("public_key", public_key, public_key_len)?,
                Output::new("secret_key", secret_key, secret_key_len)?,
            )
        };
        let config = config(flags)?;
        write_pair(set, public, secret, || SigningKey::random(set, &config))
    })
}

/// Signs a message with a raw secret key. The signature is detached.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_sign(
    set: *const c_char,
    flags: u32,
    secret_key: *const u8,
    secret_key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_len: *mut usize,
) -> c_int {
    guard(|| {
        // SAFETY: the header's rules for `set`, inputs and outputs.
        let (key, message, out) = unsafe {
            (
                load_secret(set, flags, secret_key, secret_key_len)?,
                input("message", message, message_len)?,
                Output::new("signature", signature, signature_len)?,
            )
        };
        sign(&key, || key.verifying_key().digest(message), out)
    })
}

/// Checks a detached signature with a raw public key. Only QTESLA_OK means that it is valid.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_verify(
    set: *const c_char,
    flags: u32,
    public_key: *const u8,
    public_key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> c_int {
    guard(|| {
        // SAFETY: the header's rules for `set` and for inputs.
        let (set, key, message, signature) = unsafe {
            (
                named_set(set)?,
                input("public_key", public_key, public_key_len)?,
                input("message", message, message_len)?,
                input("signature", signature, signature_len)?,
            )
        };
        let config = config(flags)?;
        match VerifyingKey::verify_once(set, key, message, signature, &config) {
            // Only a refusal needs the whole key, to learn whether round 2 explains it.
            Err(error @ Error::InvalidSignature) if set.round2().is_some() => {
                let key = VerifyingKey::from_bytes(set, key, &config)?;
                Err(refusal(error, &key, &key.digest(message), signature))
            }
            other => Ok(other?),
        }
    })
}

/// Derives a pair of raw keys from a seed of QTESLA_SEED_BYTES, which is as secret as the key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_keypair_from_seed(
    set: *const c_char,
    flags: u32,
    seed: *const u8,
    seed_len: usize,
    public_key: *mut u8,
    public_key_len: *mut usize,
    secret_key: *mut u8,
    secret_key_len: *mut usize,
) -> c_int {
    guard(|| {
        // SAFETY: the header's rules for `set`, inputs and outputs.
        let (set, seed, public, secret) = unsafe {
            (
                named_set(set)?,
                exact_seed("seed", seed, seed_len)?,
                Output::new("public_key", public_key, public_key_len)?,
                Output::new("secret_key", secret_key, secret_key_len)?,
            )
        };
        let config = config(flags)?;
        write_pair(set, public, secret, || SigningKey::from_seed(set, seed, &config))
    })
}

/// Signs with given randomness, of QTESLA_SEED_BYTES. Use it only to reproduce test vectors:
/// outside the final revision, one value used with both a key and a damaged copy reveals the key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_sign_with_randomness(
    set: *const c_char,
    flags: u32,
    secret_key: *const u8,
    secret_key_len: usize,
    randomness: *const u8,
    randomness_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_len: *mut usize,
) -> c_int {
    guard(|| {
        // SAFETY: the header's rules for `set`, inputs and outputs.
        let (key, r, message, out) = unsafe {
            (
                load_secret(set, flags, secret_key, secret_key_len)?,
                exact_seed("randomness", randomness, randomness_len)?,
                input("message", message, message_len)?,
                Output::new("signature", signature, signature_len)?,
            )
        };
        let digest = key.verifying_key().digest(message);
        out.write(&with_workspace(|space| key.sign_digest_with_randomness(&digest, r, space))?)
    })
}

/// Reports both lengths even if the first buffer is short, and writes both keys or neither.
fn write_pair(
    set: ParameterSet,
    public: Output,
    secret: Output,
    make: impl FnOnce() -> qtesla::Result<SigningKey>,
) -> Result {
    public.reserve(set.public_key_bytes()).and(secret.reserve(set.secret_key_bytes()))?;
    let key = make()?;
    public.write(key.verifying_key().as_bytes())?;
    secret.write(key.as_bytes())
}

/// # Safety
/// As for [`named_set`] and [`input`].
unsafe fn load_secret(
    set: *const c_char,
    flags: u32,
    bytes: *const u8,
    len: usize,
) -> Result<SigningKey> {
    // SAFETY: the requirements are the same.
    let (set, bytes) = unsafe { (named_set(set)?, input("secret_key", bytes, len)?) };
    Ok(SigningKey::from_bytes(set, bytes, &config(flags)?)?)
}

/// # Safety
/// As for [`input`].
unsafe fn exact_seed<'a>(
    name: &str,
    bytes: *const u8,
    len: usize,
) -> Result<&'a [u8; QTESLA_SEED_BYTES]> {
    // SAFETY: the requirement is the same.
    unsafe { input(name, bytes, len) }?.try_into().map_err(|_| {
        let message = format!("`{name}` must have {QTESLA_SEED_BYTES} bytes, but has {len}");
        Failure::new(QTESLA_ERROR_BAD_ARGUMENT, message)
    })
}
