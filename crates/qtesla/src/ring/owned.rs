//! Polynomials on the heap.

use super::Ring;
use super::poly::{Factor, Row, Rows};
use crate::buffer::{Buffer, Secret};

pub type Factors = Rows<Factor, Buffer<u32>>;
pub type SecretRows<T> = Rows<T, Secret<<T as Row>::Element>>;

impl<T: Row + ?Sized> SecretRows<T> {
    pub fn secret(count: usize, n: usize) -> Self {
        Self::new(Buffer::secret(count * n), n)
    }
}

impl Ring<'_> {
    /// Room for `k` factors.
    pub fn blank_factors(self) -> Factors {
        Factors::new(Buffer::new(self.set.k * self.set.n()), self.set.n())
    }
}
