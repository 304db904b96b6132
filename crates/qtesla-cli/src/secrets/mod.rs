//! Opening keys that may be secret, and the passphrases that this takes.

pub mod core_dumps;
mod loader;
pub mod passphrase;
mod signing_keys;

pub use loader::Loader;
pub use signing_keys::SecretKeys;
