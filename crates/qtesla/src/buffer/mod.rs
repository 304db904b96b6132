//! Memory for polynomials, and its wiping.

#[cfg(not(qtesla_no_alloc))]
mod heap;

#[cfg(not(qtesla_no_alloc))]
pub use heap::{Buffer, Secret};

/// A vector that straddles two cache lines costs two accesses.
pub const ALIGNMENT: usize = 64;

/// Wipes at the speed of `memset`, where `Zeroize` on a slice stores one element at a time.
pub fn wipe<T: Copy + Default>(values: &mut [T]) {
    values.fill(T::default());
    zeroize::optimization_barrier(values);
}
