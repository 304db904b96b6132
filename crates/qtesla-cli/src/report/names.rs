//! What files, keys and algorithms are called in messages.

use std::fmt::Write;
use std::path::Path;

use qtesla_hybrid::{Algorithm, Key};
use qtesla_release::Origin;
use serde_json::{Map, Value};

use super::secrecy::{is_withheld, placeholder};

/// Whether a path may be a secret that was given in a name's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namer {
    Guarded,
    /// A name from a walk or a checksum list is no secret.
    Open,
}

impl Namer {
    pub fn of(origin: Origin) -> Self {
        match origin {
            Origin::Given | Origin::NamesFile => Self::Guarded,
            Origin::Walk | Origin::List => Self::Open,
        }
    }

    pub fn withholds(self, path: &Path) -> bool {
        self == Self::Guarded && is_withheld(path)
    }

    pub fn name(self, path: &Path) -> String {
        if self.withholds(path) { placeholder(path) } else { shown(path) }
    }
}

/// A path that the user gave. What may be a secret is left out.
pub fn name(path: &Path) -> String {
    Namer::Guarded.name(path)
}

/// A file's name, escaped so that it can neither forge a result line nor drive the terminal.
pub fn shown(path: &Path) -> String {
    escaped(path.as_os_str().as_encoded_bytes(), if cfg!(unix) { &[] } else { &['\\'] })
}

/// The fields that name a file in JSON. A name that is not UTF-8 also comes in hex.
pub fn json_name(path: &Path, namer: Namer) -> Map<String, Value> {
    let field = |key: &str, text: String| (key.to_owned(), Value::from(text));
    match path.to_str() {
        _ if namer.withholds(path) => Map::from_iter([field("file", placeholder(path))]),
        Some(text) => Map::from_iter([field("file", text.into())]),
        None => {
            let exact = hex::encode(path.as_os_str().as_encoded_bytes());
            Map::from_iter([field("file", shown(path)), field("file_hex", exact)])
        }
    }
}

/// Why a name from a list may not be the one that was meant. A name can hold any byte, so none
/// is dropped on a guess.
pub fn spacing_hint(path: &Path) -> Option<&'static str> {
    match path.as_os_str().as_encoded_bytes() {
        name if name.contains(&b'\r') => {
            Some("a list's lines must end in LF or CRLF, not in CR alone")
        }
        [.., b' ' | b'\t'] => Some("the spaces at the end of its line count as part of the name"),
        _ => None,
    }
}

/// Escapes backslashes and whatever a terminal would obey, apart from the `kept` characters.
pub fn escaped(text: &[u8], kept: &[char]) -> String {
    let mut shown = String::new();
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_special = drives_terminal(character) || character == '\\';
            if is_special && !kept.contains(&character) {
                shown.extend(character.escape_default());
            } else {
                shown.push(character);
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// A control character, or a mark that reorders or breaks the text around it.
pub fn drives_terminal(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn key_name(key: &Key) -> String {
    format!("{} key {}", key.algorithm(), key.id())
}

/// Such as `2592`, or `8 to 72`.
pub fn signature_lengths(algorithm: Algorithm) -> String {
    let (least, most) = algorithm.signature_bytes().into_inner();
    if least == most { most.to_string() } else { format!("{least} to {most}") }
}

/// ECDSA, Ed25519 and ML-DSA are spoken with a vowel first.
pub fn with_article(algorithm: Algorithm) -> String {
    let article = if algorithm.name().starts_with(['E', 'M']) { "an" } else { "a" };
    format!("{article} {algorithm}")
}

pub fn status(algorithm: Algorithm) -> String {
    algorithm.status().map_or("standard".into(), |status| status.to_string())
}

pub fn standard_schemes() -> String {
    Vec::from_iter(Algorithm::standards().map(|scheme| scheme.name())).join(", ")
}
