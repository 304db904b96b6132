//! The files that JavaScript holds, by name, and what each looks like.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use bstr::ByteSlice;
use qtesla_hybrid::{ChecksumList, Error, KeyId, Name, Policy, SignatureFile};
use wasm_bindgen::prelude::*;

use crate::error::{Failure, Result};
use crate::reading::Pieces;

/// Enough to get past the comments at a list's top.
const LIST_START: usize = 64 << 10;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../lib/files.js').Files")]
    pub type Files;

    #[wasm_bindgen(method, getter)]
    fn names(this: &Files) -> Vec<String>;

    #[wasm_bindgen(method)]
    fn size(this: &Files, index: usize) -> f64;

    /// The first `most` bytes, or else all of the file, which counts as progress.
    #[wasm_bindgen(method)]
    pub fn open(this: &Files, index: usize, most: Option<usize>) -> Pieces;
}

pub struct Folder<'a> {
    files: &'a Files,
    pub entries: BTreeMap<Name, Entry>,
    /// For each name, the files whose names say that they are its signatures, or once were.
    claims: HashMap<Vec<u8>, Vec<Claim>>,
}

pub struct Entry {
    index: usize,
    pub size: u64,
}

struct Claim {
    file: Name,
    key: Option<KeyId>,
    is_current: bool,
}

impl Files {
    /// Where each name's file is.
    pub fn by_name(&self) -> Result<BTreeMap<Name, usize>> {
        let mut indices = BTreeMap::new();
        for (index, path) in self.names().iter().enumerate() {
            let failure = |cause: &str| Failure::new(&format!("{path:?}: {cause}"));
            let name = Name::new(path.as_bytes()).map_err(|error| failure(&error.to_string()))?;
            if indices.insert(name, index).is_some() {
                return Err(failure("two files have this name"));
            }
        }
        if indices.is_empty() { Err(Failure::new("there are no files")) } else { Ok(indices) }
    }

    async fn start(&self, index: usize, most: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(most.min(self.size(index) as usize));
        let take = |piece: &[u8]| {
            bytes.extend_from_slice(piece);
            Ok(())
        };
        self.open(index, Some(most)).for_each(take).await?;
        Ok(bytes)
    }
}

impl<'a> Folder<'a> {
    pub fn new(files: &'a Files) -> Result<Self> {
        let mut folder = Self { files, entries: BTreeMap::new(), claims: HashMap::new() };
        for (name, index) in files.by_name()? {
            let current = SignatureFile::without_old_ending(name.as_bytes());
            for (subject, key) in SignatureFile::subjects(current) {
                let claim =
                    Claim { file: name.clone(), key, is_current: current == name.as_bytes() };
                folder.claims.entry(subject.into()).or_default().push(claim);
            }
            folder.entries.insert(name, Entry { index, size: files.size(index) as u64 });
        }
        Ok(folder)
    }

    /// The signed list that is nearest the top, and the longest one there, since it may list the
    /// others. A list without a signature counts only if no file has one.
    pub async fn likeliest_list(&self) -> Result<Option<&Name>> {
        let any_is_signed = self.entries.keys().any(|name| self.is_signed(name));
        let candidates =
            self.entries.iter().filter(|(name, _)| self.is_signed(name) == any_is_signed);
        let mut lists = Vec::new();
        for (name, entry) in candidates {
            if ChecksumList::could_start(&self.files.start(entry.index, LIST_START).await?) {
                lists.push((name.as_bytes().find_iter("/").count(), Reverse(entry.size), name));
            }
        }
        Ok(lists.into_iter().min().map(|(.., name)| name))
    }

    /// Whether the file could be a signature, or a damaged one.
    pub async fn is_signature_like(&self, entry: &Entry, policy: &Policy) -> Result<bool> {
        let most = SignatureFile::most_bytes(policy.keys());
        let contents = self.files.start(entry.index, most).await?;
        Ok(contents.len() < most
            && SignatureFile::could_be(&contents, &Vec::from_iter(policy.keys())))
    }

    pub fn has(&self, path: &[u8]) -> bool {
        Name::new(path).is_ok_and(|name| self.entries.contains_key(&name))
    }

    pub fn is_signed(&self, name: &Name) -> bool {
        self.claims.contains_key(name.as_bytes())
    }

    pub fn open(&self, entry: &Entry) -> Pieces {
        self.files.open(entry.index, None)
    }

    pub async fn read_list(&self, entry: &Entry) -> Result<Vec<u8>> {
        if entry.size > ChecksumList::MOST_BYTES as u64 {
            return Err(Error::ListTooLong.into());
        }
        self.files.start(entry.index, ChecksumList::MOST_BYTES).await
    }

    /// The signatures of `name` that may be by the policy's keys, and the other keys that have one.
    pub async fn signatures(
        &self,
        name: &Name,
        policy: &Policy,
    ) -> Result<(Vec<SignatureFile>, Vec<KeyId>)> {
        let (mut ours, mut others) = (Vec::new(), Vec::new());
        let claims = self.claims.get(name.as_bytes()).into_iter().flatten();
        for Claim { file, key, .. } in claims.filter(|claim| claim.is_current) {
            match key.filter(|&id| policy.keys().all(|key| key.id() != id)) {
                Some(other) => others.push(other),
                None => {
                    let most = SignatureFile::most_bytes(policy.keys());
                    let contents = self.files.start(self.entries[file].index, most).await?;
                    ours.push(SignatureFile::new(text(file).into(), *key, contents));
                }
            }
        }
        Ok((ours, others))
    }
}

pub fn text(name: &Name) -> String {
    name.as_bytes().to_str_lossy().into()
}
