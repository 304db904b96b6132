//! The standard schemes that sign beside qTESLA. Their libraries do all the cryptography.

pub mod ecdsa;
pub mod ed25519;
pub mod ml_dsa;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use qtesla::keyfile::{Format, envelope};
use qtesla::pkcs8::der::Tag;
use qtesla::pkcs8::der::asn1::AnyRef;
use qtesla::pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef};
use qtesla::rand_core::TryRng;
use qtesla::spki::SubjectPublicKeyInfoRef;
use qtesla::{Config, KeyKind, SysRng};
use zeroize::Zeroizing;

use crate::error::{Error, Result};

type Seed = [u8; 32];

pub static SCHEMES: [&Scheme; 6] = [
    &ml_dsa::ML_DSA_44,
    &ml_dsa::ML_DSA_65,
    &ml_dsa::ML_DSA_87,
    &ecdsa::P256,
    &ecdsa::P384,
    &ed25519::ED25519,
];

pub struct Scheme {
    pub name: &'static str,
    pub status_reason: &'static str,
    pub signature_bytes: RangeInclusive<usize>,
    pub algorithm: ObjectIdentifier,
    pub curve: Option<ObjectIdentifier>,
    /// From the contents of SubjectPublicKeyInfo's bit string.
    public: fn(&[u8]) -> Option<Box<dyn Verifier>>,
    /// From the contents of PKCS#8's octet string.
    secret: fn(&[u8]) -> Result<Box<dyn Signer>>,
    /// From a seed, or fresh.
    make: fn(Option<&Seed>) -> Result<Box<dyn Signer>>,
}

/// `input` here and in [`Signer`] is what the key's hasher gave, or without one the message.
pub trait Verifier: Send + Sync {
    /// The one spelling of the key that is written and fingerprinted.
    fn to_raw(&self) -> Vec<u8>;
    /// Nothing, if the scheme needs the whole message. Only ML-DSA is ever given a `context`.
    fn hasher(self: Arc<Self>, context: &[u8]) -> Option<Box<dyn Hasher>>;
    fn accepts(&self, input: &[u8], signature: &[u8]) -> bool;
}

pub trait Signer: Send + Sync {
    fn verifier(&self) -> Box<dyn Verifier>;
    /// What [`Scheme::secret`] reads.
    fn to_stored(&self) -> Zeroizing<Vec<u8>>;
    fn sign(&self, input: &[u8]) -> Option<Vec<u8>>;
}

pub trait Hasher: Send {
    fn update(&mut self, piece: &[u8]);
    fn finish(self: Box<Self>) -> Vec<u8>;
    fn duplicate(&self) -> Box<dyn Hasher>;
}

impl Clone for Box<dyn Hasher> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

#[derive(Clone)]
pub struct StandardKey {
    pub scheme: &'static Scheme,
    pub verifier: Arc<dyn Verifier>,
    /// It stays in its box, since moving it would leave an unwiped copy.
    signer: Option<Arc<Box<dyn Signer>>>,
    pub config: Config,
}

impl Scheme {
    pub fn of(algorithm: &AlgorithmIdentifierRef<'_>) -> Option<&'static Self> {
        // JDK 17 adds a NULL when it re-encodes a key that it does not know.
        let parameters = algorithm.parameters.filter(|&parameters| parameters != AnyRef::NULL);
        let algorithm = AlgorithmIdentifierRef { parameters, ..*algorithm };
        SCHEMES.into_iter().find(|scheme| scheme.identifier() == algorithm)
    }

    /// Says why a key of a curve is of none of the schemes.
    pub fn check_curve(algorithm: &AlgorithmIdentifierRef<'_>) -> Result<()> {
        let curve = algorithm.parameters.filter(|_| algorithm.oid == ecdsa::P256.algorithm);
        match curve.map(|curve| curve.decode_as::<ObjectIdentifier>()) {
            None => Ok(()),
            Some(Ok(curve)) => Err(Error::OtherCurve { curve: curve.to_string() }),
            Some(Err(_)) => Err(Error::CurveForm { option: "-ec_param_enc named_curve" }),
        }
    }

    pub fn generate(&'static self, seed: Option<&Seed>, config: &Config) -> Result<StandardKey> {
        Ok(self.pair(self.wiping_stack(|| (self.make)(seed))?, config))
    }

    pub fn read_public(
        &'static self,
        info: &SubjectPublicKeyInfoRef<'_>,
        config: &Config,
    ) -> Result<StandardKey> {
        self.public_from_raw(info.subject_public_key.as_bytes().unwrap_or_default(), config)
    }

    pub fn public_from_raw(&'static self, raw: &[u8], config: &Config) -> Result<StandardKey> {
        self.curve.map_or(Ok(()), |_| ecdsa::check_form(raw))?;
        let verifier = (self.public)(raw).ok_or(Error::InvalidPublicKey { scheme: self.name })?;
        Ok(StandardKey {
            scheme: self,
            verifier: verifier.into(),
            signer: None,
            config: config.clone(),
        })
    }

    pub fn secret_from_stored(
        &'static self,
        stored: &[u8],
        config: &Config,
    ) -> Result<StandardKey> {
        Ok(self.pair(self.wiping_stack(|| (self.secret)(stored))?, config))
    }

    pub fn read_secret(
        &'static self,
        info: &PrivateKeyInfoRef<'_>,
        config: &Config,
    ) -> Result<StandardKey> {
        let key = self.secret_from_stored(info.private_key.as_bytes(), config)?;
        if let Some(attached) = info.public_key {
            let attached = attached.as_bytes().and_then(self.public);
            if attached.is_none_or(|attached| attached.to_raw() != key.verifier.to_raw()) {
                return Err(qtesla::Error::SecretKeyInconsistent.into());
            }
        }
        Ok(key)
    }

    /// Which half `file` is, if it has the length of one of this scheme's bare keys. Both of Ed25519's
    /// have 32 bytes, so there only the `wanted` kind tells.
    pub fn kind_of_bare(&self, file: &[u8], wanted: Option<KeyKind>) -> Option<KeyKind> {
        match (file.len(), self.curve) {
            _ if str::from_utf8(file).is_ok() && envelope::is_text(file) => None,
            _ if envelope::is_whole_der(file) => None,
            (32, None) if *self == ed25519::ED25519 => wanted,
            (32, None) => Some(KeyKind::Secret),
            (_, None) => {
                ml_dsa::bare_key(file).filter(|found| found.0 == self).map(|found| found.1)
            }
            (_, Some(_)) => (self.public)(file).map(|_| KeyKind::Public),
        }
    }

    /// The DER around a key's bare bytes.
    pub fn wrapped(&self, kind: KeyKind, bare: &[u8]) -> Zeroizing<Vec<u8>> {
        match kind {
            KeyKind::Public => envelope::public_file(self.identifier(), bare, Format::Der).into(),
            KeyKind::Secret => envelope::secret_file(
                self.identifier(),
                &tagged(Tag::OctetString, bare),
                Format::Der,
            ),
        }
    }

    fn pair(&'static self, signer: Box<dyn Signer>, config: &Config) -> StandardKey {
        let (verifier, signer) = (signer.verifier().into(), Some(Arc::new(signer)));
        StandardKey { scheme: self, verifier, signer, config: config.clone() }
    }

    /// The libraries leave copies of their keys on the stack, and ML-DSA's goes far deeper than the
    /// core wipes.
    fn wiping_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        const ML_DSA_87_DEPTH: usize = 768 * 1024;

        let result = envelope::wiping_deeply(work);
        if self.curve.is_none() {
            zeroize::zeroize_stack::<ML_DSA_87_DEPTH>();
        }
        result
    }

    fn identifier(&self) -> AlgorithmIdentifierRef<'_> {
        let parameters = self.curve.as_ref().map(Into::into);
        AlgorithmIdentifierRef { oid: self.algorithm, parameters }
    }
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Scheme {}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl StandardKey {
    pub fn public_half(&self) -> Self {
        Self { signer: None, ..self.clone() }
    }

    pub fn signer(&self) -> Result<&dyn Signer> {
        self.signer
            .as_deref()
            .map(Box::as_ref)
            .ok_or_else(|| envelope::wrong_kind(KeyKind::Secret).into())
    }

    /// A faulty signature can give the key away. Ed25519 is deterministic, so there one faulty and
    /// one sound signature of the same message are enough, and it is always checked.
    pub fn sign(&self, input: &[u8]) -> Result<Vec<u8>> {
        let signer = self.signer()?;
        let signature =
            self.scheme.wiping_stack(|| signer.sign(input)).ok_or(Error::RandomSource)?;
        let is_checked = self.config.verifies_after_signing() || *self.scheme == ed25519::ED25519;
        if is_checked && !self.verifier.accepts(input, &signature) {
            return Err(qtesla::Error::SelfCheckFailed.into());
        }
        Ok(signature)
    }

    pub fn verify(&self, input: &[u8], signature: &[u8]) -> Result<()> {
        let is_valid = self.verifier.accepts(input, signature);
        if is_valid { Ok(()) } else { Err(qtesla::Error::InvalidSignature.into()) }
    }

    pub fn stored_secret(&self) -> Result<Zeroizing<Vec<u8>>> {
        let signer = self.signer()?;
        Ok(self.scheme.wiping_stack(|| signer.to_stored()))
    }

    pub fn encode_public(&self, format: Format) -> Result<Vec<u8>> {
        public_file(self.scheme.identifier(), &self.verifier.to_raw(), format)
    }

    pub fn encode_secret(
        &self,
        format: Format,
        passphrase: Option<&[u8]>,
    ) -> Result<Zeroizing<Vec<u8>>> {
        secret_file(self.scheme.identifier(), &self.stored_secret()?, format, passphrase)
    }
}

pub fn public_file(
    algorithm: AlgorithmIdentifierRef<'_>,
    raw: &[u8],
    format: Format,
) -> Result<Vec<u8>> {
    Ok(envelope::public_file(algorithm, raw, not_raw(format)?))
}

pub fn secret_file(
    algorithm: AlgorithmIdentifierRef<'_>,
    stored: &[u8],
    format: Format,
    passphrase: Option<&[u8]>,
) -> Result<Zeroizing<Vec<u8>>> {
    let format = not_raw(format)?;
    let plain = |format| envelope::secret_file(algorithm, stored, format);
    let Some(passphrase) = passphrase else { return Ok(plain(format)) };
    Ok(envelope::encrypt(&plain(Format::Der), format, passphrase, &mut SysRng)?)
}

/// Most raw keys would be 32 bytes, and nothing could tell them apart again.
fn not_raw(format: Format) -> Result<Format> {
    if format == Format::Raw { Err(Error::RawUnsupported) } else { Ok(format) }
}

fn tagged(tag: Tag, secret: &[u8]) -> Zeroizing<Vec<u8>> {
    envelope::to_der(&AnyRef::new(tag, secret).expect("a key is far below DER's limit"))
}

fn seed_or_fresh(seed: Option<&Seed>) -> Result<Zeroizing<Seed>> {
    let mut bytes = Zeroizing::new([0; _]);
    match seed {
        Some(seed) => bytes.copy_from_slice(seed),
        None => SysRng.try_fill_bytes(&mut *bytes).map_err(|_| Error::RandomSource)?,
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faulty_signature_is_withheld_for_ed25519_and_where_the_config_asks() {
        for scheme in SCHEMES {
            for checks in [false, true] {
                let config = Config::new().verify_after_signing(checks);
                let mut key = scheme.generate(None, &config).unwrap();
                key.verifier = scheme.generate(None, &config).unwrap().verifier;
                let is_withheld = checks || scheme.name == "Ed25519";
                let expected = is_withheld.then_some(qtesla::Error::SelfCheckFailed.into());
                assert_eq!(key.sign(&[1; 64]).err(), expected, "{scheme:?}");
            }
        }
    }
}
