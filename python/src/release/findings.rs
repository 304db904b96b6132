//! Collecting a run's outcomes, each with its cause in words.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use qtesla_hybrid::{Fault, Key, Name, Refusal};
use qtesla_release::words::{self, Namer};
use qtesla_release::{
    Error, Mismatch, Notice, Observer, Origin, Outcome, Problem, Status, Totals, Trust,
};

use crate::error::{explain_file, explain_problem, round2_option};

/// An exception's message names this many failures. Its report has all.
const MOST_NAMED: usize = 5;

pub struct Findings<'a> {
    list: &'a Path,
    /// Nothing for a run that signs.
    trust: Option<&'a Trust>,
    found: Mutex<Found>,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<File>,
    pub left_out: Vec<File>,
    pub signers: Vec<String>,
    pub signatures: Vec<Signature>,
    pub warnings: Vec<String>,
    /// Those of the warnings that must not wait for somebody to read the report.
    pub alarms: Vec<String>,
    /// The first error, which may be the system's.
    pub error: Option<Error>,
    /// What could not be handled, and what does not verify. Each starts with its file's name.
    errors: Vec<String>,
    failures: Vec<String>,
}

pub struct Ending {
    pub found: Found,
    pub status: Status,
    pub cause: Option<String>,
}

/// `outcome` here and in [`Signature`] is a value of the Python enum.
pub struct File {
    pub name: Option<Name>,
    pub path: PathBuf,
    pub outcome: &'static str,
    pub cause: Option<String>,
}

pub struct Signature {
    pub key: Key,
    pub path: Option<PathBuf>,
    pub outcome: &'static str,
    pub is_round2: bool,
    pub cause: Option<String>,
}

impl<'a> Findings<'a> {
    pub fn new(
        list: &'a Path,
        trust: Option<&'a Trust>,
        keys: impl IntoIterator<Item = &'a Key>,
    ) -> Self {
        let warnings = keys.into_iter().filter_map(|key| words::weakness(key.algorithm()));
        let found = Found { warnings: warnings.collect(), ..Found::default() };
        Self { list, trust, found: Mutex::new(found) }
    }

    /// The status is the library's alone, whatever has been collected.
    pub fn close(self, ending: Result<Totals, Error>) -> Ending {
        let mut found = self.found.into_inner().expect("nothing panics with it");
        let error = match ending {
            Ok(totals) => return Ending { found, status: totals.status(), cause: None },
            Err(error) => error,
        };
        let status = error.status();
        if !matches!(error.problem, Problem::NotAllPassed(_)) {
            found.errors.insert(0, explain_file(&error, Namer::Guarded));
            found.error = Some(error);
        }
        let mut causes = found.errors.iter().chain(&found.failures).cloned();
        let mut lines = Vec::from_iter(causes.by_ref().take(MOST_NAMED));
        let more = causes.count();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        Ending { found, status, cause: Some(lines.join("\n")) }
    }

    fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().expect("nothing panics with it")
    }

    /// Notes what is wrong with each key's signature, and returns the cause.
    fn refuse(&self, found: &mut Found, refusal: &Refusal) -> String {
        found.signers.clone_from(&refusal.signers);
        found.signatures.extend(refusal.objections.iter().map(|objection| {
            let is_missing = matches!(objection.fault, Fault::Missing | Fault::Taken);
            // A file that another key made is not this key's bad signature.
            let mut objection = objection.clone();
            if is_missing {
                (objection.fault, objection.file) = (Fault::Missing, None);
                objection.other_makers.clear();
            }
            Signature {
                outcome: if is_missing { "missing" } else { "invalid" },
                is_round2: objection.fault == Fault::Round2,
                cause: Some(words::fault(&objection, round2_option)),
                path: objection.file.map(PathBuf::from),
                key: objection.key,
            }
        }));
        found.warnings.extend(words::other_hash(refusal).map(String::from));
        let trust = self.trust.expect("only a policy refuses");
        words::refusal(refusal, trust, round2_option)
    }
}

impl Found {
    fn add_valid(&mut self, key: Key, path: Option<PathBuf>, is_round2: bool) {
        self.warnings.extend(words::forgeability(key.algorithm()));
        self.signatures.push(Signature { key, path, outcome: "valid", is_round2, cause: None });
    }

    fn add_error(&mut self, error: Error, namer: Namer) {
        self.errors.push(explain_file(&error, namer));
        self.error.get_or_insert(error);
    }
}

impl Observer for Findings<'_> {
    /// Only the list itself comes this way.
    fn outcome(&self, list: &Path, _: Origin, outcome: Outcome) -> io::Result<()> {
        let (found, name) = (&mut *self.found(), words::name(list));
        match outcome {
            Outcome::Verified(approval) => {
                found.signers = approval.signers;
                for valid in approval.signatures {
                    found.add_valid(valid.key, Some(valid.file.into()), valid.is_round2);
                }
            }
            Outcome::Signed(signatures) => {
                signatures.into_iter().for_each(|made| found.add_valid(made.key, made.path, false));
            }
            Outcome::Refused(refusal) => {
                let cause = self.refuse(found, &refusal);
                found.failures.push(format!("{name}: {cause}"));
            }
            Outcome::Error(Error { problem: Problem::NoSignature(refusal), .. }) => {
                let cause = self.refuse(found, &refusal);
                found.errors.push(format!("{name}: there is no signature beside it; {cause}"));
            }
            Outcome::Error(error) => found.add_error(error, Namer::Guarded),
            Outcome::Mismatch(mismatch) => {
                found.failures.insert(0, format!("{name}: {}", words::mismatch(mismatch, list)));
            }
            _ => unreachable!("no list has the outcome of a file"),
        }
        Ok(())
    }

    fn entry(
        &self,
        name: Option<&Name>,
        path: &Path,
        origin: Origin,
        outcome: Outcome,
    ) -> io::Result<()> {
        let (found, namer) = (&mut *self.found(), Namer::of(origin));
        let file = |outcome, cause| File { name: name.cloned(), path: path.into(), outcome, cause };
        match outcome {
            Outcome::Matches(_) | Outcome::Listed(_) => found.files.push(file("ok", None)),
            Outcome::Mismatch(mismatch) => {
                let cause = words::mismatch(mismatch, self.list);
                found.failures.push(format!("{}: {cause}", namer.name(path)));
                found.files.push(file(mismatch_name(mismatch), Some(cause)));
            }
            Outcome::LeftOut(reason) => {
                let cause = words::left_out(reason);
                let warning = || format!("{}: {cause}", namer.name(path));
                found.warnings.extend(words::deserves_warning(reason).then(warning));
                found.left_out.push(file("left_out", Some(cause.into())));
            }
            Outcome::Error(error) => {
                found.files.push(file("error", Some(explain_problem(&error.problem))));
                found.add_error(error, namer);
            }
            _ => unreachable!("a listed file has no signature of its own"),
        }
        Ok(())
    }

    fn notice(&self, notice: Notice) {
        let is_alarm = matches!(notice, Notice::SecretKeyListed(_));
        let warning = words::notice(notice, |error| explain_file(&error, Namer::Guarded));
        let mut found = self.found();
        found.alarms.extend(is_alarm.then(|| warning.clone()));
        found.warnings.push(warning);
    }
}

fn mismatch_name(mismatch: Mismatch) -> &'static str {
    match mismatch {
        Mismatch::Changed | Mismatch::FilesDiffer => "changed",
        Mismatch::Missing(_) | Mismatch::AllMissing => "missing",
        Mismatch::Unlisted(_) => "unlisted",
        Mismatch::Contradicted => "contradicted",
        Mismatch::NotRegular => "not_regular",
    }
}
