//! The library's operations, with the state that Java's threads need around them.

use std::convert::Infallible;

use qtesla::rand_core::{TryCryptoRng, TryRng, utils};
use qtesla::{Config, Error, MessageDigest, Signature, SigningKey, VerifyingKey, Workspace};

use crate::boundary::Failure;
use crate::shared::Shared;

pub enum Key {
    Public(VerifyingKey),
    Secret(SigningKey),
}

/// Those that no call is using. They are not thread-local, since glibc keeps a library mapped
/// while any thread has a destructor in it.
static WORKSPACES: Shared<Vec<Workspace>> = Shared::new(Vec::new());

impl Key {
    pub fn generate(set: &str, seed: Option<&[u8]>, config: &Config) -> Result<Self, Failure> {
        let set = set.parse()?;
        Ok(Self::Secret(with_stack(|| match seed {
            Some(seed) => SigningKey::from_seed(set, as_seed(seed), config),
            None => SigningKey::random(set, config),
        })?))
    }

    pub fn load(set: &str, raw: &[u8], secret: bool, config: &Config) -> Result<Self, Failure> {
        let set = set.parse()?;
        with_stack(|| match secret {
            true => SigningKey::from_bytes(set, raw, config).map(Self::Secret),
            false => VerifyingKey::from_bytes(set, raw, config).map(Self::Public),
        })
        .map_err(Failure::Key)
    }

    pub fn public(&self) -> &VerifyingKey {
        match self {
            Self::Public(key) => key,
            Self::Secret(key) => key.verifying_key(),
        }
    }

    pub fn secret(&self) -> Result<&SigningKey, Failure> {
        match self {
            Self::Public(_) => Err(Failure::Provider("this is a public key".into())),
            Self::Secret(key) => Ok(key),
        }
    }

    /// Only test vectors have randomness that is not `fresh`.
    pub fn sign(
        &self,
        digest: &MessageDigest,
        randomness: &[u8],
        fresh: bool,
    ) -> Result<Signature, Failure> {
        let key = self.secret()?;
        let r = as_seed(randomness);
        with_workspace(|workspace| match fresh {
            true => key.sign_digest(digest, &mut Drawn(r), workspace),
            false => key.sign_digest_with_randomness(digest, r, workspace),
        })
        .map_err(Failure::Signature)
    }

    pub fn verify(&self, digest: &MessageDigest, signature: &[u8]) -> Result<bool, Failure> {
        match with_workspace(|workspace| self.public().verify_digest(digest, signature, workspace))
        {
            Ok(()) => Ok(true),
            Err(Error::InvalidSignature) => Ok(false),
            Err(other) => Err(other.into()),
        }
    }
}

fn as_seed(bytes: &[u8]) -> &[u8; 32] {
    bytes.try_into().expect("a seed has 32 bytes")
}

/// The JVM leaves native code less stack than the library wipes, and an overflow here would kill
/// the process. So a nearly full stack is swapped for a new one. `work` must not call the JVM.
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const NEEDED_BYTES: usize = 160 << 10;
    stacker::maybe_grow(NEEDED_BYTES, 2 * NEEDED_BYTES, work)
}

fn with_workspace<T>(work: impl FnOnce(&mut Workspace) -> T) -> T {
    let mut workspace = WORKSPACES.lock().pop().unwrap_or_default();
    let result = with_stack(|| work(&mut workspace));
    WORKSPACES.lock().push(workspace);
    result
}

pub fn free_workspaces() {
    *WORKSPACES.lock() = Vec::new();
}

/// Hands the library the bytes that Java drew from the caller's `SecureRandom`, each once.
struct Drawn<'a>(&'a [u8]);

impl TryRng for Drawn<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.copy_from_slice(self.0.split_off(..out.len()).expect("signing draws 32 bytes"));
        Ok(())
    }
}

impl TryCryptoRng for Drawn<'_> {}
