//! The functions of `qtesla_verify.h` for one set. `build.sh` compiles this once for each, so that a
//! program links only the set that it calls.

#![no_std]

mod work;

use core::ffi::{c_int, c_void};

use work::{Failure, Work, input};

#[cfg(qtesla_set = "p_i")]
macro_rules! set {
    () => {
        1
    };
    ($call:literal) => {
        concat!("qtesla_p_i_", $call)
    };
}
#[cfg(not(qtesla_set = "p_i"))]
macro_rules! set {
    () => {
        3
    };
    ($call:literal) => {
        concat!("qtesla_p_iii_", $call)
    };
}

type SetWork = Work<{ set!() }>;

fn status(call: impl FnOnce() -> Result<(), Failure>) -> c_int {
    call().map_or_else(|failure| failure as c_int, |()| 0)
}

#[unsafe(export_name = set!("begin"))]
unsafe extern "C" fn begin(work: *mut c_void, work_len: usize) -> c_int {
    // SAFETY: the header asks for a buffer of that length.
    status(|| unsafe { SetWork::new(work, work_len) }.map(SetWork::begin))
}

#[unsafe(export_name = set!("update"))]
unsafe extern "C" fn update(
    work: *mut c_void,
    work_len: usize,
    piece: *const u8,
    len: usize,
) -> c_int {
    // SAFETY: the header asks for buffers of those lengths.
    status(|| unsafe { SetWork::new(work, work_len)?.update(input(piece, len)) })
}

#[unsafe(export_name = set!("finish"))]
unsafe extern "C" fn finish(
    work: *mut c_void,
    work_len: usize,
    key: *const u8,
    key_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> c_int {
    // SAFETY: the header asks for buffers of those lengths.
    status(|| unsafe {
        SetWork::new(work, work_len)?.finish(input(key, key_len), input(signature, signature_len))
    })
}

/// No input leads here. Should a fault do so, the caller must not go on as if it had a verdict.
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
