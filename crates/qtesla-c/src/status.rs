//! Status codes, their words, and the guard that keeps panics out of C.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use qtesla::{Error, ErrorKind};

/// The call succeeded, or the signature is valid.
pub const QTESLA_OK: c_int = 0;
/// The signature does not verify, whatever is wrong with its bytes or its length.
pub const QTESLA_ERROR_BAD_SIGNATURE: c_int = -1;
/// A pointer that the call needs is NULL.
pub const QTESLA_ERROR_NULL_POINTER: c_int = -2;
/// An output does not fit. Its size now holds the length that is needed.
pub const QTESLA_ERROR_SHORT_BUFFER: c_int = -3;
/// A flag, a format or a length is not one that the call takes.
pub const QTESLA_ERROR_BAD_ARGUMENT: c_int = -4;
/// No parameter set has that name.
pub const QTESLA_ERROR_UNKNOWN_SET: c_int = -5;
/// The set is experimental, withdrawn or broken, and QTESLA_ALLOW_INSECURE was not given.
pub const QTESLA_ERROR_INSECURE_SET: c_int = -6;
/// A key or stream belongs to another set, or a raw key needs its set named.
pub const QTESLA_ERROR_WRONG_SET: c_int = -7;
/// A key is damaged, of another algorithm, or the other half of the pair.
pub const QTESLA_ERROR_BAD_KEY: c_int = -8;
/// A key is encrypted, and the passphrase is missing or wrong.
pub const QTESLA_ERROR_PASSPHRASE: c_int = -9;
/// The operating system gave no randomness.
pub const QTESLA_ERROR_RANDOM: c_int = -10;
/// The library failed through no fault of the caller.
pub const QTESLA_ERROR_INTERNAL: c_int = -11;

/// Why a call failed.
pub(crate) struct Failure {
    status: c_int,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub(crate) fn new(status: c_int, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn and(self, way_out: impl Display) -> Self {
        Self { message: format!("{}; {way_out}", self.message), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidSignature => QTESLA_ERROR_BAD_SIGNATURE,
            ErrorKind::BadArgument => QTESLA_ERROR_BAD_ARGUMENT,
            ErrorKind::UnknownSet => QTESLA_ERROR_UNKNOWN_SET,
            ErrorKind::InsecureSet => {
                let message = format!("{error}; to use it anyway, pass QTESLA_ALLOW_INSECURE");
                return Self::new(QTESLA_ERROR_INSECURE_SET, message);
            }
            ErrorKind::WrongSet => QTESLA_ERROR_WRONG_SET,
            ErrorKind::BadKey => QTESLA_ERROR_BAD_KEY,
            ErrorKind::Passphrase => QTESLA_ERROR_PASSPHRASE,
            ErrorKind::Random => QTESLA_ERROR_RANDOM,
            _ => QTESLA_ERROR_INTERNAL,
        };
        Self::new(status, error.to_string())
    }
}

const MESSAGE_BYTES: usize = 512;

thread_local! {
    /// An array has no destructor, so this can be read even while its thread exits.
    static LAST_ERROR: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; _]) };
}

/// Runs the body of an exported function. No body leaves an object half changed if it panics.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> c_int {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return QTESLA_OK,
        Ok(Err(failure)) => failure,
        Err(_) => Failure::new(QTESLA_ERROR_INTERNAL, "libqtesla panicked, which is a bug"),
    };
    let mut text = [0; MESSAGE_BYTES];
    let mut len = failure.message.len().min(MESSAGE_BYTES - 1);
    while !failure.message.is_char_boundary(len) {
        len -= 1;
    }
    text[..len].copy_from_slice(&failure.message.as_bytes()[..len]);
    LAST_ERROR.set(text);
    failure.status
}

/// Describes a status. The string is static, and never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn qtesla_strerror(status: c_int) -> *const c_char {
    CStr::as_ptr(match status {
        QTESLA_OK => c"success",
        QTESLA_ERROR_BAD_SIGNATURE => c"the signature does not verify",
        QTESLA_ERROR_NULL_POINTER => c"a required pointer is NULL",
        QTESLA_ERROR_SHORT_BUFFER => c"an output buffer is too short",
        QTESLA_ERROR_BAD_ARGUMENT => c"an argument is invalid",
        QTESLA_ERROR_UNKNOWN_SET => c"no parameter set has that name",
        QTESLA_ERROR_INSECURE_SET => c"the parameter set needs QTESLA_ALLOW_INSECURE",
        QTESLA_ERROR_WRONG_SET => c"the parameter set is wrong, or must be named",
        QTESLA_ERROR_BAD_KEY => c"the key cannot be used",
        QTESLA_ERROR_PASSPHRASE => c"the passphrase is missing or wrong",
        QTESLA_ERROR_RANDOM => c"the random source failed",
        QTESLA_ERROR_INTERNAL => c"internal error",
        _ => c"unknown status",
    })
}

/// Says in detail why this thread's last failing call failed, or is empty if none has.
/// The string holds no secret. It lasts until the thread's next failure or its end.
#[unsafe(no_mangle)]
pub extern "C" fn qtesla_last_error() -> *const c_char {
    LAST_ERROR.with(Cell::as_ptr).cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> String {
        CStr::from_bytes_until_nul(&LAST_ERROR.get()).unwrap().to_str().unwrap().into()
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!("on purpose")), QTESLA_ERROR_INTERNAL);
        assert!(last_error().contains("panicked"));
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        guard(|| Err(Failure::new(QTESLA_ERROR_UNKNOWN_SET, "é".repeat(300))));
        assert_eq!(last_error(), "é".repeat(255));
    }
}
