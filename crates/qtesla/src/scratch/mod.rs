//! Working memory, lent out as typed polynomials.

#[cfg(not(qtesla_no_alloc))]
mod heap;

use bytemuck::{Pod, cast_slice_mut};

use crate::buffer::ALIGNMENT;
use crate::ring::{BorrowedRows, Row};
#[cfg(not(qtesla_no_alloc))]
pub use heap::Scratch;

/// What is left of a loan. Each piece starts on a cache line, if the loan does.
pub struct Arena<'a> {
    rest: &'a mut [u32],
    n: usize,
}

impl<'a> Arena<'a> {
    /// For polynomials of `n` elements.
    pub fn new(words: &'a mut [u32], n: usize) -> Self {
        Self { rest: words, n }
    }

    /// How much of an arena `len` elements take.
    pub const fn bytes_for<E>(len: usize) -> usize {
        (len * size_of::<E>()).next_multiple_of(ALIGNMENT)
    }

    pub fn elements<E: Pod>(&mut self, len: usize) -> &'a mut [E] {
        let words = Self::bytes_for::<E>(len) / size_of::<u32>();
        let piece = self.rest.split_off_mut(..words).expect("the loan covers every piece");
        &mut cast_slice_mut(piece)[..len]
    }

    pub fn row<T: Row + ?Sized>(&mut self) -> &'a mut T {
        T::wrap_mut(self.elements(self.n))
    }

    pub fn rows<T: Row + ?Sized>(&mut self, count: usize) -> BorrowedRows<'a, T> {
        BorrowedRows::new(self.elements(count * self.n), self.n)
    }
}
