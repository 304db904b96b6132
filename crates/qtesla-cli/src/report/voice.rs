//! What is said beside the results, as far as `--quiet` lets it.

use std::fmt::Display;
use std::fs::File;
use std::io;

use qtesla::Status;
use qtesla_hybrid::Algorithm;
use qtesla_release::{Notice, Observer, Product, Progress};

use super::failure::{Failure, Result};
use super::names::shown;
use super::progress::Bars;
use super::{console, streams};

pub struct Voice {
    pub quiet: bool,
    pub(super) bars: Bars,
}

impl Voice {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, bars: Bars::new(quiet) }
    }

    /// Reports a success. It goes to standard error when standard output carries the product.
    pub fn announce(&self, line: impl Display, stdout_is_taken: bool) -> Result<()> {
        self.say(line, stdout_is_taken).map_err(Failure::of_stdout)
    }

    pub(super) fn say(&self, line: impl Display, stdout_is_taken: bool) -> io::Result<()> {
        match (self.quiet, stdout_is_taken) {
            (true, _) => {}
            (false, true) => console::tell(line),
            (false, false) => console::put(format!("{line}\n").as_bytes())?,
        }
        Ok(())
    }

    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            console::tell(format_args!("note: {message}"));
        }
    }

    /// With the opt-in, a set's weakness is still named.
    pub fn warn_of_weakness(&self, algorithm: Algorithm) {
        if let Some(status) = algorithm.status()
            && (status == Status::Broken || status.needs_opt_in() && !self.quiet)
        {
            console::warn(format_args!("{algorithm} is {status}: {}", algorithm.status_reason()));
        }
    }
}

impl Observer for Voice {
    fn notice(&self, notice: Notice) {
        self.bars.suspend(|| {
            console::warn(match notice {
                Notice::MovedAside { from, to } => {
                    format!("{} held something else, which is now {}", shown(&from), shown(&to))
                }
                Notice::SecretKeyListed(path) => {
                    format!("{}: this holds a secret key, which the release would publish", shown(&path))
                }
                Notice::NotTrusted(error) => format!("not trusted: {}", Failure::from(error).message),
                Notice::UncheckedCertificate(path) => format!(
                    "{}: took the key from this certificate; no chain, date or signature was checked",
                    shown(&path)
                ),
            });
        });
    }

    fn progress(&self, progress: Progress<'_>) {
        self.bars.show(progress);
    }

    fn deliver(&self, product: Product<'_>, stream: &mut File) -> io::Result<()> {
        streams::deliver(product, stream)
    }
}
