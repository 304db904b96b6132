//! ML-DSA (FIPS 204): hedged, with no pre-hash.

mod expanded;
mod stored;

use std::sync::Arc;

use ml_dsa::{ExpandedSigningKey, MlDsa44, MlDsa65, MlDsa87, MlDsaParams, Signature, VerifyingKey};
use qtesla::keyfile::envelope;
use qtesla::pkcs8::ObjectIdentifier;
use qtesla::{KeyKind, SysRng};
use shake::{Shake256, Update};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::{Hasher, Scheme, Seed, Signer, Verifier, seed_or_fresh};
use crate::error::{Error, Result};
use stored::Stored;

pub static ML_DSA_44: Scheme = scheme::<MlDsa44>("ML-DSA-44", "2.16.840.1.101.3.4.3.17");
pub static ML_DSA_65: Scheme = scheme::<MlDsa65>("ML-DSA-65", "2.16.840.1.101.3.4.3.18");
pub static ML_DSA_87: Scheme = scheme::<MlDsa87>("ML-DSA-87", "2.16.840.1.101.3.4.3.19");

const fn scheme<P: MlDsaParams + 'static>(name: &'static str, oid: &str) -> Scheme {
    let signature_bytes = size_of::<ml_dsa::EncodedSignature<P>>();
    Scheme {
        name,
        status_reason: "FIPS 204",
        signature_bytes: signature_bytes..=signature_bytes,
        algorithm: ObjectIdentifier::new_unwrap(oid),
        curve: None,
        public: read_public::<P>,
        secret: read_secret::<P>,
        make: |seed| Ok(SecretKey::<P>::from_seed(&*seed_or_fresh(seed)?)),
    }
}

/// The scheme and the half that FIPS 204 encodes in as many bytes as `file` has, unless that is text
/// or DER. A secret key is the expanded one, since nothing marks 32 bytes as a seed.
pub fn bare_key(file: &[u8]) -> Option<(&'static Scheme, KeyKind)> {
    let found = match file.len() {
        1312 => (&ML_DSA_44, KeyKind::Public),
        1952 => (&ML_DSA_65, KeyKind::Public),
        2592 => (&ML_DSA_87, KeyKind::Public),
        2560 => (&ML_DSA_44, KeyKind::Secret),
        4032 => (&ML_DSA_65, KeyKind::Secret),
        4896 => (&ML_DSA_87, KeyKind::Secret),
        _ => return None,
    };
    (!envelope::is_text(file) && !envelope::is_whole_der(file)).then_some(found)
}

/// With `t1 = 0`, as in a zeroed file, anyone can sign.
fn read_public<P: MlDsaParams + 'static>(raw: &[u8]) -> Option<Box<dyn Verifier>> {
    let key = VerifyingKey::<P>::decode(raw.try_into().ok()?);
    let t1 = &raw[size_of::<Seed>()..];
    t1.iter().any(|&byte| byte != t1[0]).then(|| Box::new(key) as _)
}

struct SecretKey<P: MlDsaParams> {
    key: ExpandedSigningKey<P>,
    public: VerifyingKey<P>,
    /// Nothing if the key was stored without it.
    seed: Option<Zeroizing<Seed>>,
}

#[expect(deprecated, reason = "RFC 9881 keeps the expanded form that the library discourages")]
impl<P: MlDsaParams> SecretKey<P> {
    fn new(key: ExpandedSigningKey<P>, seed: Option<&Seed>) -> Box<Self> {
        Box::new(Self { public: key.verifying_key(), key, seed: seed.copied().map(Zeroizing::new) })
    }

    fn from_seed(seed: &Seed) -> Box<Self> {
        Self::new(ExpandedSigningKey::from_seed(seed.into()), Some(seed))
    }

    fn from_expanded(bytes: &[u8]) -> Result<Box<Self>> {
        let encoded = bytes.try_into().map_err(|_| Error::InvalidSecretKey)?;
        // The library panics on a coefficient out of range, and checks nothing else.
        let parts = expanded::Parts::in_range(bytes)?;
        let key = Self::new(ExpandedSigningKey::from_expanded(encoded), None);
        parts.check_against(&key.public.encode())?;
        Ok(key)
    }

    fn expanded(&self) -> Zeroizing<ml_dsa::ExpandedSigningKeyBytes<P>> {
        Zeroizing::new(self.key.to_expanded())
    }
}

fn read_secret<P: MlDsaParams + 'static>(bytes: &[u8]) -> Result<Box<dyn Signer>> {
    let expanded_len = size_of::<ml_dsa::ExpandedSigningKeyBytes<P>>();
    let public_len = size_of::<ml_dsa::EncodedVerifyingKey<P>>();
    match Stored::parse(bytes, expanded_len, public_len).ok_or(Error::InvalidSecretKey)? {
        Stored::Seed { seed, expanded } => {
            let key = SecretKey::<P>::from_seed(seed);
            if expanded.is_some_and(|stated| !bool::from(key.expanded().as_slice().ct_eq(stated))) {
                return Err(Error::SeedMismatch);
            }
            Ok(key)
        }
        Stored::Expanded { expanded, public } => {
            let key = SecretKey::<P>::from_expanded(expanded)?;
            if public.is_some_and(|stated| stated != key.public.encode().as_slice()) {
                return Err(qtesla::Error::SecretKeyInconsistent.into());
            }
            Ok(key)
        }
    }
}

impl<P: MlDsaParams + 'static> Signer for SecretKey<P> {
    fn verifier(&self) -> Box<dyn Verifier> {
        Box::new(self.public.clone())
    }

    fn to_stored(&self) -> Zeroizing<Vec<u8>> {
        match &self.seed {
            Some(seed) => stored::seed_alone(seed),
            None => stored::expanded_alone(&self.expanded()),
        }
    }

    fn sign(&self, mu: &[u8]) -> Option<Vec<u8>> {
        let signature = self.key.sign_mu_randomized(mu.try_into().ok()?, &mut SysRng);
        Some(signature.ok()?.encode().to_vec())
    }
}

impl<P: MlDsaParams + 'static> Verifier for VerifyingKey<P> {
    fn to_raw(&self) -> Vec<u8> {
        self.encode().to_vec()
    }

    fn hasher(self: Arc<Self>, context: &[u8]) -> Option<Box<dyn Hasher>> {
        let mut hasher = MuHasher { key: self, sponge: Shake256::default() };
        hasher.swap_sponges(context);
        Some(Box::new(hasher))
    }

    fn accepts(&self, mu: &[u8], signature: &[u8]) -> bool {
        match (mu.try_into(), Signature::<P>::try_from(signature)) {
            (Ok(mu), Ok(signature)) => self.verify_mu(mu, &signature),
            _ => false,
        }
    }
}

/// Computes μ, the standard's digest of the public key, the context and the message.
struct MuHasher<P: MlDsaParams> {
    key: Arc<VerifyingKey<P>>,
    sponge: Shake256,
}

impl<P: MlDsaParams> MuHasher<P> {
    /// The library lends its sponge for one call, but several keys share one pass over a message.
    /// So a first call takes the sponge as the library began it, and a second has it finished.
    fn swap_sponges(&mut self, context: &[u8]) -> Vec<u8> {
        let swap = |theirs: &mut Shake256| {
            std::mem::swap(theirs, &mut self.sponge);
            Ok(())
        };
        self.key
            .compute_mu(swap, context)
            .expect("the context fits, and the closure cannot fail")
            .to_vec()
    }
}

impl<P: MlDsaParams + 'static> Hasher for MuHasher<P> {
    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(Self { key: self.key.clone(), sponge: self.sponge.clone() })
    }

    fn update(&mut self, piece: &[u8]) {
        self.sponge.update(piece);
    }

    fn finish(mut self: Box<Self>) -> Vec<u8> {
        self.swap_sponges(&[])
    }
}
