//! Tables that were either computed while compiling, or are owned by whoever uses them.

use alloc::boxed::Box;
use core::ops::Deref;

use super::ParameterSet;
use super::cdt::Cdt;
use super::roots::Roots;

/// Like a `Cow`, but only as large as a pointer and its tag.
#[derive(Clone)]
pub enum Held<T: 'static> {
    Compiled(&'static T),
    Own(Box<T>),
}

impl<T> Held<T> {
    pub fn new(compiled: Option<&'static T>, compute: impl FnOnce() -> T) -> Self {
        // Out of line, so that only a caller who computes a table needs the stack for it.
        #[inline(never)]
        fn boxed<T>(compute: impl FnOnce() -> T) -> Box<T> {
            Box::new(compute())
        }
        compiled.map_or_else(|| Self::Own(boxed(compute)), Self::Compiled)
    }
}

impl<T> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Compiled(table) => table,
            Self::Own(table) => table,
        }
    }
}

impl ParameterSet {
    pub(crate) fn roots(&self) -> Held<Roots> {
        Held::new(self.compiled_roots, || Roots::compute(self.ring))
    }

    /// The table that gives the authors' key for a seed.
    pub(crate) fn cdt(&self) -> Held<Cdt> {
        Held::new(self.compiled_cdt, || Cdt::compute(self.gaussian))
    }

    /// The table that gives the distribution which the security proof assumes.
    #[allow(dead_code, reason = "a build without `getrandom` makes no fresh keys")]
    pub(crate) fn corrected_cdt(&self) -> Held<Cdt> {
        let gaussian = self.gaussian.corrected();
        if gaussian == self.gaussian {
            return self.cdt();
        }
        let compiled = super::table::CORRECTED.iter().find(|(known, _)| *known == gaussian);
        Held::new(compiled.map(|&(_, cdt)| cdt), || Cdt::compute(gaussian))
    }
}
