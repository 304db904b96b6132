//! The caller's work buffer: a mark, the message so far, and then the verifier's memory.

use core::ffi::c_void;
use core::ops::Range;
use core::{ptr, slice};

use qtesla::heapless::{Refusal, Verifier};

/// The header's constants.
#[derive(Clone, Copy)]
pub enum Failure {
    BadSignature = -1,
    NullPointer = -2,
    ShortBuffer = -3,
    MisalignedBuffer = -4,
    OverlappingBuffer = -5,
    NotBegun = -6,
    KeyLength = -7,
    SignatureLength = -8,
    BadKey = -9,
    ImpossibleLength = -10,
}

const ALIGNMENT: usize = 8;
/// What a [`Message`] gets on any CPU, so that the header's sizes are the same on all.
const MESSAGE_BYTES: usize = 448;

#[repr(C)]
struct Message<const CATEGORY: u8> {
    /// [`Work::MARK`] while `verifier` holds all of the message so far.
    mark: usize,
    verifier: Verifier<CATEGORY>,
}

pub struct Work<const CATEGORY: u8>(*mut Message<CATEGORY>);

/// Bytes that the caller lends, and that are not checked yet.
pub struct Input(*const u8, usize);

/// # Safety
/// `start` is null, or has `len` bytes that stay unchanged during the call.
pub unsafe fn input(start: *const u8, len: usize) -> Input {
    Input(start, len)
}

impl<const CATEGORY: u8> Work<CATEGORY> {
    const WORDS: usize = Verifier::<CATEGORY>::MEMORY_WORDS;
    const BYTES: usize = MESSAGE_BYTES + Self::WORDS * size_of::<u32>();

    /// # Safety
    /// `start` is null, or has `len` writable bytes that only this library changes between calls.
    pub unsafe fn new(start: *mut c_void, len: usize) -> Result<Self, Failure> {
        const { assert!(size_of::<Message<CATEGORY>>() <= MESSAGE_BYTES) };
        const { assert!(align_of::<Message<CATEGORY>>() <= ALIGNMENT) };
        if start.is_null() {
            Err(Failure::NullPointer)
        } else if !start.addr().is_multiple_of(ALIGNMENT) {
            Err(Failure::MisalignedBuffer)
        } else if len < Self::BYTES {
            // SAFETY: the caller lends these bytes. A piece may be lost here, so any message ends.
            unsafe { start.write_bytes(0, len.min(size_of::<usize>())) };
            Err(Failure::ShortBuffer)
        } else {
            Ok(Self(start.cast()))
        }
    }

    pub fn begin(self) {
        // SAFETY: `new` checked the size and the alignment.
        unsafe { self.0.write(Message { mark: Self::MARK, verifier: Verifier::new() }) };
    }

    /// After a failure the message lacks a piece, so it stays ended.
    pub fn update(self, piece: Input) -> Result<(), Failure> {
        self.end()?;
        let piece = self.bytes_of(piece)?;
        // SAFETY: the mark showed that `begin` wrote it, and `piece` lies elsewhere.
        let message = unsafe { &mut *self.0 };
        message.verifier.update(piece);
        message.mark = Self::MARK;
        Ok(())
    }

    pub fn finish(self, key: Input, signature: Input) -> Result<(), Failure> {
        self.end()?;
        let (key, signature) = (self.bytes_of(key)?, self.bytes_of(signature)?);
        // SAFETY: the mark showed that `begin` wrote it, and with the mark gone nothing reads it
        // again. The memory follows it within the buffer, and is initialised before it is lent.
        let (verifier, memory) = unsafe {
            let memory = self.0.byte_add(MESSAGE_BYTES).cast::<u32>();
            memory.write_bytes(0, Self::WORDS);
            (
                ptr::read(&raw const (*self.0).verifier),
                slice::from_raw_parts_mut(memory, Self::WORDS),
            )
        };
        verifier.verify(key, signature, memory).map_err(|refusal| match refusal {
            Refusal::InvalidSignature => Failure::BadSignature,
            Refusal::SignatureLength => Failure::SignatureLength,
            Refusal::KeyLength => Failure::KeyLength,
            Refusal::MalformedKey => Failure::BadKey,
            Refusal::ShortMemory => Failure::ShortBuffer,
        })
    }

    /// Neither zeroed nor erased memory has it, and each set has its own.
    const MARK: usize = 0x7173_6c01 + 2 * CATEGORY as usize;

    /// Takes the mark away, and fails unless it was there.
    fn end(&self) -> Result<(), Failure> {
        // SAFETY: `new` checked the size and the alignment. C may never have written these bytes,
        // so the read is volatile.
        let found = unsafe { (&raw const (*self.0).mark).read_volatile() };
        // SAFETY: the same.
        unsafe { (&raw mut (*self.0).mark).write(0) };
        if found == Self::MARK { Ok(()) } else { Err(Failure::NotBegun) }
    }

    fn bytes_of<'a>(&self, Input(start, len): Input) -> Result<&'a [u8], Failure> {
        let own: Range<usize> = self.0.addr()..self.0.addr() + Self::BYTES;
        if start.is_null() {
            if len == 0 { Ok(&[]) } else { Err(Failure::NullPointer) }
        } else if isize::try_from(len).is_err() || start.addr().checked_add(len).is_none() {
            Err(Failure::ImpossibleLength)
        } else if len > 0 && start.addr() < own.end && own.start < start.addr() + len {
            Err(Failure::OverlappingBuffer)
        } else {
            // SAFETY: that is what `input` asks.
            Ok(unsafe { slice::from_raw_parts(start, len) })
        }
    }
}
