//! Policies written in TOML.

use std::collections::{HashMap, HashSet};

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
        let written = parse(file)?;
        let threshold = usize::try_from(written.threshold.unwrap_or(1)).unwrap_or(0);
        let named = |WrittenSigner { name, keys }| {
            (name.filter(|name| !name.is_empty()).unwrap_or_else(|| keys.join("+")), keys)
        };
        let written = Vec::from_iter(written.signer.into_iter().map(named));
        check_counts(written.iter().map(|(name, paths)| (&**name, paths.len())), threshold)?;

        let paths = || written.iter().flat_map(|(_, paths)| paths);
        if HashSet::<&String>::from_iter(paths()).len() > Self::MOST_KEYS {
            return Err(Error::TooManyKeys.into());
        }
        let mut keys = HashMap::new();
        for path in paths() {
            if !keys.contains_key(path) {
                keys.insert(path, load(path)?);
            }
        }
        let signer = |(name, paths): &(String, Vec<String>)| Signer {
            name: name.clone(),
            keys: paths.iter().map(|path| keys[path].clone()).collect(),
        };
        Ok(Self::new(written.iter().map(signer).collect(), threshold)?)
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
