//! Trying signatures under a policy's keys, and counting the signers.

use std::iter::zip;

use super::verdict::{Approval, Fault, Objection, Refusal, ValidSignature, Verdict};
use super::{Member, Policy};
use crate::algorithm::{Algorithm, Family};
use crate::error::Result;
use crate::key::Key;
use crate::message::{MessageDigest, MessageHasher};
use crate::signature_file::SignatureFile;
use crate::signature_text;

/// One message, and what has verified so far.
struct Case<'a> {
    digest: &'a MessageDigest,
    files: &'a [SignatureFile],
    /// For each of the policy's members.
    proofs: Vec<Option<Proof<'a>>>,
    /// The contents of those proofs, which no other key may use.
    taken: Vec<&'a [u8]>,
}

#[derive(Clone, Copy)]
struct Proof<'a> {
    file: &'a SignatureFile,
    is_round2: bool,
}

impl Policy {
    /// Judges a message that is in memory. It fails only if the message cannot be hashed.
    pub fn verify(&self, message: &[u8], files: &[SignatureFile]) -> Result<Verdict> {
        let mut hasher = MessageHasher::new(self.keys_for(files));
        hasher.update(message)?;
        Ok(self.verify_batch(&[(&hasher.finish(), files)]).remove(0))
    }

    /// The keys that a message must be hashed for: those that could have made one of `files`.
    pub fn keys_for<'a>(&'a self, files: &[SignatureFile]) -> impl Iterator<Item = &'a Key> {
        self.keys().filter(move |key| files.iter().any(|file| has_chance(key, file)))
    }

    /// Judges each hashed message by its signatures, on the threads of the keys' configuration.
    #[must_use]
    pub fn verify_batch(&self, items: &[(&MessageDigest, &[SignatureFile])]) -> Vec<Verdict> {
        let mut cases = Vec::from_iter(items.iter().map(|&(digest, files)| Case {
            digest,
            files,
            proofs: vec![None; self.members.len()],
            taken: Vec::new(),
        }));
        self.try_files(&mut Vec::from_iter(&mut cases), false);
        // Where round 2 is not accepted, it is tried only to explain a refusal.
        let is_retried = |case: &&mut Case<'_>| self.accepts_round2 || !self.is_met(case);
        self.try_files(&mut Vec::from_iter(cases.iter_mut().filter(is_retried)), true);
        cases.iter().map(|case| self.verdict(case)).collect()
    }

    /// The plain file comes first, so that a refusal does not blame it on a key that never made it.
    fn try_files(&self, cases: &mut [&mut Case<'_>], is_round2: bool) {
        for is_keyed in [false, true] {
            for (seat, member) in self.members.iter().enumerate() {
                let mut trials = Vec::new();
                for (index, case) in cases.iter().enumerate() {
                    let is_open = |file: &&SignatureFile| {
                        file.key.is_some() == is_keyed
                            && case.proofs[seat].is_none()
                            && has_chance(&member.key, file)
                            && member.can_use(case.digest)
                            && !case.is_taken(file)
                    };
                    trials.extend(case.files.iter().filter(is_open).map(|file| (index, file)));
                }
                let Some(key) = trials.first().and_then(|_| member.reading(is_round2)) else {
                    continue;
                };
                let pairs = trials.iter().map(|&(index, file)| (cases[index].digest, &*file.bytes));
                let results = key.verify_batch(&Vec::from_iter(pairs));
                for ((index, file), _) in zip(trials, results).filter(|(_, result)| result.is_ok())
                {
                    cases[index].proofs[seat] = Some(Proof { file, is_round2 });
                    cases[index].taken.push(&file.bytes);
                }
            }
        }
    }

    fn accepted<'a>(&self, case: &Case<'a>, seat: usize) -> Option<Proof<'a>> {
        case.proofs[seat].filter(|proof| self.accepts_round2 || !proof.is_round2)
    }

    /// The signers for all of whose keys `holds` does.
    fn signers_where(&self, holds: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        (0..self.signers.len()).filter(move |&at| self.seats[at].iter().copied().all(&holds))
    }

    fn counted(&self, case: &Case<'_>) -> impl Iterator<Item = usize> {
        self.signers_where(|seat| self.accepted(case, seat).is_some())
    }

    fn is_met(&self, case: &Case<'_>) -> bool {
        self.counted(case).count() >= self.threshold
    }

    fn verdict(&self, case: &Case<'_>) -> Verdict {
        let counted = Vec::from_iter(self.counted(case));
        let signers = Vec::from_iter(counted.iter().map(|&at| self.signers[at].name.clone()));
        let members = self.members.iter().enumerate();
        if self.is_met(case) {
            let signatures = members.filter_map(|(seat, member)| {
                let Proof { file, is_round2 } = self.accepted(case, seat)?;
                let counts = counted.iter().any(|&at| self.seats[at].contains(&seat));
                let (key, file) = (member.key.clone(), file.name.clone());
                counts.then_some(ValidSignature { key, file, is_round2 })
            });
            return Verdict::Accepted(Approval { signers, signatures: signatures.collect() });
        }
        let unsigned = members.filter(|&(seat, _)| self.accepted(case, seat).is_none());
        let named = case.files.iter().filter_map(|file| file.key);
        let has_file = |seat: usize| case.files_for(&self.members[seat].key).next().is_some();
        Verdict::Refused(Refusal {
            signers,
            objections: unsigned.map(|(seat, member)| case.objection(&member.key, seat)).collect(),
            other_keys: named.filter(|&id| self.keys().all(|key| key.id() != id)).collect(),
            is_unsigned: case.files.is_empty(),
            lacks_files: self.signers_where(has_file).count() < self.threshold,
        })
    }
}

impl Member {
    fn reading(&self, is_round2: bool) -> Option<&Key> {
        match is_round2 {
            true => self.round2.get_or_init(|| self.key.as_round2()).as_ref(),
            false => Some(&self.key),
        }
    }

    /// One digest that was not made for the key would fail its whole batch.
    fn can_use(&self, digest: &MessageDigest) -> bool {
        digest.for_qtesla(&self.key).is_ok() || digest.for_standard(&self.key).is_ok()
    }
}

impl Case<'_> {
    /// By its contents, so a copy under another name counts no more.
    fn is_taken(&self, file: &SignatureFile) -> bool {
        self.taken.contains(&&*file.bytes)
    }

    fn files_for(&self, key: &Key) -> impl Iterator<Item = &SignatureFile> {
        self.files.iter().filter(|file| is_for(key, file))
    }

    fn objection(&self, key: &Key, seat: usize) -> Objection {
        let likelihood =
            |file: &&SignatureFile| (!self.is_taken(file), has_chance(key, file), file.key);
        let as_round2 = self.proofs[seat].map(|proof| proof.file);
        let file = as_round2.or_else(|| self.files_for(key).max_by_key(likelihood));
        let fault = match (file, file.and_then(|file| other_form(key, &file.bytes))) {
            (None, _) => Fault::Missing,
            _ if as_round2.is_some() => Fault::Round2,
            (Some(file), _) if self.is_taken(file) => Fault::Taken,
            (_, Some(form)) => Fault::Form(form),
            (Some(file), _) if has_chance(key, file) => Fault::Invalid,
            (Some(file), _) => Fault::Length(file.bytes.len()),
        };
        let misfit = file.filter(|file| !key.algorithm().fits(&file.bytes));
        Objection {
            key: key.clone(),
            file: file.map(|file| file.name.clone()),
            fault,
            other_makers: misfit.map_or(Vec::new(), |file| Algorithm::makers(&file.bytes)),
        }
    }
}

fn other_form(key: &Key, bytes: &[u8]) -> Option<&'static str> {
    let algorithm = key.algorithm();
    let is_bare = [(Algorithm::ECDSA_P256, 64), (Algorithm::ECDSA_P384, 96)]
        .contains(&(algorithm, bytes.len()));
    // Its ECDSA half varies in length, so a few bytes more or fewer leave a possible length.
    let is_hybrid_sized =
        matches!(algorithm.0, Family::Oqs(_)) && algorithm.signature_bytes().contains(&bytes.len());
    signature_text::describe(bytes).or_else(|| match algorithm.fits(bytes) {
        false if is_bare => Some(
            "not DER; if it is ECDSA's bare r and s, as PKCS#11 and WebCrypto write them, have \
             the signer write DER",
        ),
        false if is_hybrid_sized => Some(
            "not two whole halves of a hybrid signature; it may be cut short, or have bytes after it",
        ),
        _ => None,
    })
}

fn is_for(key: &Key, file: &SignatureFile) -> bool {
    file.key.is_none_or(|id| id == key.id())
}

fn has_chance(key: &Key, file: &SignatureFile) -> bool {
    is_for(key, file) && key.algorithm().signature_bytes().contains(&file.bytes.len())
}
