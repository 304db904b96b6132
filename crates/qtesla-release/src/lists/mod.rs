//! Signed checksum lists, which cover a folder's names as well as its contents.

mod checking;
mod folder;
mod listing;
mod sign;
mod verify;

pub use verify::ListOptions;

/// Hashing for a list keeps little for each file, and a long batch keeps every thread busy.
const BATCH_SIZE: usize = 4096;
