//! The names in a list, and the ways in which two systems spell one differently.

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

/// A file inside a list's folder, in its one spelling: folders parted by `/`, and no `.` or `..`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Box<[u8]>);

/// How a list's name differs from that of a file which it may have meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    /// A backslash parts folders on Windows, and elsewhere belongs to the name.
    Backslashes,
    /// Unicode writes an accented letter as one code point or as several.
    Accents,
    /// One ends in spaces.
    Spaces,
    /// The list's name has a carriage return, which may have been meant to end its line.
    LineEnds,
}

impl Ambiguity {
    /// What to tell the user.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Backslashes => {
                "the list and the folder differ by a backslash, which parts folders only on Windows"
            }
            Self::Accents => {
                "the list and the folder spell an accent in different Unicode forms, composed and decomposed"
            }
            Self::Spaces => "the spaces at the end of a line count as part of the name",
            Self::LineEnds => "a list's lines must end in LF or CRLF, not in CR alone",
        }
    }
}

impl Name {
    /// Refuses an absolute name, and any `..`: even one that comes back may pass a link.
    pub fn new(path: &[u8]) -> Result<Self> {
        Self::checked(path).map_err(|problem| Error::InvalidName { problem })
    }

    /// The name, as a list has it.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn checked(path: &[u8]) -> Result<Self, &'static str> {
        let is_separator = |byte: &u8| *byte == b'/' || cfg!(windows) && *byte == b'\\';
        if path.first().is_some_and(is_separator) || cfg!(windows) && path.contains(&b':') {
            return Err("has an absolute name");
        }
        if path.contains(&0) || cfg!(windows) && !path.is_utf8() {
            return Err("has a name that no file can have");
        }
        let parts =
            Vec::from_iter(path.split(is_separator).filter(|part| !matches!(*part, [] | b".")));
        if parts.contains(&&b".."[..]) {
            return Err("has a name with .., which can climb out of the folder");
        }
        if parts.is_empty() { Err("has no name") } else { Ok(Self(parts.join(&b'/').into())) }
    }

    /// The spelling that all of a name's lookalikes share.
    pub(super) fn skeleton(&self) -> Option<Self> {
        let plain = self.0.trim_ascii_end().replace(b"\\", b"/");
        let composed = str::from_utf8(&plain).map(|text| String::from_iter(text.nfc()));
        Self::checked(composed.as_ref().map_or(&plain, |text| text.as_bytes())).ok()
    }

    /// What a file of this name may be called on another system.
    pub(super) fn lookalikes(&self) -> impl Iterator<Item = Self> {
        let skeleton = self.skeleton();
        let text = skeleton.as_ref().and_then(|name| str::from_utf8(&name.0).ok());
        let decomposed = text.map(|text| Self(String::from_iter(text.nfd()).into_bytes().into()));
        skeleton.into_iter().chain(decomposed).filter(move |other| other != self)
    }

    pub(super) fn difference(&self, lookalike: &Self) -> Ambiguity {
        let differ = |has: fn(&[u8]) -> bool| has(&self.0) != has(&lookalike.0);
        if differ(|name| name.contains(&b'\\')) {
            Ambiguity::Backslashes
        } else if differ(|name| name.last().is_some_and(u8::is_ascii_whitespace)) {
            Ambiguity::Spaces
        } else {
            Ambiguity::Accents
        }
    }
}
