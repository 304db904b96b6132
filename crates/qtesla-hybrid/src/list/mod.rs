//! Checksum lists: reading one, writing one, and judging files against one.

mod checksum;
mod companion;
mod line;
mod name;

use std::collections::HashMap;
use std::sync::OnceLock;

use bstr::ByteSlice;
use indexmap::IndexMap;
use qtesla::keyfile::envelope::to_utf8;

use crate::error::{Error, Result};
pub use checksum::{Checksum, Checksummer, Hash};
pub use companion::Companion;
pub use name::{Ambiguity, Name};

/// The names in a list as `sha512sum` writes it, each with its checksums.
///
/// A list proves nothing until a [`Policy`](crate::Policy) has accepted those same bytes.
///
/// ```
/// use qtesla_hybrid::{ChecksumList, Checksummer, Finding, Hash, Name};
///
/// let checksums = Checksummer::new([Hash::Sha256]).finish();
/// let [empty, extra] = [Name::new(b"empty")?, Name::new(b"extra")?];
/// let list = ChecksumList::parse(&ChecksumList::write([(&empty, &checksums[0])]))?;
///
/// let findings = list.judge_all(&[(extra.clone(), checksums)].into());
/// assert_eq!(findings, [(empty, Finding::Missing(None)), (extra, Finding::Unlisted(None))]);
/// # Ok::<(), qtesla_hybrid::Error>(())
/// ```
#[derive(Debug)]
pub struct ChecksumList {
    entries: IndexMap<Name, Entry>,
    /// The entries that are not spelt as their skeletons are, by those.
    unusual: OnceLock<HashMap<Name, usize>>,
}

#[derive(Debug, Default)]
struct Entry {
    /// At most one for each hash.
    checksums: Vec<Checksum>,
    is_contradicted: bool,
}

/// What a list says of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "only `Matches` means that the file is the listed one"]
pub enum Finding {
    /// The file has every checksum that is listed for it.
    Matches,
    /// The file has another checksum.
    Changed,
    /// The name is listed, and there is no such file. There may be one of a similar name.
    Missing(Option<Ambiguity>),
    /// The name is not listed. A similar one may be.
    Unlisted(Option<Ambiguity>),
    /// The name is listed twice, with checksums that no file can both have.
    Contradicted,
    /// The name is listed only under hashes that are not used, such as SHA-1 and MD5.
    NoUsableHash,
}

impl ChecksumList {
    /// The longest list that is read or written. It has room for over a million files.
    pub const MOST_BYTES: usize = 256 << 20;

    /// Reads a list. Blank lines, and those that start with `#`, are left out.
    pub fn parse(list: &[u8]) -> Result<Self> {
        if list.len() > Self::MOST_BYTES {
            return Err(Error::ListTooLong);
        }
        let mut entries = IndexMap::<Name, Entry>::new();
        for (number, text) in numbered_entries(&to_utf8(list)) {
            // The line is not repeated: this may not be a list at all.
            let (name, checksum) = line::parse(text)
                .map_err(|problem| Error::InvalidList { line: number, problem })?;
            let entry = entries.entry(name).or_default();
            checksum.into_iter().for_each(|checksum| entry.add(checksum));
        }
        if entries.is_empty() {
            return Err(Error::EmptyList);
        }
        Ok(Self { entries, unusual: OnceLock::new() })
    }

    /// Whether the first entry in `start`, which is the start of a file, is that of a list.
    pub fn could_start(start: &[u8]) -> bool {
        numbered_entries(&to_utf8(start)).next().is_some_and(|(_, text)| line::parse(text).is_ok())
    }

    /// The text of a list, with a line for each entry in the order given.
    pub fn write<'a>(entries: impl IntoIterator<Item = (&'a Name, &'a Checksum)>) -> Vec<u8> {
        let mut list = Vec::new();
        entries.into_iter().for_each(|(name, checksum)| line::write(name, checksum, &mut list));
        list
    }

    /// Each name once, in the list's order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.entries.keys()
    }

    /// Where `name` is among [`names`](Self::names), if it is listed.
    pub fn position(&self, name: &Name) -> Option<usize> {
        self.entries.get_index_of(name)
    }

    /// The hashes that the file called `name` must be hashed with.
    pub fn hashes(&self, name: &Name) -> impl Iterator<Item = Hash> {
        self.entries.get(name).into_iter().flat_map(|entry| &entry.checksums).map(Checksum::hash)
    }

    /// Judges one name. `found` has its file's checksums, or is nothing if there is no such file.
    /// Then `exists` is asked about similar names.
    pub fn judge(
        &self,
        name: &Name,
        found: Option<&[Checksum]>,
        exists: impl Fn(&Name) -> bool,
    ) -> Finding {
        let Some(entry) = self.entries.get(name) else {
            return Finding::Unlisted(self.lookalike(name).map(|other| other.difference(name)));
        };
        let Some(found) = found else {
            let is_stray = |other: &Name| !self.entries.contains_key(other) && exists(other);
            let similar = name.lookalikes().find(is_stray).map(|other| name.difference(&other));
            let has_line_end = name.as_bytes().contains(&b'\r');
            return Finding::Missing(similar.or(has_line_end.then_some(Ambiguity::LineEnds)));
        };
        match &entry.checksums[..] {
            [] => Finding::NoUsableHash,
            _ if entry.is_contradicted => Finding::Contradicted,
            listed if listed.iter().all(|checksum| found.contains(checksum)) => Finding::Matches,
            _ => Finding::Changed,
        }
    }

    /// Judges a whole folder: each listed name in order, and then each other file by name.
    pub fn judge_all(&self, files: &HashMap<Name, Vec<Checksum>>) -> Vec<(Name, Finding)> {
        let mut others = Vec::from_iter(files.keys().filter(|name| self.position(name).is_none()));
        others.sort();
        let judge = |name: &Name| {
            let found = files.get(name).map(Vec::as_slice);
            (name.clone(), self.judge(name, found, |other| files.contains_key(other)))
        };
        self.names().chain(others).map(judge).collect()
    }

    fn lookalike(&self, name: &Name) -> Option<&Name> {
        let unusual = self.unusual.get_or_init(|| {
            let skeleton = |(at, name): (usize, &Name)| {
                Some((name.skeleton().filter(|skeleton| skeleton != name)?, at))
            };
            self.names().enumerate().filter_map(skeleton).collect()
        });
        let skeleton = name.skeleton()?;
        let position = self.position(&skeleton).or_else(|| unusual.get(&skeleton).copied())?;
        self.entries.get_index(position).map(|(name, _)| name)
    }
}

fn numbered_entries(list: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = (1..).zip(list.lines().map(<[u8]>::trim_ascii_start));
    lines.filter(|(_, text)| !text.is_empty() && !text.starts_with(b"#"))
}

impl Entry {
    fn add(&mut self, checksum: Checksum) {
        match self.checksums.iter().find(|known| known.hash() == checksum.hash()) {
            Some(known) => self.is_contradicted |= *known != checksum,
            None => {
                self.checksums.reserve_exact(1);
                self.checksums.push(checksum);
            }
        }
    }
}
