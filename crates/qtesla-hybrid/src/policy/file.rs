//! Policies written in TOML.

use indexmap::IndexSet;
use qtesla::keyfile::envelope::to_utf8;
use serde::Deserialize;

use super::{Policy, Signer, check_counts, invalid};
use crate::error::{Error, Result};
use crate::key::Key;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    threshold: Option<i64>,
    #[serde(default)]
    signer: Vec<WrittenSigner>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[signer]] table")]
struct WrittenSigner {
    name: Option<String>,
    #[serde(default)]
    keys: Vec<String>,
}

impl Policy {
    /// Reads a policy file. `load` gets each key's path once, as the file has it, and should open
    /// that with [`Reader::open_sole`](crate::Reader::open_sole).
    ///
    /// ```toml
    /// threshold = 1
    ///
    /// [[signer]]
    /// name = "release 2026"
    /// keys = ["q26.pub", "m26.pub"]
    /// ```
    pub fn from_toml<E: From<Error>>(
        file: &[u8],
        mut load: impl FnMut(&str) -> Result<Key, E>,
    ) -> Result<Self, E> {
        let Outline { threshold, signers, paths } = Outline::of(file)?;
        let keys = paths.iter().map(|path| load(path)).collect::<Result<Vec<_>, E>>()?;
        let key = |path: &String| keys[paths.get_index_of(path).expect("it has all")].clone();
        let signer =
            |(name, own): (_, Vec<String>)| Signer { name, keys: own.iter().map(key).collect() };
        Ok(Self::new(signers.into_iter().map(signer).collect(), threshold)?)
    }

    /// The paths that [`Self::from_toml`] will ask for, in its order, for a caller that must fetch
    /// the keys beforehand.
    pub fn key_paths(file: &[u8]) -> Result<Vec<String>> {
        Ok(Outline::of(file)?.paths.into_iter().collect())
    }
}

/// A policy whose keys are not read yet.
struct Outline {
    threshold: usize,
    signers: Vec<(String, Vec<String>)>,
    paths: IndexSet<String>,
}

impl Outline {
    fn of(file: &[u8]) -> Result<Self> {
        let written = parse(file)?;
        let threshold = usize::try_from(written.threshold.unwrap_or(1)).unwrap_or(0);
        let named = |WrittenSigner { name, keys }| {
            (name.filter(|name| !name.is_empty()).unwrap_or_else(|| keys.join("+")), keys)
        };
        let signers = Vec::from_iter(written.signer.into_iter().map(named));
        check_counts(signers.iter().map(|(name, paths)| (&**name, paths.len())), threshold)?;
        let paths = IndexSet::from_iter(signers.iter().flat_map(|(_, paths)| paths).cloned());
        if paths.len() > Policy::MOST_KEYS {
            return Err(Error::TooManyKeys);
        }
        Ok(Self { threshold, signers, paths })
    }
}

fn parse(file: &[u8]) -> Result<Written> {
    /// A message quotes the value that it refuses, which could be a pasted key.
    const LONGEST_MESSAGE: usize = 80;

    let file = to_utf8(file);
    let text = str::from_utf8(&file).map_err(|_| invalid("it is not UTF-8 text".into()))?;
    toml::from_str(text).map_err(|error| {
        // The message alone: the parser's own report would quote the line.
        let before = &file[..error.span().map_or(0, |span| span.start.min(file.len()))];
        let line = before.split(|&byte| byte == b'\n').count();
        let message = Some(error.message()).filter(|message| {
            message.len() <= LONGEST_MESSAGE || !message.contains('"') && message.len() < 200
        });
        let cause = message.unwrap_or("this is not the field or the value that belongs there");
        invalid(format!("line {line}: {}", cause.replace(char::is_control, " ")))
    })
}
