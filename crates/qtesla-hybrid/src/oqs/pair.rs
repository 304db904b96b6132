//! A hybrid's key. Nothing here gives out one half alone.

use qtesla::keyfile::{self, Format, envelope};
use qtesla::pkcs8::PrivateKeyInfoRef;
use qtesla::pkcs8::der::Decode;
use qtesla::pkcs8::der::asn1::OctetStringRef;
use qtesla::{Config, KeyKind, SigningKey, VerifyingKey};
use zeroize::Zeroizing;

use super::{Hybrid, join, split};
use crate::error::{Error, Result};
use crate::standard::{StandardKey, public_file, secret_file};

pub struct Pair {
    pub hybrid: &'static Hybrid,
    pub ecdsa: StandardKey,
    pub qtesla: keyfile::Key,
}

impl Hybrid {
    pub fn generate(&'static self, config: &Config) -> Result<Pair> {
        let qtesla = keyfile::Key::Secret(SigningKey::random(self.set(), config)?);
        Ok(Pair { hybrid: self, ecdsa: self.curve.generate(None, config)?, qtesla })
    }

    pub fn public_from_raw(&'static self, raw: &[u8], config: &Config) -> Result<Pair> {
        let fits = |[point, rest]: &[&[u8]; 2]| {
            point.len() == self.point_bytes && rest.len() == self.set().public_key_bytes()
        };
        let [point, rest] = split(raw).filter(fits).ok_or_else(|| self.misfit(KeyKind::Public))?;
        let qtesla = keyfile::Key::Public(VerifyingKey::from_bytes(self.set(), rest, config)?);
        Ok(Pair { hybrid: self, ecdsa: self.curve.public_from_raw(point, config)?, qtesla })
    }

    /// The qTESLA half is its secret key and then its public key.
    pub fn secret_from_raw(&'static self, raw: &[u8], config: &Config) -> Result<Pair> {
        let halves = self.split_secret(raw).ok_or_else(|| self.misfit(KeyKind::Secret))?;
        let [stored, rest] = halves;
        let (secret, public) = rest.split_at(self.set().secret_key_bytes());
        let key = SigningKey::from_bytes(self.set(), secret, config)?;
        if key.verifying_key().as_bytes() != public {
            return Err(qtesla::Error::SecretKeyInconsistent.into());
        }
        let ecdsa = self.curve.secret_from_stored(stored, config)?;
        Ok(Pair { hybrid: self, ecdsa, qtesla: keyfile::Key::Secret(key) })
    }

    /// A secret key shows its revision by its length.
    pub fn read_secret(
        &'static self,
        info: &PrivateKeyInfoRef<'_>,
        config: &Config,
    ) -> Result<Pair> {
        let raw = <&OctetStringRef>::from_der(info.private_key.as_bytes());
        let raw = raw.map_err(|_| Error::InvalidSecretKey)?.as_bytes();
        let older = self.round2().filter(|older| older.split_secret(raw).is_some());
        let pair = older.unwrap_or(self).secret_from_raw(raw, config)?;
        if info.public_key.is_some_and(|bits| bits.as_bytes() != Some(&pair.public_raw())) {
            return Err(qtesla::Error::SecretKeyInconsistent.into());
        }
        Ok(pair)
    }

    fn split_secret<'a>(&self, raw: &'a [u8]) -> Option<[&'a [u8]; 2]> {
        let qtesla_bytes = self.set().secret_key_bytes() + self.set().public_key_bytes();
        split(raw).filter(|[_, rest]| rest.len() == qtesla_bytes)
    }

    fn misfit(&self, kind: KeyKind) -> Error {
        let as_round1 = envelope::as_round_1(&self.identifier()).map(Error::from);
        as_round1.unwrap_or(Error::HybridLayout { scheme: self.name, kind })
    }
}

impl Pair {
    pub fn public_raw(&self) -> Vec<u8> {
        join(&self.ecdsa.verifier.to_raw(), &[self.qtesla.verifying_key().as_bytes()])
    }

    pub fn secret_raw(&self) -> Result<Zeroizing<Vec<u8>>> {
        let keyfile::Key::Secret(key) = &self.qtesla else {
            return Err(envelope::wrong_kind(KeyKind::Secret).into());
        };
        let qtesla = [key.as_bytes(), key.verifying_key().as_bytes()];
        Ok(Zeroizing::new(join(&self.ecdsa.stored_secret()?, &qtesla)))
    }

    pub fn encode_public(&self, format: Format) -> Result<Vec<u8>> {
        public_file(self.hybrid.identifier(), &self.public_raw(), format)
    }

    pub fn encode_secret(
        &self,
        format: Format,
        passphrase: Option<&[u8]>,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let raw = self.secret_raw()?;
        let stored = envelope::to_der(&OctetStringRef::new(&raw).expect("a key is short"));
        secret_file(self.hybrid.identifier(), &stored, format, passphrase)
    }

    pub fn public_half(&self) -> Self {
        let qtesla = keyfile::Key::Public(self.qtesla.verifying_key().clone());
        Self { hybrid: self.hybrid, ecdsa: self.ecdsa.public_half(), qtesla }
    }

    pub fn as_round2(&self) -> Option<Self> {
        let qtesla = keyfile::Key::Public(self.qtesla.verifying_key().as_round2()?);
        Some(Self { hybrid: self.hybrid.twin(), ecdsa: self.ecdsa.public_half(), qtesla })
    }

    pub fn upgrade(&self) -> Option<Self> {
        let keyfile::Key::Secret(key) = &self.qtesla else { return None };
        let qtesla = keyfile::Key::Secret(key.upgrade()?);
        Some(Self { hybrid: self.hybrid.twin(), ecdsa: self.ecdsa.clone(), qtesla })
    }
}
