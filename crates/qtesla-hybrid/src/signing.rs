//! Signing and verifying.

use std::sync::Mutex;

use qtesla::{Config, SysRng, Workspace};

use crate::error::{Error, Result};
use crate::key::{Inner, Key, secret_half};
use crate::message::{MessageDigest, MessageHasher};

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
            Inner::Standard(key) => {
                let inputs = try_map(digests, |digest| digest.for_standard(self))?;
                Ok(spread(&key.config, &inputs, |input| key.sign(input)))
            }
            Inner::Qtesla(key) => {
                let key = secret_half(key)?;
                let digests = try_map(digests, |digest| digest.for_qtesla(self))?;
                let signatures = key.sign_batch(&digests, &mut SysRng);
                Ok(signatures.into_iter().map(|signature| Ok(signature?.to_vec())).collect())
            }
        }
    }

    fn try_verify_batch(&self, items: &[(&MessageDigest, &[u8])]) -> Result<Vec<Result<()>>> {
        match &self.inner {
            Inner::Standard(key) => {
                let items =
                    try_map(items, |(digest, bytes)| Ok((digest.for_standard(self)?, *bytes)))?;
                Ok(spread(&key.config, &items, |(input, signature)| key.verify(input, signature)))
            }
            Inner::Qtesla(key) => {
                let items =
                    try_map(items, |(digest, bytes)| Ok((digest.for_qtesla(self)?, *bytes)))?;
                let verdicts = key.verifying_key().verify_batch(&items);
                Ok(verdicts.into_iter().map(|verdict| Ok(verdict?)).collect())
            }
        }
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
