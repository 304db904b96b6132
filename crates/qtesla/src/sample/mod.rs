//! What the specification expands from seeds: PRF_1, GenA, GaussSampler, ySampler and Enc.

mod challenge;
#[cfg(not(qtesla_no_alloc))]
pub mod gauss;
#[cfg(not(qtesla_no_alloc))]
pub mod mask;
#[cfg(not(qtesla_no_alloc))]
mod seeds;
#[cfg(test)]
mod tests;
#[cfg(not(qtesla_no_alloc))]
pub mod uniform;
pub mod words;

pub use challenge::{challenge, challenge_from};
#[cfg(not(qtesla_no_alloc))]
pub use seeds::Seeds;

/// A nonce is the high byte of a 16-bit cSHAKE domain, so nonce 257 would repeat nonce 1.
pub const MAX_NONCE: u16 = 256;

/// The domain of call `index` under `nonce`.
fn domain(nonce: u16, index: usize) -> u16 {
    debug_assert!((1..=MAX_NONCE).contains(&nonce) && index < 256);
    nonce << 8 | index as u16
}
