//! Reading a message once, for every key.

use std::ffi::OsString;
use std::sync::Mutex;

use clap::Args;
use qtesla_hybrid::{Key, MessageDigest, MessageHasher};

use crate::failure::{Context, Failure, Result};
use crate::input::{Pieces, Source};
use crate::session::Session;

/// Among all workers. Some systems allow a process only 256.
const MOST_OPEN_FILES: usize = 64;

// ML-DSA's context string, which the signer and the verifier must agree on.
#[derive(Args, Default)]
#[group(multiple = false)]
pub struct ContextString {
    /// ML-DSA's context string, of up to 255 bytes
    #[arg(long, value_name = "TEXT")]
    context: Option<OsString>,
    /// The same, in hex
    #[arg(long, value_name = "HEX")]
    context_hex: Option<String>,
}

impl ContextString {
    /// Fails if there is a context, and one of `keys` has no place for it.
    pub fn hasher<'a>(&self, keys: impl IntoIterator<Item = &'a Key>) -> Result<MessageHasher<'a>> {
        let context = match (&self.context, &self.context_hex) {
            (Some(text), _) => text.as_encoded_bytes().to_vec(),
            (_, Some(digits)) => hex::decode(digits.trim())
                .map_err(|_| Failure::new("--context-hex takes pairs of hex digits"))?,
            (None, None) => return Ok(MessageHasher::new(keys)),
        };
        Ok(MessageHasher::with_context(keys, &context)?)
    }
}

/// How many files are read, then signed or verified, together. It bounds the memory in use.
pub fn batch_size(hasher: &MessageHasher<'_>) -> usize {
    if hasher.holds_message() { 1 } else { 256 }
}

/// A file to hash, and what its command keeps meanwhile.
pub struct Opened<'a, S> {
    /// Nothing, if the file need not be read.
    pub source: Option<Source<'a>>,
    pub hasher: MessageHasher<'a>,
    pub state: S,
}

struct Reading<'a, S> {
    index: usize,
    pieces: Pieces<'a>,
    hasher: MessageHasher<'a>,
    state: S,
}

/// Opens and hashes each of `items`, and passes each piece to `copy` too. The results keep their
/// order. One hash is serial, so each worker reads several files in step, to fill its lanes.
pub fn digest_each<'a, T: Send, S: Send>(
    session: &Session,
    items: Vec<T>,
    open: impl Fn(T) -> Result<Opened<'a, S>> + Sync,
    copy: impl Fn(&mut S, &[u8]) -> Result<()> + Sync,
) -> Vec<Result<(S, MessageDigest)>> {
    let workers = session.file_worker_count().min(items.len());
    let share = items.len().min(MOST_OPEN_FILES).div_ceil(workers.max(1));
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("no worker panics with it").next();
    let work = |_| {
        let (mut open_files, mut results) = (Vec::<Reading<'_, S>>::new(), Vec::new());
        loop {
            while has_room(&open_files, share)
                && let Some((index, item)) = next()
            {
                match open(item).and_then(reserved) {
                    Ok(Opened { source: Some(source), hasher, state }) => {
                        let pieces = Pieces::new(source, session.quiet);
                        open_files.push(Reading { index, pieces, hasher, state });
                    }
                    unread => {
                        results.push((index, unread.map(|one| (one.state, one.hasher.finish()))))
                    }
                }
            }
            if open_files.is_empty() {
                return results;
            }
            hash_next_pieces(&mut open_files, &copy, &mut results);
        }
    };
    let mut results = Vec::from_iter(session.map(0..workers, work).into_iter().flatten());
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Opening a FIFO waits for its writer, who may be waiting for us to empty an earlier one.
fn has_room<S>(open_files: &[Reading<'_, S>], share: usize) -> bool {
    open_files.last().is_none_or(|last| {
        last.pieces.source.len().is_some() && open_files.len() < share.min(last.hasher.lanes())
    })
}

fn reserved<S>(mut opened: Opened<'_, S>) -> Result<Opened<'_, S>> {
    if let Some(source) = &opened.source {
        opened.hasher.reserve(source.len().unwrap_or(0)).about(source.path)?;
    }
    Ok(opened)
}

/// Moves each file that fails or ends to `results`.
fn hash_next_pieces<S>(
    open_files: &mut Vec<Reading<'_, S>>,
    copy: impl Fn(&mut S, &[u8]) -> Result<()>,
    results: &mut Vec<(usize, Result<(S, MessageDigest)>)>,
) {
    open_files.retain_mut(|Reading { index, pieces, hasher, state }| {
        let read = pieces.advance().and_then(|()| {
            hasher.reserve(pieces.current().len() as u64).about(pieces.source.path)?;
            copy(state, pieces.current())
        });
        read.map_err(|failure| results.push((*index, Err(failure)))).is_ok()
    });
    let pieces = open_files.iter_mut().map(|one| (&mut one.hasher, one.pieces.current()));
    MessageHasher::update_each(pieces).expect("each has reserved the room");
    let ended = open_files.extract_if(.., |one| one.pieces.has_ended);
    results.extend(ended.map(|one| (one.index, Ok((one.state, one.hasher.finish())))));
}

/// Hashes a message that is in memory.
pub fn digest_of(message: &[u8], mut hasher: MessageHasher<'_>) -> Result<MessageDigest> {
    hasher.update(message)?;
    Ok(hasher.finish())
}
