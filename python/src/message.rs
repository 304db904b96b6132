//! Messages, from buffers and files, on their way to a digest.

use pyo3::exceptions::{PyBlockingIOError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PySlice, PyString};
use qtesla_hybrid::{Key, MessageDigest, MessageHasher};

use crate::buffer::{self, Bytes};
use crate::error::{exception, wrong_type};
use crate::path::is_path;
use crate::stack::Stack;

/// Taking the GIL back can mean a wait of 5 ms, so a piece is a few milliseconds of hashing.
const PIECE: usize = 1 << 20;
/// Less than this is hashed sooner than the GIL changes hands.
const SHORT_PIECE: usize = 2048;

pub enum Message {
    Whole(Bytes),
    Hashed { digest: MessageDigest, bytes_held: usize },
}

/// A key, and the context string under which it is used.
pub struct KeyUse<'a> {
    pub key: &'a Key,
    context: Option<Vec<u8>>,
}

/// A message of which some pieces have come.
pub struct Hasher {
    hasher: MessageHasher,
    stack: Stack,
    len: usize,
}

impl<'a> KeyUse<'a> {
    /// Fails if there is a context, and the key has no place for it.
    pub fn new(key: &'a Key, context: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        Ok(Self { key, context: context_for([key], context)? })
    }

    /// For a message that has been hashed already.
    pub fn plain(key: &'a Key) -> Self {
        Self { key, context: None }
    }

    pub fn hasher(&self) -> MessageHasher {
        MessageHasher::with_optional_context([self.key], self.context.as_deref()).expect("it fits")
    }
}

/// The library would refuse too, but only once a long file has been read.
pub fn admit(key: &Key) -> PyResult<()> {
    let Some(key) = key.as_qtesla().map(|key| key.verifying_key()) else { return Ok(()) };
    key.config().permits(&key.parameter_set()).map_err(exception)
}

/// The value of a `context` argument, which each of `keys` must be able to take.
pub fn context_for<'a>(
    keys: impl IntoIterator<Item = &'a Key>,
    context: Option<&Bound<'_, PyAny>>,
) -> PyResult<Option<Vec<u8>>> {
    let Some(context) = context else { return Ok(None) };
    let context = Bytes::new("context", context)?.to_vec();
    Stack::ANY.run(|| MessageHasher::with_context(keys, &context).map(drop)).map_err(exception)?;
    Ok(Some(context))
}

impl Hasher {
    pub fn new(used: &KeyUse<'_>) -> Self {
        let stack = Stack::of(used.key);
        Self { hasher: stack.run(|| used.hasher()), stack, len: 0 }
    }

    /// Appends a buffer, and returns its length. A long one, such as a mapped file, is never
    /// copied whole.
    pub fn update(&mut self, argument: &str, data: &Bound<'_, PyAny>) -> PyResult<usize> {
        let py = data.py();
        if let Ok(bytes) = data.cast::<PyBytes>() {
            let bytes = bytes.as_bytes();
            bytes.chunks(PIECE).try_for_each(|piece| self.absorb(py, piece))?;
            return Ok(bytes.len());
        }
        let view = buffer::flat_view(argument, data)?;
        let len = view.len()?;
        self.hasher.reserve(len as u64).map_err(exception)?;
        for start in (0..len).step_by(PIECE) {
            let range = PySlice::new(py, start as isize, len.min(start + PIECE) as isize, 1);
            self.absorb(py, &buffer::copy(&view.get_item(range)?)?)?;
        }
        Ok(len)
    }

    pub fn finish(self) -> Message {
        let bytes_held = if self.hasher.holds_message() { self.len } else { 0 };
        Message::Hashed { digest: self.stack.run(|| self.hasher.finish()), bytes_held }
    }

    fn absorb(&mut self, py: Python<'_>, piece: &[u8]) -> PyResult<()> {
        let work = || self.hasher.update(piece);
        let is_short = piece.len() < SHORT_PIECE;
        let hashed = if is_short { self.stack.run(work) } else { self.stack.detached(py, work) };
        hashed.map_err(exception)?;
        self.len = self.len.saturating_add(piece.len());
        py.check_signals()
    }
}

impl Message {
    pub fn from_buffer(used: &KeyUse<'_>, data: &Bound<'_, PyAny>) -> PyResult<Self> {
        if data.is_instance_of::<PyBytes>() {
            return Bytes::new("data", data).map(Self::Whole);
        }
        let view = buffer::flat_view("data", data)?;
        if view.len()? <= PIECE {
            return Ok(Self::Whole(Bytes::Copied(buffer::copy(&view)?)));
        }
        let mut hasher = Hasher::new(used);
        hasher.update("data", &view)?;
        Ok(hasher.finish())
    }

    /// Takes a path, or a binary file that it reads from its position on and leaves open.
    pub fn from_file(used: &KeyUse<'_>, file: &Bound<'_, PyAny>) -> PyResult<Self> {
        if is_path(file)? {
            let opened = file.py().import("io")?.call_method1("open", (file, "rb", 0))?;
            let message = Self::from_stream(used, &opened);
            opened.call_method0("close")?;
            message
        } else if file.hasattr("read")? {
            Self::from_stream(used, file)
        } else {
            Err(wrong_type("file", "a path or a binary file", file))
        }
    }

    fn from_stream(used: &KeyUse<'_>, stream: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut hasher = Hasher::new(used);
        loop {
            let piece = stream.call_method1("read", (PIECE,))?;
            if piece.is_instance_of::<PyString>() {
                return Err(PyTypeError::new_err("the file is in text mode; open it with 'rb'"));
            } else if piece.is_none() {
                // Taking this for the end would sign half a message.
                let cause = "the file is non-blocking and has no data ready";
                return Err(PyBlockingIOError::new_err(cause));
            } else if hasher.update("the result of read()", &piece)? == 0 {
                return Ok(hasher.finish());
            }
        }
    }

    pub fn bytes_held(&self) -> usize {
        match self {
            Self::Whole(bytes) => bytes.len(),
            Self::Hashed { bytes_held, .. } => *bytes_held,
        }
    }
}
