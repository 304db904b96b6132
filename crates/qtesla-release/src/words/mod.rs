//! Outcomes in English, so that every front end gives the same causes. The wording is not stable.
//!
//! A name is escaped, so that it can neither forge a line of a log nor drive a terminal.

mod names;
mod outcomes;
mod refusals;
mod secrecy;

pub use names::{
    Namer, drives_terminal, escaped, key_ids, key_name, name, shown, signature_lengths,
    signer_names, with_article,
};
pub use outcomes::{
    advice, deserves_warning, forgeability, left_out, mismatch, misnamed, notice, weakness,
};
pub use refusals::{Round2Option, fault, other_hash, refusal};
pub use secrecy::{is_evidently_a_path, is_withheld, placeholder};
