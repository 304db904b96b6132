//! Making keys, and writing them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use qtesla::keyfile::{self, Fingerprint, Format, envelope};
use qtesla::{Config, KeyKind, SigningKey, SysRng, VerifyingKey};
use zeroize::Zeroizing;

use crate::algorithm::{Algorithm, Family};
use crate::error::{Error, Result};
use crate::oqs::Pair;
use crate::standard::StandardKey;

/// A checked public key of any scheme, with its secret half if that is known.
///
/// Calls that need the secret half otherwise give [`qtesla::Error::WrongKeyKind`]. The secret is
/// never shown by `Debug`. Clones share it, and it is wiped when the last one is dropped.
#[derive(Clone)]
pub struct Key {
    pub(crate) inner: Inner,
    /// Hashing a qTESLA key takes up to a tenth of the time of loading it.
    fingerprint: OnceLock<Fingerprint>,
}

#[derive(Clone)]
pub enum Inner {
    Qtesla(Arc<keyfile::Key>),
    Standard(Arc<StandardKey>),
    Oqs(Arc<Pair>),
}

impl Key {
    /// A fresh secret key, from the operating system's randomness.
    pub fn generate(algorithm: Algorithm, config: &Config) -> Result<Self> {
        Ok(match algorithm.0 {
            Family::Qtesla(set) => Self::secret(SigningKey::random(set, config)?),
            Family::Standard(scheme) => Self::standard(scheme.generate(None, config)?),
            Family::Oqs(hybrid) => Self::oqs(hybrid.generate(config)?),
        })
    }

    /// The secret key that the scheme's specification derives from `seed`. ECDSA has none.
    pub fn from_seed(algorithm: Algorithm, seed: &[u8; 32], config: &Config) -> Result<Self> {
        Ok(match algorithm.0 {
            Family::Qtesla(set) => Self::secret(SigningKey::from_seed(set, seed, config)?),
            Family::Standard(scheme) => Self::standard(scheme.generate(Some(seed), config)?),
            Family::Oqs(_) => return Err(Error::SeedUnsupported),
        })
    }

    /// The key of qTESLA or of a hybrid that [`Self::to_raw`] gave, as OpenSSL passes keys about.
    pub fn from_raw(
        algorithm: Algorithm,
        kind: KeyKind,
        raw: &[u8],
        config: &Config,
    ) -> Result<Self> {
        Ok(match (algorithm.0, kind) {
            (Family::Qtesla(set), KeyKind::Public) => {
                Self::qtesla(keyfile::Key::Public(VerifyingKey::from_bytes(set, raw, config)?))
            }
            (Family::Qtesla(set), KeyKind::Secret) => {
                Self::secret(SigningKey::from_bytes(set, raw, config)?)
            }
            (Family::Oqs(hybrid), KeyKind::Public) => {
                Self::oqs(hybrid.public_from_raw(raw, config)?)
            }
            (Family::Oqs(hybrid), KeyKind::Secret) => {
                Self::oqs(hybrid.secret_from_raw(raw, config)?)
            }
            (Family::Standard(_), _) => return Err(Error::RawUnsupported),
        })
    }

    /// The bytes inside a key file of qTESLA or of a hybrid. No [`Reader`](crate::Reader) takes a
    /// hybrid's from a file.
    pub fn to_raw(&self, kind: KeyKind) -> Result<Zeroizing<Vec<u8>>> {
        match (&self.inner, kind) {
            (Inner::Oqs(pair), KeyKind::Public) => Ok(pair.public_raw().into()),
            (Inner::Oqs(pair), KeyKind::Secret) => pair.secret_raw(),
            (_, KeyKind::Public) => Ok(self.encode_public(Format::Raw)?.into()),
            (_, KeyKind::Secret) => self.encode_secret(Format::Raw, None),
        }
    }

    /// The key's scheme or set.
    pub fn algorithm(&self) -> Algorithm {
        match &self.inner {
            Inner::Qtesla(key) => key.verifying_key().parameter_set().into(),
            Inner::Standard(key) => Algorithm(Family::Standard(key.scheme)),
            Inner::Oqs(pair) => Algorithm(Family::Oqs(pair.hybrid)),
        }
    }

    /// [`KeyKind::Secret`] if it can sign.
    pub fn kind(&self) -> KeyKind {
        match &self.inner {
            Inner::Qtesla(key) => key.kind(),
            Inner::Standard(key) => key.signer().map_or(KeyKind::Public, |_| KeyKind::Secret),
            Inner::Oqs(pair) => pair.qtesla.kind(),
        }
    }

    /// The SHA-256 of the raw public key, which for ECDSA is the uncompressed point.
    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| match &self.inner {
            Inner::Qtesla(key) => key.verifying_key().fingerprint(),
            Inner::Standard(key) => envelope::fingerprint(&key.verifier.to_raw()),
            Inner::Oqs(pair) => envelope::fingerprint(&pair.public_raw()),
        })
    }

    /// The contents of a key file that holds only the public half.
    pub fn encode_public(&self, format: Format) -> Result<Vec<u8>> {
        match &self.inner {
            Inner::Qtesla(key) => Ok(key.verifying_key().encode(format)?),
            Inner::Standard(key) => key.encode_public(format),
            Inner::Oqs(pair) => pair.encode_public(format),
        }
    }

    /// The contents of a secret key file, encrypted if there is a `passphrase`.
    pub fn encode_secret(
        &self,
        format: Format,
        passphrase: Option<&[u8]>,
    ) -> Result<Zeroizing<Vec<u8>>> {
        match (&self.inner, passphrase) {
            (Inner::Qtesla(key), None) => Ok(secret_half(key)?.encode(format)?),
            (Inner::Qtesla(key), Some(passphrase)) => {
                Ok(secret_half(key)?.encode_encrypted(format, passphrase, &mut SysRng)?)
            }
            (Inner::Standard(key), _) => key.encode_secret(format, passphrase),
            (Inner::Oqs(pair), _) => pair.encode_secret(format, passphrase),
        }
    }

    /// What [`SigningKey::upgrade`] makes of a round-2 secret key, plain or hybrid, or nothing for any other.
    pub fn upgrade(&self) -> Option<Self> {
        match &self.inner {
            Inner::Oqs(pair) => pair.upgrade().map(Self::oqs),
            _ => secret_half(self.as_qtesla()?).ok()?.upgrade().map(Self::secret),
        }
    }

    /// The public half under qTESLA's round-2 revision, if its set has one. That revision's
    /// signatures are not bound to their key.
    pub fn as_round2(&self) -> Option<Self> {
        if let Inner::Oqs(pair) = &self.inner {
            return pair.as_round2().map(Self::oqs);
        }
        Some(Self::qtesla(keyfile::Key::Public(self.as_qtesla()?.verifying_key().as_round2()?)))
    }

    /// The public half alone, which does not keep the secret from being wiped.
    pub fn public_half(&self) -> Self {
        let inner = match &self.inner {
            Inner::Qtesla(key) => {
                Inner::Qtesla(keyfile::Key::Public(key.verifying_key().clone()).into())
            }
            Inner::Standard(key) => Inner::Standard(key.public_half().into()),
            Inner::Oqs(pair) => Inner::Oqs(pair.public_half().into()),
        };
        Self { inner, fingerprint: self.fingerprint.clone() }
    }

    /// The core's key, if this is qTESLA. Its calls can reuse a [`qtesla::Workspace`].
    pub fn as_qtesla(&self) -> Option<&keyfile::Key> {
        if let Inner::Qtesla(key) = &self.inner { Some(key) } else { None }
    }

    pub(crate) fn config(&self) -> &Config {
        match &self.inner {
            Inner::Qtesla(key) => key.verifying_key().config(),
            Inner::Standard(key) => &key.config,
            Inner::Oqs(pair) => &pair.ecdsa.config,
        }
    }

    /// A hybrid has both, and any other key has one.
    pub(crate) fn halves(&self) -> (Option<&StandardKey>, Option<&keyfile::Key>) {
        match &self.inner {
            Inner::Qtesla(key) => (None, Some(key)),
            Inner::Standard(key) => (Some(key), None),
            Inner::Oqs(pair) => (Some(&pair.ecdsa), Some(&pair.qtesla)),
        }
    }

    /// The fingerprints of the keys that can sign alone: this one, or a hybrid's two halves.
    pub(crate) fn lone_fingerprints(&self) -> Vec<Fingerprint> {
        let Inner::Oqs(pair) = &self.inner else { return vec![self.fingerprint()] };
        let point = pair.ecdsa.verifier.to_raw();
        vec![envelope::fingerprint(&point), pair.qtesla.verifying_key().fingerprint()]
    }

    pub(crate) fn oqs(pair: Pair) -> Self {
        Self { fingerprint: OnceLock::new(), inner: Inner::Oqs(pair.into()) }
    }

    pub(crate) fn qtesla(key: keyfile::Key) -> Self {
        Self { fingerprint: OnceLock::new(), inner: Inner::Qtesla(key.into()) }
    }

    pub(crate) fn standard(key: StandardKey) -> Self {
        Self { fingerprint: OnceLock::new(), inner: Inner::Standard(key.into()) }
    }

    fn secret(key: SigningKey) -> Self {
        Self::qtesla(keyfile::Key::Secret(key))
    }
}

pub fn secret_half(key: &keyfile::Key) -> Result<&SigningKey> {
    match key {
        keyfile::Key::Secret(key) => Ok(key),
        keyfile::Key::Public(_) => Err(envelope::wrong_kind(KeyKind::Secret).into()),
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({} {} {})", self.algorithm(), self.kind(), self.fingerprint())
    }
}
