//! Tables that were either computed while compiling, or are owned by whoever uses them.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::vec;
use core::ops::Deref;

use super::ParameterSet;
use super::cdt::{Cdt, Comparison, Gaussian, Nodes};
use super::roots::{BLANK_TILE, Roots, Shape};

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

impl Roots {
    pub fn compute(shape: Shape) -> Self {
        let [forward, inverse] = [shape, shape.inverted()].map(|shape| {
            let mut tiles = vec![BLANK_TILE; shape.tile_count()];
            shape.write_tiles(&mut tiles);
            Cow::Owned(tiles)
        });
        Self::new(shape, forward, inverse)
    }
}

impl Cdt {
    pub fn compute(gaussian: Gaussian) -> Self {
        let (mut rows, mut tree) =
            (vec![0; gaussian.rows_len()], vec![Nodes([0; _]); gaussian.tree_len()]);
        gaussian.write_tables(&mut rows, &mut tree);
        Self::new(gaussian, Cow::Owned(rows), Cow::Owned(tree))
    }
}

impl Gaussian {
    /// A row must be neither 0 nor 1, and for the inexact comparison no limb may be 0.
    pub fn is_searchable(self) -> bool {
        let mut rows = vec![0; self.rows_len()];
        self.write_rows(&mut rows);
        match self.comparison {
            Comparison::Inexact => !rows.contains(&0),
            Comparison::Corrected | Comparison::Exact => {
                rows.chunks(self.limbs()).all(|row| row.iter().any(|&limb| limb != 0))
            }
        }
    }
}
