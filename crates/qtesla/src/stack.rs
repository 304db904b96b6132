//! Wiping the stack, where the kernels spill their registers.
//!
//! Each depth is more than its calls use in an optimised build. The audit crate's tests check that
//! on every back end, and `tests/platforms` on Cortex-M4.

pub const KEYGEN: usize = 40 * 1024;
pub const LOADING: usize = 20 * 1024;
pub const SIGNING: usize = 28 * 1024;

/// Runs `work`, then wipes as much stack as other crates' ciphers and key derivations use.
#[cfg(feature = "keyfile")]
pub fn wiping_deeply<T>(work: impl FnOnce() -> T) -> T {
    wiping::<{ 80 * 1024 }, T>(work)
}

/// Runs `work`, then wipes `DEPTH` bytes of the stack that it used.
pub fn wiping<const DEPTH: usize, T>(work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let result = in_own_frame(work);
    zeroize::zeroize_stack::<DEPTH>();
    result
}
