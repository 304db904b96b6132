//! The command line. Each subcommand keeps its own options.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::failure::{Context, Result};
use crate::options::Global;
use crate::{bench, commands, console};

const AFTER_HELP: &str = "\
Example:
  qtesla keygen --out release
  qtesla sign --key release.key app.tar
  qtesla verify --pub release.pub app.tar
  qtesla sign --key release.key --manifest dist/SHA512SUMS dist
  qtesla migrate --pub old.pub --key new.key archive

Repeat --key or --pub for hybrid signing with ML-DSA, ECDSA or Ed25519 keys.
A file named - is standard input or output.
Exit status: 0 done or valid, 1 a signature does not verify, 2 anything else.

qTESLA is not a standard: new systems should use ML-DSA. This code has had no outside audit.";

/// Sign and verify files with the qTESLA post-quantum signatures
#[derive(Parser)]
#[command(name = "qtesla", bin_name = "qtesla", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

// Only the subcommand that is given builds its arguments. A doc comment on a struct of those would
// then replace the subcommand's summary, so they have plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Make a key pair: PREFIX.key and PREFIX.pub
    Keygen(commands::keygen::Options),
    /// Sign each FILE, writing FILE.sig, or sign a list of their checksums
    Sign(commands::sign::Options),
    /// Check each FILE against FILE.sig, or against a signed list of checksums
    Verify(commands::verify::Options),
    /// Sign with a new key each FILE that an old key has signed, folders included
    Migrate(commands::migrate::Options),
    /// Show the facts of keys, certificates and signatures
    Inspect(commands::inspect::Options),
    /// Rewrite a key in another format, or extract its public half
    Convert(commands::convert::Options),
    /// List the parameter sets
    Params(commands::params::Options),
    /// Print a set's NIST known-answer file
    Kat(commands::kat::Options),
    /// Time each operation, alone or beside other implementations
    Bench(bench::Options),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Write the man pages. For `make dist`; not a public interface
    #[command(hide = true)]
    ManPages { folder: PathBuf },
}

pub fn print_completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "qtesla", &mut script);
    console::write(&script)
}

pub fn write_man_pages(folder: &Path) -> Result<()> {
    clap_mangen::generate_to(Cli::command(), folder).about(folder)
}
