//! SHAKE (FIPS 202) and cSHAKE (SP 800-185), one sponge at a time or several side by side.

mod backlog;
mod lanes;
mod sponge;
#[cfg(test)]
mod tests;

pub use backlog::Backlog;
pub use lanes::{Lanes, PerLane, cshake_each, shake_each};
pub use sponge::{Sponge, cshake, cshake_start, shake};

use crate::params::Strength;

/// The larger rate, that of SHAKE128.
pub const MAX_RATE: usize = 168;

/// The domain bits of each function, with the first bit of the padding.
const SHAKE_SUFFIX: u8 = 0x1f;
const CSHAKE_SUFFIX: u8 = 0x04;
/// The last bit of the padding, in the last word of a block.
const FINAL_BIT: u64 = 1 << 63;

/// All that is not zero in the first block of a cSHAKE with no function name: `left_encode(rate)`,
/// an empty string, and `domain` as a string of 16 bits.
fn cshake_header(strength: Strength, domain: u16) -> u64 {
    let [low, high] = domain.to_le_bytes();
    u64::from_le_bytes([1, strength.rate() as u8, 1, 0, 1, 16, low, high])
}
