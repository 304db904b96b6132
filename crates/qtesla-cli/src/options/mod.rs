//! The options that several subcommands share, and their values.

mod files;
pub mod sets;
mod trust;
mod values;

pub use files::{Files, Force};
pub use sets::KeySet;
pub use trust::PublicKeys;
pub use values::{ContextString, FormatName, hex_seed};
