//! Ed25519 (RFC 8032), with no pre-hash.

use std::sync::Arc;

use ed25519_dalek::{SIGNATURE_LENGTH, Signature, Signer as _, SigningKey, VerifyingKey};
use qtesla::pkcs8::ObjectIdentifier;
use qtesla::pkcs8::der::asn1::OctetStringRef;
use qtesla::pkcs8::der::{Decode, Tag};
use zeroize::Zeroizing;

use super::{Hasher, Scheme, Signer, Verifier, seed_or_fresh, tagged};
use crate::error::Error;

pub static ED25519: Scheme = Scheme {
    name: "Ed25519",
    status_reason: "RFC 8032; a large quantum computer would break it",
    signature_bytes: SIGNATURE_LENGTH..=SIGNATURE_LENGTH,
    algorithm: ObjectIdentifier::new_unwrap("1.3.101.112"),
    curve: None,
    // Anyone can sign for a point of small order.
    public: |raw| Some(Box::new(VerifyingKey::try_from(raw).ok().filter(|key| !key.is_weak())?)),
    secret: |stored| {
        let key = <&OctetStringRef>::from_der(stored)
            .ok()
            .and_then(|seed| SigningKey::try_from(seed.as_bytes()).ok());
        Ok(Box::new(key.ok_or(Error::InvalidSecretKey)?))
    },
    make: |seed| Ok(Box::new(SigningKey::from_bytes(&*seed_or_fresh(seed)?))),
};

impl Signer for SigningKey {
    fn verifier(&self) -> Box<dyn Verifier> {
        Box::new(self.verifying_key())
    }

    fn to_stored(&self) -> Zeroizing<Vec<u8>> {
        tagged(Tag::OctetString, self.as_bytes())
    }

    fn sign(&self, message: &[u8]) -> Option<Vec<u8>> {
        Some(self.try_sign(message).ok()?.to_bytes().to_vec())
    }
}

impl Verifier for VerifyingKey {
    fn to_raw(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }

    /// Signing hashes the message twice. Were a file to change in between, one nonce would meet
    /// two challenges, which gives the key away.
    fn hasher(self: Arc<Self>, _: &[u8]) -> Option<Box<dyn Hasher>> {
        None
    }

    fn accepts(&self, message: &[u8], signature: &[u8]) -> bool {
        Signature::from_slice(signature)
            .is_ok_and(|signature| self.verify_strict(message, &signature).is_ok())
    }
}
