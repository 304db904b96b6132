//! In place of `stored.rs`, where there is no heap: every table is compiled.

pub type Stored<T> = &'static [T];

pub const fn compiled<T>(table: &'static [T]) -> Stored<T> {
    table
}
