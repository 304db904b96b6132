//! What Windows does differently, and the standard library does not cover.

#![expect(unsafe_code, reason = "these are calls into the system")]

mod files;
mod privacy;

pub use files::{is_device, is_on_disk, path_of};
pub use privacy::create_private;
