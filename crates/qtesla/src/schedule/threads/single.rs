//! Without the `threads` feature, the caller does everything.

use core::cell::RefCell;

use crate::scratch::Scratch;

#[derive(Clone, Debug, Default)]
pub struct Threads(());

impl Threads {
    pub fn count(&self) -> usize {
        1
    }

    pub fn is_awake_or_wake(&self) -> bool {
        false
    }

    pub fn share(&self, _count: usize, scratch: &mut Scratch, work: impl Fn(&mut Scratch)) {
        work(scratch);
    }

    pub fn spread(&self, _count: usize, work: impl Fn()) {
        work();
    }

    pub fn join<T>(&self, here: impl FnOnce() -> T, elsewhere: impl FnOnce()) -> T {
        elsewhere();
        here()
    }
}

pub struct Shared<T>(RefCell<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    pub fn with<R>(&self, access: impl FnOnce(&mut T) -> R) -> R {
        access(&mut self.0.borrow_mut())
    }

    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}
