//! ECDSA (FIPS 186-5): P-256 with SHA-256 and P-384 with SHA-384, hedged, with DER signatures.

use std::sync::Arc;

use p256::ecdsa::signature::hazmat::{PrehashVerifier, RandomizedPrehashSigner};
use p256::elliptic_curve::Generate;
use qtesla::SysRng;
use qtesla::pkcs8::{AssociatedOid, ObjectIdentifier};
use sec1::EcPrivateKey;
use sha2::{Digest, Sha256, Sha384};
use zeroize::Zeroizing;

use super::{Hasher, Scheme, Signer, Verifier};
use crate::error::{Error, Result};

/// Two integers of one byte each, in a sequence.
const SHORTEST_SIGNATURE: usize = 8;

/// A macro, since a generic version would be mostly trait bounds.
macro_rules! curve {
    ($scheme:ident, $name:literal, $library:ident, $curve:ident, $hash:ty, $longest:literal) => {
        pub static $scheme: Scheme = Scheme {
            name: $name,
            status_reason: "FIPS 186-5; a large quantum computer would break it",
            signature_bytes: SHORTEST_SIGNATURE..=$longest,
            algorithm: ObjectIdentifier::new_unwrap("1.2.840.10045.2.1"),
            curve: Some($library::$curve::OID),
            public: |raw| Some(Box::new($library::ecdsa::VerifyingKey::from_sec1_bytes(raw).ok()?)),
            secret: |stored| {
                let fields = secret_fields(stored, size_of::<$library::FieldBytes>());
                let fields = fields.ok_or(Error::InvalidSecretKey)?;
                fields.public_key.map_or(Ok(()), check_form)?;
                let key = $library::SecretKey::try_from(fields).or(Err(Error::InvalidSecretKey))?;
                Ok(Box::new($library::ecdsa::SigningKey::from(key)))
            },
            make: |seed| {
                if seed.is_some() {
                    return Err(Error::SeedUnsupported);
                }
                let key = $library::ecdsa::SigningKey::try_generate_from_rng(&mut SysRng);
                Ok(Box::new(key.map_err(|_| Error::RandomSource)?))
            },
        };

        impl Signer for $library::ecdsa::SigningKey {
            fn verifier(&self) -> Box<dyn Verifier> {
                Box::new(*self.verifying_key())
            }

            fn to_stored(&self) -> Zeroizing<Vec<u8>> {
                $library::SecretKey::from(self).to_sec1_der().expect("a key fits in DER")
            }

            fn sign(&self, hash: &[u8]) -> Option<Vec<u8>> {
                let signature: $library::ecdsa::DerSignature =
                    self.sign_prehash_with_rng(&mut SysRng, hash).ok()?;
                Some(signature.as_bytes().to_vec())
            }
        }

        impl Verifier for $library::ecdsa::VerifyingKey {
            fn to_raw(&self) -> Vec<u8> {
                self.to_sec1_point(false).as_bytes().to_vec()
            }

            fn hasher(self: Arc<Self>, _: &[u8]) -> Option<Box<dyn Hasher>> {
                Some(Box::new(<$hash>::new()))
            }

            fn accepts(&self, hash: &[u8], signature: &[u8]) -> bool {
                $library::ecdsa::Signature::from_der(signature)
                    .is_ok_and(|signature| self.verify_prehash(hash, &signature).is_ok())
            }
        }

        impl Hasher for $hash {
            fn update(&mut self, piece: &[u8]) {
                Digest::update(self, piece);
            }

            fn finish(self: Box<Self>) -> Vec<u8> {
                self.finalize().to_vec()
            }

            fn duplicate(&self) -> Box<dyn Hasher> {
                Box::new(self.clone())
            }
        }
    };
}

curve!(P256, "ECDSA-P-256", p256, NistP256, Sha256, 72);
curve!(P384, "ECDSA-P-384", p384, NistP384, Sha384, 104);

/// RFC 5480, section 2.2, forbids the compact and the hybrid forms of a point.
pub fn check_form(point: &[u8]) -> Result<()> {
    let is_forbidden = matches!(point, [5..=7, ..]);
    if is_forbidden {
        Err(Error::CurveForm { option: "-ec_conv_form uncompressed" })
    } else {
        Ok(())
    }
}

/// GnuTLS and older Mbed TLS write the secret as a signed number, so half of theirs start with a 0.
fn secret_fields(stored: &[u8], len: usize) -> Option<EcPrivateKey<'_>> {
    let mut fields = EcPrivateKey::try_from(stored).ok()?;
    if fields.private_key.len() == len + 1 {
        fields.private_key = fields.private_key.strip_prefix(&[0])?;
    }
    Some(fields)
}

/// Whether `bytes` have the form of a signature. One on the smaller curve fits the larger too.
pub fn is_signature(bytes: &[u8]) -> bool {
    p384::ecdsa::Signature::from_der(bytes).is_ok()
}
