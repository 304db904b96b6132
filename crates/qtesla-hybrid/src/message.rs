//! One pass over a message, for every key.

use qtesla::ParameterSet;
use qtesla::keyfile::Fingerprint;

use crate::algorithm::Algorithm;
use crate::error::{Error, Result};
use crate::key::Key;
use crate::standard;

/// The longest message for Ed25519, which needs all of it in memory.
const WHOLE_LIMIT: usize = 1 << 30;

/// Hashes a message that arrives in pieces, for several keys, so that all see the same bytes.
///
/// These are the schemes' own hashes: a signature equals that of the whole message.
#[derive(Clone)]
pub struct MessageHasher {
    /// All keys of one set hash alike, so they share a hasher.
    qtesla: Vec<(ParameterSet, Vec<Fingerprint>, qtesla::MessageHasher)>,
    standard: Vec<(Fingerprint, Box<dyn standard::Hasher>)>,
    whole: Option<Vec<u8>>,
}

/// A hashed message, which its hasher's keys can sign or verify.
pub struct MessageDigest {
    qtesla: Vec<(Fingerprint, qtesla::MessageDigest)>,
    standard: Vec<(Fingerprint, Vec<u8>)>,
    whole: Option<Vec<u8>>,
}

impl MessageHasher {
    /// An empty message for `keys`. Either half of a pair stands for both.
    pub fn new<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Self {
        Self::start(keys, &[])
    }

    /// The same under a context string of FIPS 204. Every key must be ML-DSA's.
    pub fn with_context<'a>(
        keys: impl IntoIterator<Item = &'a Key>,
        context: &[u8],
    ) -> Result<Self> {
        const ML_DSA: [Algorithm; 3] =
            [Algorithm::ML_DSA_44, Algorithm::ML_DSA_65, Algorithm::ML_DSA_87];
        let keys = Vec::from_iter(keys);
        if !keys.iter().all(|key| ML_DSA.contains(&key.algorithm())) {
            return Err(Error::ContextUnsupported);
        }
        u8::try_from(context.len()).map_err(|_| Error::ContextTooLong)?;
        Ok(Self::start(keys, context))
    }

    /// [`Self::with_context`] if there is a context, and otherwise [`Self::new`].
    pub fn with_optional_context<'a>(
        keys: impl IntoIterator<Item = &'a Key>,
        context: Option<&[u8]>,
    ) -> Result<Self> {
        match context {
            Some(context) => Self::with_context(keys, context),
            None => Ok(Self::new(keys)),
        }
    }

    fn start<'a>(keys: impl IntoIterator<Item = &'a Key>, context: &[u8]) -> Self {
        let mut all = Self { qtesla: Vec::new(), standard: Vec::new(), whole: None };
        for key in keys {
            let owner = key.fingerprint();
            let (standard, qtesla) = key.halves();
            if let Some(key) = qtesla.map(|key| key.verifying_key()) {
                match all.qtesla.iter_mut().find(|(set, ..)| *set == key.parameter_set()) {
                    Some((_, owners, _)) => owners.push(owner),
                    None => all.qtesla.push((key.parameter_set(), vec![owner], key.hasher())),
                }
            }
            match standard.map(|key| key.verifier.clone().hasher(context)) {
                Some(Some(hasher)) => all.standard.push((owner, hasher)),
                Some(None) => all.whole = Some(Vec::new()),
                None => {}
            }
        }
        all
    }

    /// Whether this and its digest hold the whole message, as an Ed25519 key makes them.
    pub fn holds_message(&self) -> bool {
        self.whole.is_some()
    }

    /// Fails now if `len` more bytes could not be held. Calling it is optional.
    pub fn reserve(&mut self, len: u64) -> Result<()> {
        let Some(whole) = &mut self.whole else { return Ok(()) };
        if len > (WHOLE_LIMIT - whole.len()) as u64 {
            return Err(Error::MessageTooLong);
        }
        whole.try_reserve(len as usize).map_err(|_| Error::OutOfMemory)
    }

    /// Appends to the message. After an error, no key has seen any of `piece`.
    pub fn update(&mut self, piece: &[u8]) -> Result<()> {
        Self::update_each([(self, piece)])
    }

    /// Appends each piece to its own message. qTESLA's hashes run side by side, which is several
    /// times faster. After an error, no key has seen any piece.
    pub fn update_each<'a>(
        pieces: impl IntoIterator<Item = (&'a mut Self, &'a [u8])>,
    ) -> Result<()> {
        let mut pieces = Vec::from_iter(pieces);
        pieces.iter_mut().try_for_each(|(all, piece)| all.reserve(piece.len() as u64))?;
        let mut together = Vec::new();
        for (all, piece) in pieces {
            together.extend(all.qtesla.iter_mut().map(|(.., hasher)| (hasher, piece)));
            all.standard.iter_mut().for_each(|(_, hasher)| hasher.update(piece));
            if let Some(whole) = &mut all.whole {
                whole.extend_from_slice(piece);
            }
        }
        qtesla::MessageHasher::update_each(together);
        Ok(())
    }

    /// How many such messages [`update_each`](Self::update_each) takes at once.
    pub fn lanes(&self) -> usize {
        self.qtesla.first().map_or(1, |(.., hasher)| hasher.lanes())
    }

    /// Ends the message.
    pub fn finish(self) -> MessageDigest {
        let qtesla = self.qtesla.into_iter().flat_map(|(_, owners, hasher)| {
            let digest = hasher.finish();
            owners.into_iter().map(move |owner| (owner, digest.clone()))
        });
        let standard = self.standard.into_iter().map(|(owner, hasher)| (owner, hasher.finish()));
        MessageDigest { qtesla: qtesla.collect(), standard: standard.collect(), whole: self.whole }
    }
}

impl MessageDigest {
    /// The digest that [`Key::as_qtesla`] takes.
    pub fn for_qtesla(&self, key: &Key) -> Result<qtesla::MessageDigest> {
        owned_by(key, &self.qtesla).cloned().ok_or(Error::NotHashedForKey)
    }

    /// Never the message in place of a hash: ECDSA would take it for one, and pass forgeries.
    pub(crate) fn for_standard(&self, key: &Key) -> Result<&[u8]> {
        let takes_whole = key.algorithm() == Algorithm::ED25519;
        let input = if takes_whole { self.whole.as_ref() } else { owned_by(key, &self.standard) };
        input.map(Vec::as_slice).ok_or(Error::NotHashedForKey)
    }
}

fn owned_by<'a, T>(key: &Key, hashes: &'a [(Fingerprint, T)]) -> Option<&'a T> {
    hashes.iter().find(|(owner, _)| *owner == key.fingerprint()).map(|(_, hash)| hash)
}
