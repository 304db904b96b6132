//! Firmware that prints the bytes of stack and heap that each operation takes at its peak.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::vec::Vec;
use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use cortex_m_semihosting::{debug, hprintln};
use embedded_alloc::LlffHeap;
use panic_semihosting as _;
use qtesla::{Config, ParameterSet, SigningKey, VerifyingKey, Workspace};

const PAINTED_WORDS: usize = 64 * 1024;
const PAINT: u32 = 0xa5a5_a5a5;
const MESSAGE: &[u8] = &[0; 280];

struct Watched {
    heap: LlffHeap,
    peak: AtomicUsize,
}

// SAFETY: every request goes to `heap` unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract.
        let block = unsafe { self.heap.alloc(layout) };
        self.peak.fetch_max(self.heap.used(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { self.heap.dealloc(block, layout) }
    }
}

#[global_allocator]
static HEAP: Watched = Watched { heap: LlffHeap::empty(), peak: AtomicUsize::new(0) };

/// Prints the peaks of `work`, and how many of the deepest 256 words that it wrote are not zero.
#[inline(never)]
fn measure(set: ParameterSet, operation: &str, work: &dyn Fn()) {
    let held = HEAP.heap.used();
    HEAP.peak.store(held, Relaxed);
    let top = cortex_m::register::msp::read() as *mut u32;
    let word = |depth: usize| top.wrapping_sub(depth);
    // SAFETY: this is RAM between the stack and the heap, and no interrupt is enabled.
    let read = |depth| unsafe { word(depth).read_volatile() };
    for depth in 1..=PAINTED_WORDS {
        // SAFETY: as above.
        unsafe { word(depth).write_volatile(PAINT) };
    }
    core::hint::black_box(work)();
    let deepest = (1..=PAINTED_WORDS).rfind(|&depth| read(depth) != PAINT).unwrap();
    let unwiped = (deepest - 255..=deepest).filter(|&depth| read(depth) != 0).count();
    hprintln!(
        "{} {} {} {} {}",
        set,
        operation,
        4 * deepest,
        HEAP.peak.load(Relaxed) - held,
        unwiped
    );
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this runs once, and nothing else uses the RAM between the statics and the stack.
    unsafe { HEAP.heap.init(cortex_m_rt::heap_start() as usize, 3 << 20) };
    let config = &Config::new();
    for set in [ParameterSet::P_I, ParameterSet::P_III] {
        let generate = || SigningKey::from_seed(set, &[1; 32], config).unwrap();
        let sign = |key: &SigningKey| {
            let digest = key.verifying_key().digest(MESSAGE);
            key.sign_digest_with_randomness(&digest, &[2; 32], &mut Workspace::new()).unwrap()
        };
        let load = |bytes| SigningKey::from_bytes(set, bytes, config).unwrap();
        let key = generate();
        let (public, signature) = (key.verifying_key().as_bytes(), Vec::from(sign(&key)));

        measure(set, "keygen", &|| drop(generate()));
        measure(set, "load", &|| drop(load(key.as_bytes())));
        measure(set, "load-and-sign", &|| assert!(*sign(&load(key.as_bytes())) == *signature));
        measure(set, "verify_once", &|| {
            VerifyingKey::verify_once(set, public, MESSAGE, &signature, config).unwrap();
        });
    }
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("qemu has ended")
}
