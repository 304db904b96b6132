//! A table's storage, which a custom set owns.

use alloc::borrow::Cow;

pub type Stored<T> = Cow<'static, [T]>;

pub const fn compiled<T: Clone>(table: &'static [T]) -> Stored<T> {
    Cow::Borrowed(table)
}
