//! Prepared secret keys.

use std::ffi::{c_char, c_int};

use qtesla::{SigningKey, SysRng};

use crate::arguments::{
    Output, config, create, input, key_format, named_set, optional_input, reader, required,
};
use crate::public_key::PublicKey;
use crate::status::{Failure, QTESLA_ERROR_BAD_ARGUMENT, guard};
use crate::workspace::sign;

/// A checked secret key, with the work that does not depend on a message already done.
pub struct SecretKey(pub(crate) SigningKey);

/// Makes a secret key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_secret_key_generate(
    set: *const c_char,
    flags: u32,
    key: *mut *mut SecretKey,
) -> c_int {
    let generate = || {
        // SAFETY: the header's rule for `set`.
        let set = unsafe { named_set(set) }?;
        Ok(SecretKey(SigningKey::random(set, &config(flags)?)?))
    };
    // SAFETY: `key` is null or the caller's variable.
    guard(|| unsafe { create("key", key, generate) })
}

/// Reads a secret key in any format. With a NULL `set`, the bytes decide the set.
/// `passphrase` may be NULL unless the key is encrypted.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_secret_key_read(
    set: *const c_char,
    flags: u32,
    file: *const u8,
    file_len: usize,
    passphrase: *const c_char,
    passphrase_len: usize,
    key: *mut *mut SecretKey,
) -> c_int {
    let read = || {
        let config = config(flags)?;
        // SAFETY: the header's rules for `set` and for inputs.
        let (reader, file, passphrase) = unsafe {
            (
                reader(set, &config)?,
                input("file", file, file_len)?,
                optional_input("passphrase", passphrase.cast(), passphrase_len)?,
            )
        };
        let reader = passphrase.map_or(reader, |passphrase| reader.passphrase(passphrase));
        Ok(SecretKey(reader.read_secret(file)?))
    };
    // SAFETY: `key` is null or the caller's variable.
    guard(|| unsafe { create("key", key, read) })
}

/// Writes a secret key in one of the QTESLA_FORMAT formats. Wipe the buffer after use.
/// Unless `passphrase` is NULL, the key is encrypted with it, and it must not be empty.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_secret_key_write(
    key: Option<&SecretKey>,
    format: c_int,
    passphrase: *const c_char,
    passphrase_len: usize,
    file: *mut u8,
    file_len: *mut usize,
) -> c_int {
    guard(|| {
        // SAFETY: the header's rules for inputs and outputs.
        let (passphrase, out) = unsafe {
            (
                optional_input("passphrase", passphrase.cast(), passphrase_len)?,
                Output::new("file", file, file_len)?,
            )
        };
        let (SecretKey(key), format) = (required("key", key)?, key_format(format)?);
        out.write(&match passphrase {
            None => key.encode(format)?,
            Some([]) => Err(Failure::new(QTESLA_ERROR_BAD_ARGUMENT, "the passphrase is empty"))?,
            Some(passphrase) => key.encode_encrypted(format, passphrase, &mut SysRng)?,
        })
    })
}

/// Makes a copy of the public half, which is freed on its own.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_secret_key_public(
    key: Option<&SecretKey>,
    public_key: *mut *mut PublicKey,
) -> c_int {
    let copy = || Ok(PublicKey(required("key", key)?.0.verifying_key().clone()));
    // SAFETY: `public_key` is null or the caller's variable.
    guard(|| unsafe { create("public_key", public_key, copy) })
}

/// Signs a message. The signature is detached.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn qtesla_secret_key_sign(
    key: Option<&SecretKey>,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_len: *mut usize,
) -> c_int {
    guard(|| {
        // SAFETY: the header's rules for inputs and outputs.
        let (message, out) = unsafe {
            (
                input("message", message, message_len)?,
                Output::new("signature", signature, signature_len)?,
            )
        };
        let SecretKey(key) = required("key", key)?;
        sign(key, || key.verifying_key().digest(message), out)
    })
}

/// Wipes and frees a secret key. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn qtesla_secret_key_free(key: Option<Box<SecretKey>>) {
    drop(key);
}
