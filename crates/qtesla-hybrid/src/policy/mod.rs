//! Who must have signed.

mod file;
mod judging;
mod verdict;

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::key::Key;
use crate::signature_file::KeyId;
pub use verdict::{Approval, Fault, Objection, Refusal, ValidSignature, Verdict};

/// A person or a machine, who has signed only once every one of these keys has.
#[derive(Clone, Debug)]
pub struct Signer {
    /// What a [`Verdict`] calls the signer.
    pub name: String,
    /// Such as the two halves of a hybrid pair.
    pub keys: Vec<Key>,
}

/// Signers, and how many of them must have signed.
///
/// ```
/// use qtesla_hybrid::{Algorithm, Key, Policy, SignatureFile, Verdict, qtesla::Config};
///
/// let [old, new] = [(); 2].map(|()| Key::generate(Algorithm::ED25519, &Config::new()).unwrap());
/// let bytes = new.sign_message(b"release 1.0")?;
/// let found = [SignatureFile::new("app.sig".into(), None, bytes)];
///
/// let either = Policy::any_of([old.clone(), new.clone()])?;
/// assert!(matches!(either.verify(b"release 1.0", &found)?, Verdict::Accepted(_)));
/// let both = Policy::all_of([old, new])?;
/// assert!(matches!(both.verify(b"release 1.0", &found)?, Verdict::Refused(_)));
/// # Ok::<(), qtesla_hybrid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Policy {
    signers: Vec<Signer>,
    threshold: usize,
    /// Each key once, though it may be several signers'.
    members: Vec<Member>,
    /// For each signer, where its keys are among the members.
    seats: Vec<Vec<usize>>,
    accepts_round2: bool,
}

#[derive(Clone, Debug)]
struct Member {
    key: Key,
    /// Its other reading, which few runs need.
    round2: OnceLock<Option<Key>>,
}

impl Policy {
    /// The most keys that a policy may have, since a signature may be tried under each.
    pub const MOST_KEYS: usize = 256;

    /// Refuses a policy that nobody could meet, that one key could meet twice, or that trusts a
    /// hybrid's half beside the hybrid. Each key must have the opt-in that its set needs.
    pub fn new(signers: Vec<Signer>, threshold: usize) -> Result<Self> {
        check_counts(signers.iter().map(|signer| (&*signer.name, signer.keys.len())), threshold)?;
        let mut members = Vec::<Member>::new();
        let mut seats = Vec::new();
        let mut owners = HashMap::<KeyId, &Signer>::new();
        for signer in &signers {
            for id in signer.short_names()? {
                if let Some(other) = owners.insert(id, signer).filter(|_| threshold > 1) {
                    return Err(invalid(format!(
                        "signers {:?} and {:?} share the key {id}, so one person could count twice",
                        other.name, signer.name
                    )));
                }
            }
            let seat = |key: &Key| {
                let is_same = |member: &Member| {
                    member.key.fingerprint() == key.fingerprint()
                        && member.key.algorithm() == key.algorithm()
                };
                members.iter().position(is_same).unwrap_or_else(|| {
                    members.push(Member { key: key.clone(), round2: OnceLock::new() });
                    members.len() - 1
                })
            };
            seats.push(signer.keys.iter().map(seat).collect());
            if members.len() > Self::MOST_KEYS {
                return Err(Error::TooManyKeys);
            }
        }
        check_halves(members.iter().map(|member| &member.key))?;
        Ok(Self { signers, threshold, members, seats, accepts_round2: false })
    }

    /// Every one of `keys` must have signed.
    pub fn all_of(keys: impl IntoIterator<Item = Key>) -> Result<Self> {
        let keys = Vec::from_iter(keys);
        Self::new(Vec::from_iter((!keys.is_empty()).then(|| Signer::unnamed(keys))), 1)
    }

    /// Any one of `keys` may have signed.
    pub fn any_of(keys: impl IntoIterator<Item = Key>) -> Result<Self> {
        Self::new(keys.into_iter().map(|key| Signer::unnamed(vec![key])).collect(), 1)
    }

    /// Where a qTESLA key's file cannot tell its revision, also accepts a round-2 signature, which
    /// is not bound to its key.
    #[must_use]
    pub fn accept_round2(self, accepts_round2: bool) -> Self {
        Self { accepts_round2, ..self }
    }

    /// In the order that they were given.
    pub fn signers(&self) -> &[Signer] {
        &self.signers
    }

    /// How many signers must have signed.
    pub fn threshold(&self) -> usize {
        self.threshold
    }

    /// Each key once.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.members.iter().map(|member| &member.key)
    }
}

impl Signer {
    fn unnamed(keys: Vec<Key>) -> Self {
        let name = Vec::from_iter(keys.iter().map(|key| key.id().to_string())).join("+");
        Self { name, keys }
    }

    /// Keys are compared by their short names, which must keep their signatures' files apart.
    fn short_names(&self) -> Result<BTreeSet<KeyId>> {
        let mut names = BTreeSet::new();
        for key in &self.keys {
            key.algorithm().check_permitted(key.config())?;
            if !names.insert(key.id()) {
                let (name, id) = (&self.name, key.id());
                return Err(invalid(format!("signer {name:?} has the key {id} twice")));
            }
        }
        Ok(names)
    }
}

/// Either half of a hybrid's signature can be cut out, and would count for the key that shares it.
fn check_halves<'a>(keys: impl Iterator<Item = &'a Key>) -> Result<()> {
    let mut wholes = HashMap::new();
    for key in keys {
        for half in key.half_ids() {
            if let Some(other) = wholes.insert(half, key.id()).filter(|&other| other != key.id()) {
                return Err(Error::SharedHalf { keys: [other, key.id()].map(|id| id.to_string()) });
            }
        }
    }
    Ok(())
}

/// What can be refused before any key is read. Each signer is a name, and a number of keys.
fn check_counts<'a>(
    signers: impl ExactSizeIterator<Item = (&'a str, usize)>,
    threshold: usize,
) -> Result<()> {
    let count = signers.len();
    if count == 0 {
        return Err(invalid("it has no signer".into()));
    }
    if !(1..=count).contains(&threshold) {
        let problem = format!("the threshold must be from 1 to the number of signers, {count}");
        return Err(invalid(problem));
    }
    for (name, keys) in signers {
        if keys == 0 {
            return Err(invalid(format!("signer {name:?} has no key")));
        } else if keys.max(count) > Policy::MOST_KEYS {
            return Err(Error::TooManyKeys);
        }
    }
    Ok(())
}

fn invalid(problem: String) -> Error {
    Error::InvalidPolicy { problem }
}
