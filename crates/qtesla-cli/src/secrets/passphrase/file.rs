//! The passphrase in a file or a pipe.

use std::path::Path;

use qtesla::keyfile::envelope::to_utf8;
use qtesla_release::key_files;
use zeroize::Zeroizing;

use crate::report::failure::{Failure, NAME_NOT_CONTENTS, Result};
use crate::report::secrecy::{is_evidently_a_path, placeholder};

/// Without a byte-order mark or a line end, and in UTF-8 if the file was saved as UTF-16.
pub fn first_line(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    // A passphrase that was given in place of its file can look like any name.
    if path.as_os_str() != "-" && !is_evidently_a_path(path) {
        let cause = format!("there is no passphrase file called {}", placeholder(path));
        return Err(Failure::new(cause).help(NAME_NOT_CONTENTS));
    }
    let file = key_files::read_until(path, has_whole_line)?;
    let mut text = to_utf8(&file);
    // Random bytes would be cut at their first line end, maybe after two or three.
    if !is_text(&file, &text) {
        let failure = Failure::new("a passphrase file must be text, and this one is not");
        return Err(failure.help("save it as UTF-8, or use --passphrase-env").about(path));
    }
    let len = text.iter().take_while(|byte| !ends_line(byte)).count();
    text.truncate(len);
    Ok(text)
}

/// What came with the line is checked too, so it must not stop within a character.
fn has_whole_line(file: &[u8]) -> bool {
    let text = to_utf8(file);
    let is_cut = str::from_utf8(&text).is_err_and(|error| error.error_len().is_none());
    text.iter().any(ends_line) && !is_cut
}

fn ends_line(byte: &u8) -> bool {
    b"\r\n".contains(byte)
}

/// A wrong reading of a key shows, but that of a passphrase would not. So what the decoder guessed
/// to be UTF-16, or had to repair, does not count as text.
fn is_text(file: &[u8], decoded: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(decoded) else { return false };
    let stored_replacement = match file.first() {
        Some(0xff) => [0xfd, 0xff],
        Some(0xfe) => [0xff, 0xfd],
        _ => return !file.contains(&0),
    };
    let stored = file.chunks(2).filter(|unit| *unit == stored_replacement).count();
    !text.contains('\0') && text.matches(char::REPLACEMENT_CHARACTER).count() == stored
}
