//! Heap memory for polynomials.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use zeroize::{Zeroize, Zeroizing};

use super::{ALIGNMENT, wipe};

/// Zero-filled and aligned to a cache line. It never reallocates, so it leaves no copies.
#[derive(Default)]
pub struct Buffer<T> {
    storage: Vec<T>,
    start: usize,
}

/// A buffer that is wiped when dropped.
pub type Secret<T> = Zeroizing<Buffer<T>>;

impl<T: Copy + Default> Buffer<T> {
    pub fn new(len: usize) -> Self {
        Self::with_spare(len, 0)
    }

    fn with_spare(len: usize, spare: usize) -> Self {
        let slack = ALIGNMENT / size_of::<T>();
        let mut storage = Vec::with_capacity(len + slack + spare);
        storage.resize(len + slack, T::default());
        let start = storage.as_ptr().align_offset(ALIGNMENT).min(slack);
        storage.truncate(start + len);
        Self { storage, start }
    }

    pub fn copy_of(values: &[T]) -> Self {
        let mut copy = Self::new(values.len());
        copy.copy_from_slice(values);
        copy
    }

    pub fn secret(len: usize) -> Secret<T> {
        Zeroizing::new(Self::new(len))
    }

    /// The first `len` elements. To grow, it wipes what it held and starts afresh.
    pub fn room(&mut self, len: usize) -> &mut [T] {
        if self.len() < len {
            self.zeroize();
            // glibc keeps freed memory up to twice its largest block. Past that, each one-off
            // signature would fault its key and workspace in again. Spare pages stay untouched.
            *self = Self::with_spare(len, if cfg!(target_env = "gnu") { len } else { 0 });
        }
        &mut self[..len]
    }
}

impl<T: Copy + Default> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self::copy_of(self)
    }
}

impl<T: Copy + Default> Zeroize for Buffer<T> {
    fn zeroize(&mut self) {
        wipe(self);
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}

impl<T> AsRef<[T]> for Buffer<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for Buffer<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}
