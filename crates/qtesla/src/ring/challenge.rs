//! The challenge `c`.

use super::Poly;
use crate::params::MAX_WEIGHT;

/// A public polynomial whose few nonzero coefficients are ±1.
pub struct Challenge {
    /// Each term's position times two, plus one if it is negative.
    terms: [u16; MAX_WEIGHT],
    len: usize,
}

impl Challenge {
    pub const ZERO: Self = Self { terms: [0; MAX_WEIGHT], len: 0 };

    pub fn push(&mut self, position: usize, negative: bool) {
        self.terms[self.len] = (position as u16) << 1 | u16::from(negative);
        self.len += 1;
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = (usize, bool)> {
        self.terms[..self.len].iter().map(|&term| ((term >> 1).into(), term & 1 == 1))
    }

    pub fn write_negated(&self, out: &mut Poly) {
        out.0.fill(0);
        for (position, negative) in self.terms() {
            out.0[position] = if negative { 1 } else { -1 };
        }
    }
}
