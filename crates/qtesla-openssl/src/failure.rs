//! Entries for OpenSSL's error queue.

use std::ffi::{CStr, c_char, c_uint};
use std::ptr;

use qtesla::{Error, ErrorKind};

/// What `ERR_GET_REASON` gives. Programs may test these numbers, so they never change.
#[derive(Clone, Copy)]
pub enum Reason {
    BadSignature = 1,
    BadKey = 2,
    InsecureSet = 3,
    BadArgument = 4,
    Passphrase = 5,
    Output = 6,
    Random = 7,
    Internal = 8,
}

/// An `OSSL_ITEM`.
#[repr(C)]
pub struct Item(c_uint, *const c_char);

pub const REASON_STRINGS: &[Item] = &[
    Reason::BadSignature.called(c"bad signature"),
    Reason::BadKey.called(c"bad key"),
    Reason::InsecureSet.called(c"insecure parameter set"),
    Reason::BadArgument.called(c"bad argument"),
    Reason::Passphrase.called(c"no passphrase"),
    Reason::Output.called(c"cannot write"),
    Reason::Random.called(c"no randomness"),
    Reason::Internal.called(c"internal error"),
    Item(0, ptr::null()),
];

#[derive(Clone)]
pub struct Failure {
    pub reason: Reason,
    pub detail: String,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Reason {
    const fn called(self, text: &'static CStr) -> Item {
        Item(self as c_uint, text.as_ptr())
    }

    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure { reason: self, detail: detail.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let reason = match error.kind() {
            ErrorKind::InvalidSignature => Reason::BadSignature,
            ErrorKind::InsecureSet => {
                return Reason::InsecureSet.because(format!(
                    "{error}; to use it anyway, set allow-insecure = yes in the provider's configuration"
                ));
            }
            ErrorKind::BadKey | ErrorKind::WrongSet => Reason::BadKey,
            ErrorKind::BadArgument | ErrorKind::UnknownSet => Reason::BadArgument,
            ErrorKind::Passphrase => Reason::Passphrase,
            ErrorKind::Random => Reason::Random,
            _ => Reason::Internal,
        };
        reason.because(error.to_string())
    }
}

impl From<qtesla_hybrid::Error> for Failure {
    fn from(error: qtesla_hybrid::Error) -> Self {
        match error {
            qtesla_hybrid::Error::Core(error) => error.into(),
            qtesla_hybrid::Error::RandomSource => Reason::Random.because(error.to_string()),
            // The provider's calls can otherwise fail only on a hybrid's layout or its ECDSA half.
            _ => Reason::BadKey.because(error.to_string()),
        }
    }
}
