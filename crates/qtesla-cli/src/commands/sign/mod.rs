//! `qtesla sign`

mod destinations;
mod manifest;

use std::iter::zip;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use qtesla_hybrid::{Key, MessageDigest};
use zeroize::Zeroizing;

use self::destinations::{Destination, Destinations};
use crate::failure::{Context, Exit, Failure, Result};
use crate::message::{self, ContextString, Opened};
use crate::options::{self, KeySet};
use crate::place::is_stream;
use crate::protected::Protected;
use crate::report::Report;
use crate::secret_keys::{SecretKeys, sign_each};
use crate::selection::{Input, Selection, without_repeats};
use crate::session::Session;
use crate::sidecars;

#[derive(Args)]
#[command(group(ArgGroup::new("inputs").args(["files", "files_from"]).required(true).multiple(true)))]
pub struct Options {
    #[command(flatten)]
    keys: SecretKeys,
    #[command(flatten)]
    set: KeySet,
    /// List the checksums of each FILE, folders included, in SUMS, and sign only that
    #[arg(long, value_name = "SUMS")]
    manifest: Option<PathBuf>,
    /// Where to write the signature of a single FILE [default: FILE.sig, or - for -]
    #[arg(long, short, value_name = "SIG")]
    out: Option<PathBuf>,
    /// Replace and move nothing: skip a FILE whose signature is valid, and refuse any other
    #[arg(long)]
    no_clobber: bool,
    #[command(flatten)]
    context: ContextString,
    /// Sign with these 32 bytes in place of fresh ones, to reproduce test vectors
    #[arg(long, value_name = "HEX")]
    randomness: Option<String>,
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
        let reads_stdin = self.selection.names_stdin();
        if self.manifest.is_none() && self.selection.may_be_many() && self.out.is_some() {
            Err(Failure::new("--out names one signature, but there are several files")
                .help("leave it out to write each FILE.sig"))
        } else if self.keys.count() > 1 && self.out.is_some() {
            Err(Failure::new("--out names one signature, but there are several keys")
                .help("leave it out to write each FILE.<short fingerprint>.sig"))
        } else if self.may_be_many() && reads_stdin {
            Err(Failure::new("standard input can be signed only on its own"))
        } else if self.keys.count() > 1 && reads_stdin {
            Err(Failure::new("standard input has no name to give to several signatures")
                .help("save it as a file, or sign with one key at a time"))
        } else {
            Ok(())
        }
    }

    fn settings(&self) -> impl Iterator<Item = &Path> {
        self.keys.files().chain(self.set.file()).chain(self.selection.list_file())
    }
}

/// What every signature of a run is made with.
struct Signer<'a> {
    session: &'a Session,
    options: &'a Options,
    keys: Vec<Key>,
    randomness: Option<Zeroizing<[u8; 32]>>,
}

pub fn run(session: &Session, options: &Options) -> Result<Exit> {
    options.check()?;
    let parse = |digits| options::hex_seed("--randomness", digits);
    let randomness = options.randomness.as_deref().map(parse).transpose()?;
    let mut report = Report::new(session, options.json, options.may_be_many());
    if options.out.as_deref().map_or(options.selection.names_stdin(), is_stream) {
        report.leave_stdout()?;
    }
    let inputs = match options.manifest {
        Some(_) => options.selection.walked()?,
        None => options.selection.inputs()?,
    };
    // No pipe may be read twice, so this comes before any key is read.
    protect(options, &inputs)?;

    let keys = options.keys.load(session, &options.set)?;
    if randomness.is_some() && keys.iter().any(|key| key.algorithm().parameter_set().is_none()) {
        return Err(Failure::new("--randomness is only for qTESLA keys"));
    }
    let signer = Signer { session, options, keys, randomness };
    match &options.manifest {
        Some(list) => manifest::sign(&signer, list, inputs, &mut report)?,
        None => signer.sign_files(inputs, &mut report)?,
    }
    report.finish()
}

fn protect(options: &Options, inputs: &[Input]) -> Result<Protected> {
    Protected::new(inputs.iter().map(|input| &*input.path).chain(options.settings()))
}

/// A file that was read, and where each key's signature of it goes.
struct Job<'a> {
    digest: MessageDigest,
    outs: Vec<Destination<'a>>,
}

impl Signer<'_> {
    fn destinations(&self) -> Destinations<'_> {
        Destinations::new(&self.keys, self.options.out.as_deref(), self.options.no_clobber)
    }

    fn sign_files(&self, inputs: Vec<Input>, report: &mut Report<'_>) -> Result<()> {
        let Self { session, options, keys, .. } = self;
        let batch_size = message::batch_size(&options.context.hasher(keys)?);
        let mut inputs = sidecars::skip(session, inputs, &Vec::from_iter(keys));
        if options.no_clobber {
            inputs = without_repeats(inputs);
        }
        let protected = protect(options, &inputs)?;
        let mut destinations = self.destinations();
        for batch in inputs.chunks(batch_size) {
            let claimed = batch.iter().map(|input| (input, destinations.claim(&input.path)));
            let read = message::digest_each(
                session,
                claimed.collect(),
                |(input, outs)| {
                    let (source, outs) = (Some(input.open()?), outs?);
                    outs.iter().try_for_each(|out| out.check(&protected))?;
                    Ok(Opened { source, hasher: options.context.hasher(keys)?, state: outs })
                },
                |_, _| Ok(()),
            );
            let jobs = session.map(read, |read| {
                let (mut outs, digest) = read?;
                outs.iter_mut().try_for_each(|out| out.keep_if_signed(&digest))?;
                Ok(Job { digest, outs })
            });

            let digests = Vec::from_iter(jobs.iter().flatten().map(|job| &job.digest));
            let mut signed = sign_each(keys, &digests, self.randomness.as_deref());
            let jobs = jobs.into_iter().map(|job| job.map(|job| (job.outs, signed.next())));
            let outcomes = session.map(zip(batch, jobs), |(input, job): (_, Result<_>)| {
                let (outs, signatures) = job?;
                let signatures = signatures.expect("one for each digest").about(&input.path)?;
                destinations::write_all(&outs, &signatures)
            });
            for (input, outcome) in zip(batch, outcomes) {
                report.add(&input.path, outcome)?;
            }
        }
        Ok(())
    }
}
