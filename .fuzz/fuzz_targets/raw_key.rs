//! An edited raw key is refused for a true reason, or else it works and keeps its bytes.

#![no_main]

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use qtesla::keyfile::{Format, Key};
use qtesla::{Error, ParameterSet, SigningKey, Status, VerifyingKey};
use qtesla_fuzz::{AnySet, Edits, Fixture, MESSAGE, assert_reloads, assert_signs, config};

#[derive(Arbitrary, Debug)]
struct Input {
    set: AnySet,
    /// Loads the key under another set.
    load_as: Option<AnySet>,
    secret: bool,
    edits: Edits,
}

fuzz_target!(init: Fixture::all(), |input: Input| {
    let (original, set) = (Fixture::of(input.set.0), input.load_as.unwrap_or(input.set).0);
    if input.secret {
        check_secret(original, set, &input.edits.apply(original.key.as_bytes()));
    } else {
        check_public(original, set, &input.edits.apply(original.key.verifying_key().as_bytes()));
    }
});

fn check_secret(original: &Fixture, set: ParameterSet, bytes: &[u8]) {
    let key = match SigningKey::from_bytes(set, bytes, &config()) {
        Ok(key) => key,
        Err(Error::KeyLength { .. }) => return assert_ne!(bytes.len(), set.secret_key_bytes()),
        Err(Error::SecretKeyOutOfBounds | Error::SecretKeyInconsistent | Error::BlankKey) => {
            return assert!(
                set != original.key.parameter_set() || bytes != original.key.as_bytes()
            );
        }
        Err(error) => panic!("unexpected error: {error}"),
    };
    assert_eq!(key.as_bytes(), bytes);
    if set.status() == Status::Recommended {
        // The digest `g` pins all but the seed of the masks.
        assert_eq!(key.verifying_key().as_bytes(), original.key.verifying_key().as_bytes());
    }
    assert_signs(&key, &[3; 32]);
    assert_reloads(&Key::Secret(key), Format::Der);
}

fn check_public(original: &Fixture, set: ParameterSet, bytes: &[u8]) {
    let signer = original.key.verifying_key();
    let unchanged = set == signer.parameter_set() && bytes == signer.as_bytes();
    let key = match VerifyingKey::from_bytes(set, bytes, &config()) {
        Ok(key) => key,
        Err(Error::KeyLength { .. }) => return assert_ne!(bytes.len(), set.public_key_bytes()),
        Err(Error::PublicKeyOutOfRange | Error::BlankKey) => return assert!(!unchanged),
        Err(error) => panic!("unexpected error: {error}"),
    };
    assert_eq!(key.as_bytes(), bytes);
    let verdict = key.verify_message(MESSAGE, &original.signature);
    if unchanged {
        assert_eq!(verdict, Ok(()));
    } else if set.status() == Status::Recommended && bytes != signer.as_bytes() {
        // Only the final revision binds a signature to its key.
        assert_eq!(verdict, Err(Error::InvalidSignature));
    }
    assert_reloads(&Key::Public(key), Format::Der);
}
