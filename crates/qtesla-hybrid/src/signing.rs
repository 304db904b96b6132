//! Signing and verifying.

use std::iter::zip;
use std::sync::Mutex;

use qtesla::{Config, SysRng, Workspace, keyfile};

use crate::error::{Error, Result};
use crate::key::{Inner, Key, secret_half};
use crate::message::{MessageDigest, MessageHasher};
use crate::oqs;
use crate::standard::StandardKey;

/// A hashed message, and a signature.
type Item<'a> = (&'a MessageDigest, &'a [u8]);

impl Key {
    /// Signs `message`. All schemes but Ed25519 hedge with the operating system's randomness.
    pub fn sign_message(&self, message: &[u8]) -> Result<Vec<u8>> {
        self.sign_batch(&[&self.digest(message)?]).remove(0)
    }

    /// A bad signature gives [`qtesla::Error::InvalidSignature`], whatever is wrong with it.
    pub fn verify_message(&self, message: &[u8], signature: &[u8]) -> Result<()> {
        self.verify_batch(&[(&self.digest(message)?, signature)]).remove(0)
    }

    /// Signs each digest, on the threads of the key's [`Config`]. A digest that was not made for
    /// this key fails them all.
    #[must_use]
    pub fn sign_batch(&self, digests: &[&MessageDigest]) -> Vec<Result<Vec<u8>>> {
        self.try_sign_batch(digests).unwrap_or_else(|error| vec![Err(error); digests.len()])
    }

    /// Verifies each digest's signature, with the threads and the rule of [`Self::sign_batch`].
    #[must_use]
    pub fn verify_batch(&self, items: &[(&MessageDigest, &[u8])]) -> Vec<Result<()>> {
        self.try_verify_batch(items).unwrap_or_else(|error| vec![Err(error); items.len()])
    }

    /// For qTESLA's test vectors. The warning on
    /// [`qtesla::SigningKey::sign_digest_with_randomness`] applies.
    pub fn sign_with_randomness(&self, digest: &MessageDigest, r: &[u8; 32]) -> Result<Vec<u8>> {
        let Inner::Qtesla(key) = &self.inner else { return Err(Error::RandomnessUnsupported) };
        let key = secret_half(key)?;
        let digest = digest.for_qtesla(self)?;
        Ok(key.sign_digest_with_randomness(&digest, r, &mut Workspace::new())?.to_vec())
    }

    fn digest(&self, message: &[u8]) -> Result<MessageDigest> {
        let mut hasher = MessageHasher::new([self]);
        hasher.update(message)?;
        Ok(hasher.finish())
    }

    fn try_sign_batch(&self, digests: &[&MessageDigest]) -> Result<Vec<Result<Vec<u8>>>> {
        match &self.inner {
            Inner::Standard(key) => self.sign_standard(key, digests),
            Inner::Qtesla(key) => self.sign_qtesla(key, digests),
            Inner::Oqs(pair) => {
                let ecdsa = self.sign_standard(&pair.ecdsa, digests)?;
                let halves = zip(ecdsa, self.sign_qtesla(&pair.qtesla, digests)?);
                Ok(halves.map(|(ecdsa, qtesla)| Ok(oqs::join(&ecdsa?, &[&qtesla?]))).collect())
            }
        }
    }

    fn try_verify_batch(&self, items: &[Item<'_>]) -> Result<Vec<Result<()>>> {
        match &self.inner {
            Inner::Standard(key) => self.verify_standard(key, items),
            Inner::Qtesla(key) => self.verify_qtesla(key, items),
            Inner::Oqs(pair) => {
                // What does not divide gives two empty halves, and both are refused.
                let halves = items.iter().map(|&(digest, signature)| {
                    let [ecdsa, qtesla] =
                        pair.hybrid.split_signature(signature).unwrap_or_default();
                    ((digest, ecdsa), (digest, qtesla))
                });
                let (ecdsa, qtesla): (Vec<_>, Vec<_>) = halves.unzip();
                let ecdsa = self.verify_standard(&pair.ecdsa, &ecdsa)?;
                let verdicts = zip(ecdsa, self.verify_qtesla(&pair.qtesla, &qtesla)?);
                Ok(verdicts.map(|(ecdsa, qtesla)| ecdsa.and(qtesla)).collect())
            }
        }
    }

    fn sign_standard(
        &self,
        key: &StandardKey,
        digests: &[&MessageDigest],
    ) -> Result<Vec<Result<Vec<u8>>>> {
        let inputs = try_map(digests, |digest| digest.for_standard(self))?;
        Ok(spread(&key.config, &inputs, |input| key.sign(input)))
    }

    fn sign_qtesla(
        &self,
        key: &keyfile::Key,
        digests: &[&MessageDigest],
    ) -> Result<Vec<Result<Vec<u8>>>> {
        let key = secret_half(key)?;
        let signatures =
            key.sign_batch(&try_map(digests, |digest| digest.for_qtesla(self))?, &mut SysRng);
        Ok(signatures.into_iter().map(|signature| Ok(signature?.to_vec())).collect())
    }

    fn verify_standard(&self, key: &StandardKey, items: &[Item<'_>]) -> Result<Vec<Result<()>>> {
        let items = try_map(items, |(digest, bytes)| Ok((digest.for_standard(self)?, *bytes)))?;
        Ok(spread(&key.config, &items, |(input, signature)| key.verify(input, signature)))
    }

    fn verify_qtesla(&self, key: &keyfile::Key, items: &[Item<'_>]) -> Result<Vec<Result<()>>> {
        let items = try_map(items, |(digest, bytes)| Ok((digest.for_qtesla(self)?, *bytes)))?;
        let verdicts = key.verifying_key().verify_batch(&items);
        Ok(verdicts.into_iter().map(|verdict| Ok(verdict?)).collect())
    }
}

fn try_map<'a, T, R>(items: &'a [T], work: impl Fn(&'a T) -> Result<R>) -> Result<Vec<R>> {
    items.iter().map(work).collect()
}

/// Maps `items` in order, on the threads of `config`.
fn spread<T: Sync, R: Send>(config: &Config, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("no worker panics with it").next();
    config.spread(items.len(), || {
        while let Some((item, result)) = next() {
            *result = Some(work(item));
        }
    });
    results.into_iter().map(|result| result.expect("the queue was emptied")).collect()
}
