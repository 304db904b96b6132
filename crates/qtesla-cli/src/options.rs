//! The options that several subcommands share, and their values.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use qtesla::ParameterSet;
use qtesla::keyfile::Format;
use qtesla_hybrid::Algorithm;
use zeroize::Zeroizing;

use crate::discretion::is_withheld;
use crate::failure::{Context, Failure, Result};
use crate::input;

#[derive(Args)]
#[command(next_help_heading = "Global options", next_display_order = 100)]
pub struct Global {
    /// Use at most N threads, or every core for 0 [default: 1, or every core for many files]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<usize>,
    /// The instruction set; all give the same bytes
    #[arg(long, global = true, value_name = "NAME", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = ["auto", "portable", "avx2", "avx512", "neon"])]
    pub backend: String,
    /// Allow making keys, signing and verifying with experimental, withdrawn and broken sets
    #[arg(long, global = true)]
    pub allow_insecure: bool,
    /// Report only failures and security warnings
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FormatName {
    /// PKCS#8 or SubjectPublicKeyInfo, as text
    Pem,
    /// The same in binary
    Der,
    /// The specification's bytes, which do not name their set
    Raw,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Pem => Self::Pem,
            FormatName::Der => Self::Der,
            FormatName::Raw => Self::Raw,
        }
    }
}

// `--params` on a command that reads a key.
#[derive(Args)]
pub struct KeySet {
    /// The key's parameter set, where its bytes cannot tell: a name, or a FILE.toml
    #[arg(long, value_name = "NAME", value_hint = ValueHint::FilePath)]
    pub params: Option<PathBuf>,
}

impl KeySet {
    pub fn named(&self) -> Result<Option<Algorithm>> {
        self.params.as_ref().map(algorithm).transpose()
    }

    pub fn file(&self) -> Option<&Path> {
        self.params.as_deref().filter(|value| is_parameter_file(value))
    }
}

/// The value of `--params` where it describes a key, which may be of another scheme.
pub fn algorithm(value: impl AsRef<Path>) -> Result<Algorithm> {
    let value = value.as_ref();
    if is_parameter_file(value) {
        return Ok(ParameterSet::from_toml(&input::read_small(value)?).about(value)?.into());
    }
    if is_withheld(value) {
        return Err(Failure::new("this is neither a set's name nor a parameter file").about(value));
    }
    Ok(value.to_string_lossy().parse()?)
}

/// The value of `--params` where only qTESLA will do.
pub fn parameter_set(value: impl AsRef<Path>) -> Result<ParameterSet> {
    let algorithm = algorithm(value)?;
    let refusal = || Failure::new(format!("this command takes only qTESLA sets, not {algorithm}"));
    algorithm.parameter_set().ok_or_else(refusal)
}

/// A name wins over a file of that name.
pub fn is_parameter_file(value: &Path) -> bool {
    let is_toml = value.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    value.to_string_lossy().parse::<Algorithm>().is_err() && (is_toml || value.exists())
}

/// Parsed here, because clap would repeat a bad value, and this one is secret.
pub fn hex_seed(option: &str, digits: &str) -> Result<Zeroizing<[u8; 32]>> {
    let refusal = |found: &str| {
        Failure::new(format!("{option} takes 32 bytes as 64 hex digits, but this has {found}"))
    };
    let digits = digits.trim();
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(refusal("other characters"));
    }
    let mut seed = Zeroizing::new([0; 32]);
    hex::decode_to_slice(digits, &mut *seed).map_err(|_| refusal(&digits.len().to_string()))?;
    Ok(seed)
}
