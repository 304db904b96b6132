//! `qtesla migrate`

use clap::{ArgGroup, Args};
use qtesla_release::{MigrateOptions, Status};

use crate::options::{Files, Force, KeySet, PublicKeys};
use crate::report::Results;
use crate::report::failure::Result;
use crate::secrets::SecretKeys;
use crate::session::{Session, Settings};

#[derive(Args)]
#[command(group(ArgGroup::new("inputs").args(["files", "files_from"]).required(true).multiple(true)))]
pub struct Options {
    #[command(flatten)]
    old: PublicKeys,
    #[command(flatten)]
    set: KeySet,
    #[command(flatten)]
    new: SecretKeys,
    #[command(flatten)]
    force: Force,
    /// Print a line of JSON for each file, with its SHA-512 and both keys, and one with the totals
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: Files,
}

pub fn run(session: &Session, options: &Options) -> Result<Status> {
    let keys = options.old.files().chain(options.new.files());
    let settings = keys.chain(options.set.file()).chain(options.files.files_from.as_deref());
    let settings = Settings::new(settings, [])?;
    let trust = options.old.load(session, &settings, &options.set, true)?;
    // `--params` is for the old keys, whose files may not name their set.
    let keys = options.new.load(session, &KeySet { params: None })?;

    let mut results = Results::new(&session.voice, options.json, true);
    (results.trust, results.signing_keys) = (Some(&trust), keys.keys());
    let how = MigrateOptions { if_exists: options.force.if_exists(), records_sha512: options.json };
    let run = session.run_with(&results, &settings);
    results.finish(run.migrate(&trust, &keys, &options.files.selection(), &how))
}
