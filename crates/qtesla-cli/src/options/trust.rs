//! Who must have signed.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use qtesla_release::words::name;
use qtesla_release::{Trust, TrustOptions};

use super::sets::{KeySet, check_named};
use crate::report::failure::{Context, Failure, Result};
use crate::session::{Session, Settings};

#[derive(Args)]
#[command(group(ArgGroup::new("trust").args(["public", "trusted", "policy"]).required(true).multiple(true)))]
pub struct PublicKeys {
    /// The public key, or a certificate that holds it; with several, each must have signed
    #[arg(long = "pub", short, value_name = "FILE")]
    public: Vec<PathBuf>,
    /// Public keys or certificates, or a folder of them; any one may have signed
    #[arg(long, value_name = "KEY_OR_FOLDER")]
    trusted: Vec<PathBuf>,
    /// A TOML file of signers, each with one or several keys, and how many must have signed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["public", "trusted"])]
    policy: Option<PathBuf>,
    /// Where a key's file cannot tell its revision, also accept a round-2 signature
    #[arg(long)]
    accept_round2: bool,
}

impl PublicKeys {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.public.iter().chain(&self.trusted).chain(&self.policy).map(PathBuf::as_path)
    }

    pub fn load(
        &self,
        session: &Session,
        settings: &Settings<'_>,
        set: &KeySet,
        is_for_migration: bool,
    ) -> Result<Trust> {
        let named = set.named()?;
        let options =
            TrustOptions { algorithm: named, accepts_round2: self.accept_round2, is_for_migration };
        let trust = match &self.policy {
            Some(file) => session.run(settings).load_policy(file, &options).map_err(|error| {
                let is_of_key = error.path.as_ref().is_some_and(|path| path != file);
                let mut failure = Failure::from(error);
                let source = format!("{} names this key, relative to its own folder", name(file));
                failure.help = failure.help.or(is_of_key.then_some(source));
                failure
            })?,
            None => session.run(settings).load_keys(&self.public, &self.trusted, &options)?,
        };
        let keys = || trust.policy().keys();
        check_named(named, keys()).about(self.files().next().expect("one is required"))?;
        keys().for_each(|key| session.voice.warn_of_weakness(key.algorithm()));
        Ok(trust)
    }
}
