//! Passphrases that are typed.

use std::io::{self, Cursor};

use zeroize::Zeroizing;

use crate::report::console;
use crate::report::failure::{Failure, Result};

#[cfg(unix)]
mod terminal;

/// How often a prompt is given before a mistake ends the run.
const TRIES: usize = 3;

const BACKSPACE: char = '\x08';
const CTRL_U: char = '\x15';
const CTRL_W: char = '\x17';
const ESCAPE: char = '\x1b';
const DELETE: char = '\x7f';

/// Asks until `open` takes an answer. Gives nothing if it took none.
pub fn existing<T>(question: &str, open: impl Fn(&[u8]) -> Result<Option<T>>) -> Result<Option<T>> {
    for attempt in 0..TRIES {
        if attempt > 0 {
            console::tell("That is the wrong passphrase. Try again.");
        }
        let keys = ask(question)?;
        let typed = edited(&keys);
        if let Some(typed) = &typed
            && let Some(opened) = open(typed)?
        {
            return Ok(Some(opened));
        }
        let older = as_version_0_1_0_read(keys)?;
        if typed.as_ref() != Some(&older)
            && let Some(opened) = open(&older)?
        {
            console::warn(
                "this key's passphrase lacks some of what you typed, such as a tab, which an older \
                 prompt dropped; `qtesla convert --encrypt` sets a new one",
            );
            return Ok(Some(opened));
        }
    }
    Ok(None)
}

pub fn new() -> Result<Zeroizing<Vec<u8>>> {
    let answer = |question| {
        edited(&ask(question)?).ok_or_else(|| {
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
    let keys = terminal::read_keys(question);
    #[cfg(not(unix))]
    let keys = rpassword::prompt_password(question).map(|line| line.into_bytes().into());
    keys.map_err(|_| {
        Failure::new(
            "a passphrase is needed for an encrypted key, and none could be read from a terminal",
        )
        .help("use --passphrase-file or --passphrase-env")
    })
}

/// The line that the editing keys leave, or nothing if the keys are not UTF-8.
fn edited(keys: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let mut line = String::with_capacity(keys.len());
    let mut keys = str::from_utf8(keys).ok()?.chars();
    while let Some(key) = keys.next() {
        match key {
            BACKSPACE | DELETE => drop(line.pop()),
            CTRL_U => line.clear(),
            CTRL_W => line.truncate(line.trim_end().rfind(' ').map_or(0, |space| space + 1)),
            // An arrow or another function key, up to its final letter.
            ESCAPE => {
                if matches!(keys.next(), Some('[' | 'O')) {
                    keys.find(|key| ('@'..='~').contains(key));
                }
            }
            _ => line.push(key),
        }
    }
    Some(line.into_bytes().into())
}

/// That version's prompt dropped control characters, and keys were encrypted under the rest.
fn as_version_0_1_0_read(keys: Zeroizing<Vec<u8>>) -> io::Result<Zeroizing<Vec<u8>>> {
    let config = rpassword::ConfigBuilder::new().input_reader(Cursor::new(keys)).output_discard();
    Ok(rpassword::read_password_with_config(config.build())?.into_bytes().into())
}
