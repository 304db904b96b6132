//! `qtesla verify`

mod manifest;

use std::iter::zip;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use crate::failure::{Exit, Failure, Result};
use crate::loader::Forgeable;
use crate::message::{self, ContextString, Opened};
use crate::options::KeySet;
use crate::output::{Access, Draft};
use crate::place::is_stream;
use crate::protected::Protected;
use crate::report::{Outcome, Report};
use crate::selection::{Input, Selection};
use crate::session::Session;
use crate::verifier::{Claim, Lookup, PublicKeys, Verifier};
use crate::{occupant, sidecars};

#[derive(Args)]
#[command(group(ArgGroup::new("inputs").args(["files", "files_from", "manifest"]).required(true).multiple(true)))]
pub struct Options {
    #[command(flatten)]
    keys: PublicKeys,
    #[command(flatten)]
    set: KeySet,
    /// Check the signature of the checksum list SUMS, then its entries: all, or each FILE's
    #[arg(long, value_name = "SUMS")]
    manifest: Option<PathBuf>,
    /// With --manifest: also fail for any file in its folder that is not listed
    #[arg(long, requires = "manifest")]
    strict: bool,
    /// The signature of a single FILE [default: FILE.<short fingerprint>.sig or FILE.sig]
    #[arg(long, short, value_name = "SIG")]
    sig: Option<PathBuf>,
    /// Each FILE is a signature followed by its message, as NIST's interface writes them
    #[arg(long, conflicts_with_all = ["sig", "manifest", "trusted"])]
    attached: bool,
    /// With --attached: write the message here, only if it is valid
    #[arg(long, short, value_name = "FILE", requires = "attached")]
    out: Option<PathBuf>,
    #[command(flatten)]
    context: ContextString,
    /// Print a line of JSON for each file, and one with the totals
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Options {
    pub fn may_be_many(&self) -> bool {
        self.manifest.is_some() || self.selection.may_be_many()
    }

    fn check(&self) -> Result<()> {
        let signs_many = self.manifest.is_none() && self.selection.may_be_many();
        if signs_many && (self.sig.is_some() || self.out.is_some()) {
            let option = if self.sig.is_some() { "--sig" } else { "--out" };
            return Err(Failure::new(format!(
                "{option} is for a single file, but there are several"
            )));
        }
        if self.keys.signatures_needed() > 1 && (self.sig.is_some() || self.attached) {
            let option = if self.attached { "--attached" } else { "--sig" };
            return Err(Failure::new(format!(
                "{option} is for a single key, but there are several"
            )));
        }
        Ok(())
    }

    fn lookup(&self) -> Lookup<'_> {
        match &self.sig {
            _ if self.attached => Lookup::Attached,
            Some(path) => Lookup::In(path),
            None => Lookup::Beside,
        }
    }

    fn settings(&self) -> impl Iterator<Item = &Path> {
        let single = [
            self.sig.as_deref(),
            self.manifest.as_deref(),
            self.set.file(),
            self.selection.list_file(),
        ];
        self.keys.files().chain(single.into_iter().flatten())
    }
}

pub fn run(session: &Session, options: &Options) -> Result<Exit> {
    options.check()?;
    let inputs =
        if options.selection.is_empty() { Vec::new() } else { options.selection.inputs()? };
    let protected =
        Protected::new(inputs.iter().map(|input| &*input.path).chain(options.settings()))?;
    let mut report = Report::new(session, options.json, options.may_be_many());
    if let Some(out) = &options.out {
        protected.check(out)?;
        occupant::before_message(out)?;
        if is_stream(out) {
            report.leave_stdout()?;
        }
    }
    let verifier = options.keys.load(session, &options.set, Forgeable::AsOptedIn)?;
    let batch_size = message::batch_size(&options.context.hasher(verifier.keys())?);
    if options.attached && verifier.keys().any(|key| key.algorithm().parameter_set().is_none()) {
        return Err(Failure::new("--attached is only for qTESLA keys"));
    }

    if let Some(list) = &options.manifest {
        manifest::verify(session, options, &verifier, list, inputs, &mut report)?;
    } else {
        let inputs = sidecars::skip(session, inputs, &Vec::from_iter(verifier.keys()));
        for batch in inputs.chunks(batch_size) {
            let mut read = read(session, options, &verifier, batch);
            verifier.check(&mut Vec::from_iter(read.iter_mut().flatten().map(|(claim, _)| claim)));
            for (input, read) in zip(batch, read) {
                report.add(&input.path, read.and_then(settle))?;
            }
        }
    }
    if report.has_successes() {
        verifier.warn_of_forgeable_keys();
    }
    report.finish()
}

/// A file's claim, and with `--out` its message, which waits for the verdict.
type Read<'a> = (Claim<'a>, Option<Draft<'a>>);

fn read<'a>(
    session: &Session,
    options: &'a Options,
    verifier: &'a Verifier,
    batch: &'a [Input],
) -> Vec<Result<Read<'a>>> {
    let open = |input: &'a Input| {
        let mut source = input.open()?;
        let claim = verifier.claim(&mut source, options.lookup())?;
        let source = claim.keys().next().map(|_| source);
        let draft = |out| Draft::new(out, Access::Anyone, occupant::before_message(out)?);
        let out = options.out.as_deref().filter(|_| source.is_some());
        let message = out.map(draft).transpose()?;
        Ok(Opened {
            source,
            hasher: options.context.hasher(claim.keys())?,
            state: (claim, message),
        })
    };
    let copy = |(_, message): &mut Read<'a>, piece: &[u8]| {
        message.as_mut().map_or(Ok(()), |draft| draft.append(piece))
    };
    let with_digest = |((mut claim, message), digest): (Read<'a>, _)| {
        claim.digest = Some(digest);
        (claim, message)
    };
    let read = message::digest_each(session, batch.iter().collect(), open, copy);
    read.into_iter().map(|read| read.map(with_digest)).collect()
}

fn settle((claim, message): Read<'_>) -> Result<Outcome> {
    let verdict = claim.verdict();
    if let (Outcome::Ok(_), Some(draft)) = (&verdict, message) {
        draft.publish()?;
    }
    Ok(verdict)
}
