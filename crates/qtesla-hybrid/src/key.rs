//! Making keys, and writing them.

use std::fmt;
use std::sync::Arc;

use qtesla::keyfile::{self, Fingerprint, Format, envelope};
use qtesla::{Config, KeyKind, SigningKey, SysRng};
use zeroize::Zeroizing;

use crate::algorithm::{Algorithm, Family};
use crate::error::Result;
use crate::standard::StandardKey;

/// A checked public key of any scheme, with its secret half if that is known.
///
/// Calls that need the secret half otherwise give [`qtesla::Error::WrongKeyKind`]. The secret is
/// never shown by `Debug`. Clones share it, and it is wiped when the last one is dropped.
#[derive(Clone)]
pub struct Key {
    pub(crate) inner: Inner,
    fingerprint: Fingerprint,
}

#[derive(Clone)]
pub enum Inner {
    Qtesla(Arc<keyfile::Key>),
    Standard(Arc<StandardKey>),
}

impl Key {
    /// A fresh secret key, from the operating system's randomness.
    pub fn generate(algorithm: Algorithm, config: &Config) -> Result<Self> {
        Ok(match algorithm.0 {
            Family::Qtesla(set) => Self::secret(SigningKey::random(set, config)?),
            Family::Standard(scheme) => Self::standard(scheme.generate(None, config)?),
        })
    }

    /// The secret key that the scheme's specification derives from `seed`. ECDSA has none.
    pub fn from_seed(algorithm: Algorithm, seed: &[u8; 32], config: &Config) -> Result<Self> {
        Ok(match algorithm.0 {
            Family::Qtesla(set) => Self::secret(SigningKey::from_seed(set, seed, config)?),
            Family::Standard(scheme) => Self::standard(scheme.generate(Some(seed), config)?),
        })
    }

    /// The key's scheme or set.
    pub fn algorithm(&self) -> Algorithm {
        match &self.inner {
            Inner::Qtesla(key) => key.verifying_key().parameter_set().into(),
            Inner::Standard(key) => Algorithm(Family::Standard(key.scheme)),
        }
    }

    /// [`KeyKind::Secret`] if it can sign.
    pub fn kind(&self) -> KeyKind {
        match &self.inner {
            Inner::Qtesla(key) => key.kind(),
            Inner::Standard(key) => key.signer().map_or(KeyKind::Public, |_| KeyKind::Secret),
        }
    }

    /// The SHA-256 of the raw public key, which for ECDSA is the uncompressed point.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The contents of a key file that holds only the public half.
    pub fn encode_public(&self, format: Format) -> Result<Vec<u8>> {
        match &self.inner {
            Inner::Qtesla(key) => Ok(key.verifying_key().encode(format)?),
            Inner::Standard(key) => key.encode_public(format),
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
        }
    }

    /// What [`SigningKey::upgrade`] makes of a round-2 qTESLA secret key, or nothing for any other.
    pub fn upgrade(&self) -> Option<Self> {
        let Inner::Qtesla(key) = &self.inner else { return None };
        secret_half(key).ok()?.upgrade().map(Self::secret)
    }

    /// The public half under qTESLA's round-2 revision, if its set has one. That revision's
    /// signatures are not bound to their key.
    pub fn as_round2(&self) -> Option<Self> {
        let Inner::Qtesla(key) = &self.inner else { return None };
        Some(Self::qtesla(keyfile::Key::Public(key.verifying_key().as_round2()?)))
    }

    /// The public half alone, which does not keep the secret from being wiped.
    pub fn public_half(&self) -> Self {
        let inner = match &self.inner {
            Inner::Qtesla(key) => {
                Inner::Qtesla(keyfile::Key::Public(key.verifying_key().clone()).into())
            }
            Inner::Standard(key) => Inner::Standard(key.public_half().into()),
        };
        Self { inner, fingerprint: self.fingerprint }
    }

    /// The core's key, if this is qTESLA. Its calls can reuse a [`qtesla::Workspace`].
    pub fn as_qtesla(&self) -> Option<&keyfile::Key> {
        if let Inner::Qtesla(key) = &self.inner { Some(key) } else { None }
    }

    pub(crate) fn config(&self) -> &Config {
        match &self.inner {
            Inner::Qtesla(key) => key.verifying_key().config(),
            Inner::Standard(key) => &key.config,
        }
    }

    pub(crate) fn qtesla(key: keyfile::Key) -> Self {
        Self { fingerprint: key.verifying_key().fingerprint(), inner: Inner::Qtesla(key.into()) }
    }

    pub(crate) fn standard(key: StandardKey) -> Self {
        let fingerprint = envelope::fingerprint(&key.verifier.to_raw());
        Self { fingerprint, inner: Inner::Standard(key.into()) }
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
        write!(f, "Key({} {} {})", self.algorithm(), self.kind(), self.fingerprint)
    }
}
