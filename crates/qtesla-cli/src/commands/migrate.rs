//! `qtesla migrate`
//!
//! Each new signature appears whole or not at all, and a run keeps no other state. So a killed
//! run is resumed by running it again.

use std::iter::zip;
use std::path::Path;

use clap::{ArgGroup, Args};
use qtesla_hybrid::{Key, MessageHasher};
use sha2::{Digest, Sha512};

use crate::failure::{Context, Exit, Failure, Result, not_regular};
use crate::loader::Forgeable;
use crate::message::{self, Opened};
use crate::names::name;
use crate::options::KeySet;
use crate::output::{Access, Draft, IfExists};
use crate::protected::Protected;
use crate::report::{Outcome, Report, Success};
use crate::secret_keys::{SecretKeys, sign_each};
use crate::selection::{Input, Selection, without_repeats};
use crate::session::Session;
use crate::verifier::{Claim, Lookup, PublicKeys, Verifier};
use crate::{occupant, sidecars, signatures};

#[derive(Args)]
#[command(group(ArgGroup::new("inputs").args(["files", "files_from"]).required(true).multiple(true)))]
pub struct Options {
    #[command(flatten)]
    old: PublicKeys,
    #[command(flatten)]
    set: KeySet,
    #[command(flatten)]
    new: SecretKeys,
    /// Print a line of JSON for each file, with its SHA-512 and both keys, and one with the totals
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

struct Migration<'a> {
    session: &'a Session,
    verifier: &'a Verifier,
    new_keys: &'a [Key],
    protected: &'a Protected,
    records_sha512: bool,
}

/// What one pass over a file gave.
struct Job<'a> {
    file: &'a Path,
    claim: Claim<'a>,
    sha512: Option<String>,
    /// For each new key, whether its valid signature is there already.
    is_done: Vec<bool>,
}

pub fn run(session: &Session, options: &Options) -> Result<Exit> {
    if options.selection.names_stdin() {
        return Err(Failure::new("standard input has no signatures beside it"));
    }
    let inputs = options.selection.walked()?;
    let settings = || {
        let keys = options.old.files().chain(options.new.files());
        keys.chain(options.set.file()).chain(options.selection.list_file())
    };
    Protected::new(settings())?;
    let verifier = &options.old.load(session, &options.set, Forgeable::Never)?;
    // `--params` is for the old keys, whose files may not name their set.
    let new_keys = &options.new.load(session, &KeySet { params: None })?;

    let all_keys = Vec::from_iter(verifier.keys().chain(new_keys));
    let inputs = without_repeats(sidecars::skip(session, inputs, &all_keys));
    let protected = &Protected::new(inputs.iter().map(|input| &*input.path).chain(settings()))?;
    let migration =
        Migration { session, verifier, new_keys, protected, records_sha512: options.json };
    let mut report = Report::new(session, options.json, true);
    for batch in inputs.chunks(message::batch_size(&MessageHasher::new(all_keys))) {
        for (input, outcome) in zip(batch, migration.migrate(batch)) {
            report.add(&input.path, outcome)?;
        }
    }
    report.finish()
}

impl<'a> Migration<'a> {
    fn migrate(&self, batch: &'a [Input]) -> Vec<Result<Outcome>> {
        let mut jobs = self.read(batch);
        self.verifier
            .check(&mut Vec::from_iter(jobs.iter_mut().flatten().map(|job| &mut job.claim)));

        // Only what has verified is signed at all.
        let jobs =
            Vec::from_iter(jobs.into_iter().map(|job| job.map(|job| (job.claim.verdict(), job))));
        let needs_signing = |(verdict, job): &(Outcome, Job<'_>)| {
            matches!(verdict, Outcome::Ok(_)) && job.is_done.contains(&false)
        };
        let to_sign = jobs.iter().flatten().filter(|pair| needs_signing(pair));
        let digests = Vec::from_iter(to_sign.filter_map(|(_, job)| job.claim.digest.as_ref()));
        let mut signed = sign_each(self.new_keys, &digests, None);
        let jobs = jobs.into_iter().map(|pair| {
            pair.map(|pair| {
                (needs_signing(&pair).then(|| signed.next().expect("one for each")), pair)
            })
        });

        self.session.map(jobs, |job| match job? {
            (Some(signatures), (Outcome::Ok(success), job)) => {
                self.write(&job, &signatures.about(job.file)?)?;
                Ok(Outcome::Ok(self.record(&job, success, "migrated,")))
            }
            (None, (Outcome::Ok(success), job)) => {
                Ok(Outcome::Skipped(self.record(&job, success, "skipped, already signed in")))
            }
            (_, (refusal, _)) => Ok(refusal),
        })
    }

    /// One pass serves the old keys, the new ones and the record, so all see the same bytes.
    fn read(&self, batch: &'a [Input]) -> Vec<Result<Job<'a>>> {
        let open = |input: &'a Input| {
            let mut source = input.open()?;
            let claim = self.verifier.claim(&mut source, Lookup::Beside)?;
            let hasher = MessageHasher::new(claim.keys().chain(self.new_keys));
            let state = (&*input.path, claim, self.records_sha512.then(Sha512::new));
            Ok(Opened { source: Some(source), hasher, state })
        };
        let read =
            message::digest_each(self.session, batch.iter().collect(), open, |state, piece| {
                state.2.iter_mut().for_each(|sha512| sha512.update(piece));
                Ok(())
            });
        self.session.map(read, |read| {
            let ((file, mut claim, sha512), digest) = read?;
            let is_signed_by =
                |key| signatures::is_valid_in(&signatures::own_path(key, file), key, &digest);
            let is_done =
                Vec::from_iter(self.new_keys.iter().map(|key| is_signed_by(key).unwrap_or(false)));
            claim.digest = Some(digest);
            let sha512 = sha512.map(|sha512| hex::encode(sha512.finalize()));
            Ok(Job { file, claim, sha512, is_done })
        })
    }

    fn write(&self, job: &Job<'_>, signatures: &[Vec<u8>]) -> Result<()> {
        for ((key, signature), _) in
            zip(zip(self.new_keys, signatures), &job.is_done).filter(|(_, done)| !**done)
        {
            let path = signatures::own_path(key, job.file);
            let mut draft = Draft::new(&path, Access::Anyone, self.if_exists(job, key, &path)?)?;
            draft.append(signature)?;
            draft.publish()?;
        }
        Ok(())
    }

    /// What has the name is outdated or damaged, and is kept under another.
    fn if_exists(&self, job: &Job<'_>, key: &Key, path: &Path) -> Result<IfExists> {
        let Ok(found) = path.symlink_metadata() else { return Ok(IfExists::Refuse) };
        // A link could lead to an old signature.
        if !found.is_file() {
            return Err(not_regular(path));
        }
        if job.claim.rests_on(path) {
            let cause = "this holds the old signature, since both keys have one fingerprint";
            return Err(Failure::new(cause).help("migrate to a new key").about(path));
        }
        self.protected.check(path)?;
        occupant::before_signature(path, key.algorithm())?;
        Ok(IfExists::MoveAside)
    }

    /// Adds the new keys to the verdict on the old ones.
    fn record(&self, job: &Job<'_>, Success { text, mut fields }: Success, what: &str) -> Success {
        let paths = self.new_keys.iter().map(|key| name(&signatures::own_path(key, job.file)));
        let paths = Vec::from_iter(paths).join(", ");
        let new_keys =
            Vec::from_iter(self.new_keys.iter().map(|key| key.fingerprint().to_string()));
        fields["sha512"] = job.sha512.as_deref().into();
        fields["new_key"] = new_keys[0].as_str().into();
        fields["new_keys"] = new_keys.into();
        Success { text: text.map(|verdict| format!("{verdict}; {what} {paths}")), fields }
    }
}
