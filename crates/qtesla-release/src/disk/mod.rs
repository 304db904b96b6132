//! The file system: where a path leads, what a file is, and reading it.

pub mod descriptor;
mod identity;
mod lock;
pub mod paths;
mod place;
mod source;
#[cfg(windows)]
pub mod windows;

pub use identity::{Identity, Nature, Slot, check_read_once};
pub use lock::lock_folder;
pub use place::{MOST_LINKS, Place, is_stream};
pub use source::{Source, Version};
