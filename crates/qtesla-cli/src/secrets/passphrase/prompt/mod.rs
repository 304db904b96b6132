//! Passphrases that are typed.

use zeroize::Zeroizing;

use crate::report::console;
use crate::report::failure::{Failure, Result};

#[cfg(unix)]
mod terminal;

/// How often a prompt is given before a mistake ends the run.
const TRIES: usize = 3;

/// Asks until `open` takes an answer. Gives nothing if it took none.
pub fn existing<T>(
    question: &str,
    mut open: impl FnMut(&[u8]) -> Result<Option<T>>,
) -> Result<Option<T>> {
    for attempt in 0..TRIES {
        if attempt > 0 {
            console::tell("That is the wrong passphrase. Try again.");
        }
        if let Some(opened) = open(&ask(question)?)? {
            return Ok(Some(opened));
        }
    }
    Ok(None)
}

pub fn new() -> Result<Zeroizing<Vec<u8>>> {
    let answer = |question| {
        Some(ask(question)?).filter(|line| str::from_utf8(line).is_ok()).ok_or_else(|| {
            Failure::new("the terminal sent a passphrase that is not UTF-8")
                .help("set it to UTF-8, or use --passphrase-file")
        })
    };
    for attempt in 0..TRIES {
        if attempt > 0 {
            console::tell("Those differ. Try again.");
        }
        let first = answer("New passphrase: ")?;
        if answer("Repeat it: ")? == first {
            return Ok(first);
        }
    }
    Err(Failure::new("the two passphrases differ"))
}

fn ask(question: &str) -> Result<Zeroizing<Vec<u8>>> {
    #[cfg(unix)]
    let line = terminal::read_line(question);
    #[cfg(not(unix))]
    let line = rpassword::prompt_password(question).map(|line| line.into_bytes().into());
    line.map_err(|_| {
        Failure::new(
            "a passphrase is needed for an encrypted key, and none could be read from a terminal",
        )
        .help("use --passphrase-file or --passphrase-env")
    })
}
