//! Outputs: what may be replaced, and files that appear whole or not at all.

mod commit;
mod draft;
mod inputs;
mod occupant;
mod secrecy;
mod stream;

pub use commit::{Change, commit_together, free_number};
pub use draft::{Access, temporary_name};
pub use inputs::Inputs;
pub use occupant::{Clearance, Fate, IfExists, Newcomer, Occupant};
pub use secrecy::seclude;
pub use stream::{deliver, open_stream};
