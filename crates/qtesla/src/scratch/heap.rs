//! One thread's working memory on the heap.

use super::Arena;
use crate::buffer::{Secret, wipe};

/// One block, which grows to the largest need and is then reused.
#[derive(Default)]
pub struct Scratch {
    words: Secret<u32>,
    /// How many words have been lent since the last wipe.
    used: usize,
}

impl Scratch {
    /// Lends `bytes` for polynomials of `n` elements. They hold whatever was there before.
    pub fn lend(&mut self, n: usize, bytes: usize) -> Arena<'_> {
        let words = bytes / size_of::<u32>();
        self.used = self.used.max(words);
        Arena::new(self.words.room(words), n)
    }

    /// Runs `work`, then wipes all that was lent, even after a panic.
    pub fn wiping<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        struct Guard<'a>(&'a mut Scratch);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                let used = core::mem::take(&mut self.0.used);
                wipe(&mut self.0.words[..used]);
            }
        }
        work(Guard(self).0)
    }

    #[cfg(test)]
    pub fn is_blank(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }
}
