//! `qtesla sign`

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use qtesla_release::{IfExists, SignOptions, Status, is_stream};

use crate::options::{ContextString, Files, Force, KeySet, hex_seed};
use crate::report::Results;
use crate::report::failure::{Failure, Result};
use crate::secrets::SecretKeys;
use crate::session::{Session, Settings};

#[derive(Args)]
#[command(group(ArgGroup::new("inputs").args(["files", "files_from", "manifest"]).required(true).multiple(true)))]
pub struct Options {
    #[command(flatten)]
    keys: SecretKeys,
    #[command(flatten)]
    set: KeySet,
    /// List the checksums of each FILE, folders included, in SUMS, and sign only that
    #[arg(long, value_name = "SUMS")]
    manifest: Option<PathBuf>,
    /// Sign beside others, in FILE.<short fingerprint>.sig; with --manifest, check SUMS and sign it as it is
    #[arg(long, conflicts_with = "out")]
    add: bool,
    /// Where to write the signature of a single FILE [default: FILE.sig, or - for -]
    #[arg(long, short, value_name = "SIG")]
    out: Option<PathBuf>,
    /// Replace and move nothing: skip a FILE whose signature is valid, and refuse any other
    #[arg(long, conflicts_with = "force")]
    no_clobber: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    context: ContextString,
    /// Sign with these 32 bytes in place of fresh ones, to reproduce test vectors
    #[arg(long, value_name = "HEX")]
    randomness: Option<String>,
    /// Print a line of JSON for each file, and one with the totals
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: Files,
}

impl Options {
    pub fn may_be_many(&self) -> bool {
        self.manifest.is_some() || self.files.may_be_many()
    }

    fn check(&self) -> Result<()> {
        let reads_stdin = self.files.names_stdin();
        if !self.add && self.files.selection().is_empty() {
            Err(Failure::new("--manifest needs the files to list")
                .help("name them, or sign the list that is there with --add"))
        } else if self.manifest.is_none() && self.files.may_be_many() && self.out.is_some() {
            Err(Failure::new("--out names one signature, but there are several files")
                .help("leave it out to write each FILE.sig"))
        } else if self.keys.count() > 1 && self.out.is_some() {
            Err(Failure::new("--out names one signature, but there are several keys")
                .help("leave it out to write each FILE.<short fingerprint>.sig"))
        } else if self.may_be_many() && reads_stdin {
            Err(Failure::new("standard input can be signed only on its own"))
        } else if (self.keys.count() > 1 || self.add) && reads_stdin {
            Err(Failure::new("standard input has no name to give to several signatures")
                .help("save it as a file, or sign with one key at a time"))
        } else {
            Ok(())
        }
    }
}

pub fn run(session: &Session, options: &Options) -> Result<Status> {
    options.check()?;
    let how = SignOptions {
        adds: options.add,
        if_exists: if options.no_clobber { IfExists::Keep } else { options.force.if_exists() },
        out: options.out.clone(),
        context: options.context.bytes()?,
        randomness: options
            .randomness
            .as_deref()
            .map(|digits| hex_seed("--randomness", digits))
            .transpose()?,
    };
    let mut results = Results::new(&session.voice, options.json, options.may_be_many());
    if options.out.as_deref().map_or(options.files.names_stdin(), is_stream) {
        results.leave_stdout()?;
    }
    let settings =
        options.keys.files().chain(options.set.file()).chain(options.files.files_from.as_deref());
    let settings = Settings::new(settings, options.files.given())?;

    let keys = options.keys.load(session, &options.set)?;
    if how.randomness.is_some()
        && keys.keys().iter().any(|key| key.algorithm().parameter_set().is_none())
    {
        return Err(Failure::new("--randomness is only for qTESLA keys"));
    }
    (results.signing_keys, results.list) = (keys.keys(), options.manifest.as_deref());
    let (run, files) = (session.run_with(&results, &settings), options.files.selection());
    results.finish(match &options.manifest {
        Some(list) => run.sign_list(&keys, list, &files, &how),
        None => run.sign(&keys, &files, &how),
    })
}
