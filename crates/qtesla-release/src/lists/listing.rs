//! Hashing the files of a new list.

use std::borrow::Cow;
use std::path::Path;

use bstr::ByteSlice;
use qtesla_hybrid::{Checksum, Checksummer, Hash, Key, MessageHasher, Name};

use crate::disk::descriptor::{STDERR, STDOUT};
use crate::disk::paths::file_name;
use crate::disk::{Identity, Nature, Place};
use crate::error::{Problem, Result};
use crate::key_evidence::holds_secret_of;
use crate::outcome::{LeftOut, Origin, Outcome};
use crate::pipeline::{self, Job, Opened, SigningKeys, Work};
use crate::run::{Ledger, Run};
use crate::scope::Input;

pub struct Listing<'a> {
    hash: Hash,
    keys: &'a [Key],
    secrets: Vec<Identity>,
    /// The files that standard output and error go to, which would change after they were hashed.
    outputs: Vec<Identity>,
}

/// A file that has been hashed. Its outcome waits until the list is signed.
pub struct Line<'a> {
    pub name: Name,
    pub checksum: Checksum,
    pub path: Cow<'a, Path>,
    pub origin: Origin,
}

impl<'a> Listing<'a> {
    pub fn new(list: &Path, keys: &'a SigningKeys) -> Result<Self> {
        let secrets = keys.files.iter().chain(&keys.other_secrets);
        let streams = [STDOUT, STDERR].map(|number| Identity::of(list, &Place::Descriptor(number)));
        let is_stored = |found: &Identity| found.nature == Nature::Stored;
        Ok(Self {
            hash: hash_named_by(list)?,
            keys: &keys.keys,
            secrets: secrets.filter_map(|path| Identity::of_input(path)).collect(),
            outputs: streams.into_iter().flatten().filter(is_stored).collect(),
        })
    }

    /// A file that gives no line has its outcome in `ledger` at once.
    pub fn hash_all<'f>(
        &self,
        run: &Run<'_>,
        files: impl ExactSizeIterator<Item = (Name, Input<'f>)>,
        ledger: &mut Ledger<'_>,
    ) -> Result<Vec<Line<'f>>> {
        let total = files.len();
        let mut lines = Vec::with_capacity(total);
        let jobs = files.map(|(name, input)| {
            let mut job = Job::of(&input);
            job.entry = Some(name);
            job
        });
        pipeline::process(run, self, total, jobs, |mut job| {
            match (job.take_outcome(), job.entry) {
                (Outcome::Listed(checksum), Some(name)) => {
                    lines.push(Line { name, checksum, path: job.path, origin: job.origin });
                    Ok(())
                }
                (outcome, _) => ledger.add(&job.path, job.origin, outcome),
            }
        })?;
        Ok(lines)
    }
}

/// So that `sha256sum -c SHA256SUMS` works.
fn hash_named_by(list: &Path) -> Result<Hash> {
    let name = file_name(list).to_ascii_lowercase().replace("sha-", "sha");
    let has = |word: &str| name.contains_str(word);
    let named = [("sha512", Hash::Sha512), ("sha384", Hash::Sha384), ("sha256", Hash::Sha256)];
    match named.into_iter().find(|(word, _)| has(word)) {
        Some((_, hash)) => Ok(hash),
        None if ["md5sum", "sha1sum", "sha224sum", "b2sum", "b3sum"].into_iter().any(has) => {
            Err(Problem::ListNamesOtherHash.at(list))
        }
        None => Ok(Hash::Sha512),
    }
}

impl Work for Listing<'_> {
    fn batch_size(&self) -> usize {
        super::BATCH_SIZE
    }

    fn open(&self, job: &mut Job<'_>) -> Result<Opened<'_>, Outcome> {
        let source = job.input().open_regular()?;
        match Identity::at(&job.path) {
            Some(file) if self.secrets.contains(&file) => {
                Err(Problem::SecretListed.at(&job.path).into())
            }
            Some(file) if self.outputs.contains(&file) => Err(Outcome::LeftOut(LeftOut::OwnOutput)),
            _ => Ok(Opened {
                source: Some(source),
                hasher: MessageHasher::new([]),
                checksummer: Checksummer::new([self.hash]),
            }),
        }
    }

    /// A copy of a key is as bad as its own file. The first piece holds any one key.
    fn see(&self, job: &mut Job<'_>, piece: &[u8], is_first: bool) -> Result<()> {
        if is_first && holds_secret_of(self.keys, piece) {
            return Err(Problem::SecretListed.at(&job.path));
        }
        Ok(())
    }

    fn settle(&self, jobs: &mut [Job<'_>]) {
        for job in jobs {
            job.conclude(|job| Ok(Outcome::Listed(job.checksums.remove(0))));
        }
    }
}
