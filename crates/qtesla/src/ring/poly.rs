//! One type for each form that a polynomial takes. Each has `n` elements.
//!
//! Like `str`, they are views of memory that something else owns.

use core::iter::from_fn;
use core::marker::PhantomData;

use bytemuck::{Pod, TransparentWrapper};

/// A form of a polynomial.
pub trait Row: TransparentWrapper<[<Self as Row>::Element]> + 'static {
    type Element: Pod + Default;
}

macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident($element:ty);)*) => {$(
        $(#[$doc])*
        #[derive(TransparentWrapper)]
        #[repr(transparent)]
        pub struct $name(pub [$element]);

        impl Row for $name {
            type Element = $element;
        }
    )*};
}

forms! {
    /// Coefficients, each below `q` in magnitude.
    Poly(i32);
    /// The number-theoretic transform of a polynomial.
    Transform(u32);
    /// The transform of `a_i` or `t_i`, scaled once for many products.
    Factor(u32);
    /// `s·c` or `e_i·c`, which a key's bounds keep within 16 bits.
    SmallProduct(i16);
    /// The paper's `[v]_M`: the high part of each coefficient.
    Rounded(u8);
}

/// Polynomials of one form, end to end in the storage `S`.
pub struct Rows<T: ?Sized, S> {
    values: S,
    n: usize,
    form: PhantomData<fn(&T)>,
}

pub type BorrowedRows<'a, T> = Rows<T, &'a mut [<T as Row>::Element]>;

// `chunks` would do, but zipping it divides, and the library is scanned for divisions.
impl<T: Row + ?Sized, S: AsRef<[T::Element]> + AsMut<[T::Element]>> Rows<T, S> {
    pub fn new(values: S, n: usize) -> Self {
        Self { values, n, form: PhantomData }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let mut rest = self.values.as_ref();
        from_fn(move || rest.split_off(..self.n).map(T::wrap_ref))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let n = self.n;
        let mut rest = self.values.as_mut();
        from_fn(move || rest.split_off_mut(..n).map(T::wrap_mut))
    }

    /// The row, where there is just one.
    pub fn only(&mut self) -> &mut T {
        T::wrap_mut(self.values.as_mut())
    }

    pub fn flat(&self) -> &[T::Element] {
        self.values.as_ref()
    }

    pub fn flat_mut(&mut self) -> &mut [T::Element] {
        self.values.as_mut()
    }
}

impl<T: ?Sized, S: Clone> Clone for Rows<T, S> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), ..*self }
    }
}
