//! `OSSL_PARAM` lists: those we make, those we read and those we answer.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::marker::PhantomData;
use std::{iter, ptr, slice};

use super::constants::*;
use crate::failure::{Failure, Reason, Result};

/// An `OSSL_PARAM`. One that we make borrows its value.
#[repr(C)]
pub struct Param<'a> {
    key: *const c_char,
    data_type: c_uint,
    data: *mut c_void,
    data_size: usize,
    return_size: usize,
    value: PhantomData<&'a ()>,
}

impl<'a> Param<'a> {
    pub const END: Self = Self { key: ptr::null(), ..Self::new(c"", 0, ptr::null::<u8>(), 0) };

    const fn new<T>(key: &'static CStr, data_type: c_uint, data: *const T, size: usize) -> Self {
        const UNMODIFIED: usize = usize::MAX;
        Self {
            key: key.as_ptr(),
            data_type,
            data: data.cast_mut().cast(),
            data_size: size,
            return_size: UNMODIFIED,
            value: PhantomData,
        }
    }

    pub const fn int(key: &'static CStr, value: &'a c_int) -> Self {
        Self::new(key, OSSL_PARAM_INTEGER, value, size_of::<c_int>())
    }

    pub const fn text(key: &'static CStr, value: &'a CStr) -> Self {
        Self::new(key, OSSL_PARAM_UTF8_STRING, value.as_ptr(), value.count_bytes())
    }

    pub const fn bytes(key: &'static CStr, value: &'a [u8]) -> Self {
        Self::new(key, OSSL_PARAM_OCTET_STRING, value.as_ptr(), value.len())
    }

    /// An object that OpenSSL hands back to this provider without reading it.
    pub const fn reference<T>(object: &'a T) -> Self {
        Self::new(OSSL_OBJECT_PARAM_REFERENCE, OSSL_PARAM_OCTET_STRING, object, size_of::<T>())
    }

    /// Asks OpenSSL to point `answer` at a string.
    pub(super) const fn question(key: &'static CStr, answer: &'a mut *const c_char) -> Self {
        Self::new(key, OSSL_PARAM_UTF8_PTR, ptr::from_mut(answer), 0)
    }

    /// Describes an integer, in a [`Schema`].
    pub const fn any_int(key: &'static CStr) -> Self {
        Self::new(key, OSSL_PARAM_INTEGER, ptr::null::<u8>(), size_of::<c_int>())
    }

    pub const fn any_text(key: &'static CStr) -> Self {
        Self::new(key, OSSL_PARAM_UTF8_STRING, ptr::null::<u8>(), 0)
    }

    pub const fn any_text_pointer(key: &'static CStr) -> Self {
        Self::new(key, OSSL_PARAM_UTF8_PTR, ptr::null::<u8>(), 0)
    }

    pub const fn any_bytes(key: &'static CStr) -> Self {
        Self::new(key, OSSL_PARAM_OCTET_STRING, ptr::null::<u8>(), 0)
    }
}

pub fn with_end<'a>(params: impl IntoIterator<Item = Param<'a>>) -> Vec<Param<'a>> {
    params.into_iter().chain([Param::END]).collect()
}

/// The names and types that a function gets or sets.
#[repr(transparent)]
pub struct Schema(*const Param<'static>);

impl Schema {
    pub const EMPTY: Self = Self::new(&[Param::END]);

    pub const fn new(list: &'static [Param<'static>]) -> Self {
        assert!(list[list.len() - 1].key.is_null(), "a list ends with Param::END");
        Self(list.as_ptr())
    }
}

/// # Safety
/// `list` is null or an ended list of parameters.
unsafe fn find<'a>(list: *mut Param<'a>, key: &CStr) -> Option<*mut Param<'a>> {
    iter::successors((!list.is_null()).then_some(list), |param| Some(param.wrapping_add(1)))
        // SAFETY: each item is read only if the one before it was not the end.
        .take_while(|&param| unsafe { !(*param).key.is_null() })
        // SAFETY: a key that is not null is a string.
        .find(|&param| unsafe { CStr::from_ptr((*param).key) } == key)
}

fn unfit(key: &CStr) -> Failure {
    Reason::BadArgument.because(format!("parameter {key:?} has the wrong type or size"))
}

/// Values that OpenSSL gives us.
#[repr(transparent)]
pub struct Params<'a>(*const Param<'a>);

impl<'a> Params<'a> {
    pub fn has(&self, key: &CStr) -> bool {
        // SAFETY: OpenSSL passed it as a list.
        unsafe { find(self.0.cast_mut(), key) }.is_some()
    }

    pub fn bytes(&self, key: &CStr) -> Result<Option<&'a [u8]>> {
        Ok(self.value(key, OSSL_PARAM_OCTET_STRING)?.map(Option::unwrap_or_default))
    }

    /// The outer `None` means that the list lacks `key`, and the inner one a null string.
    pub fn text(&self, key: &CStr) -> Result<Option<Option<&'a [u8]>>> {
        self.value(key, OSSL_PARAM_UTF8_STRING)
    }

    fn value(&self, key: &CStr, data_type: c_uint) -> Result<Option<Option<&'a [u8]>>> {
        // SAFETY: OpenSSL passed it as a list, which stays unchanged during the call.
        let Some(param) = (unsafe { find(self.0.cast_mut(), key).map(|param| &*param) }) else {
            return Ok(None);
        };
        if param.data_type != data_type {
            return Err(unfit(key));
        }
        // SAFETY: a string of either type that is not null has `data_size` bytes.
        let read = || unsafe { slice::from_raw_parts(param.data.cast(), param.data_size) };
        Ok(Some((!param.data.is_null()).then(read)))
    }
}

/// Values that OpenSSL asks us for. Answering what was not asked does nothing.
#[repr(transparent)]
pub struct Requests<'a>(*mut Param<'a>);

impl<'a> Requests<'a> {
    pub fn has(&self, key: &CStr) -> bool {
        // SAFETY: OpenSSL passed it as a list.
        unsafe { find(self.0, key) }.is_some()
    }

    /// OSSL_PARAM(3) lets the caller choose any width, which must hold the value, or a double.
    pub fn int(&mut self, key: &CStr, value: usize) -> Result {
        self.answer(key, |param| {
            let sign_bits = match (param.data_type, param.data_size) {
                (OSSL_PARAM_UNSIGNED_INTEGER, _) => 0,
                (OSSL_PARAM_INTEGER, _) => 1,
                (OSSL_PARAM_REAL, 0 | 8) => return fill(param, &(value as f64).to_ne_bytes(), 8),
                _ => return false,
            };
            let width = if param.data.is_null() { size_of::<c_int>() } else { param.data_size };
            let mut bytes = value.to_le_bytes().to_vec();
            bytes.resize(width, 0);
            if cfg!(target_endian = "big") {
                bytes.reverse();
            }
            let bits = (usize::BITS - value.leading_zeros() + sign_bits) as usize;
            bits.div_ceil(8) <= width && fill(param, &bytes, width)
        })
    }

    pub fn text(&mut self, key: &CStr, value: &'static CStr) -> Result {
        self.answer(key, |param| match param.data_type {
            OSSL_PARAM_UTF8_STRING => fill(param, value.to_bytes_with_nul(), value.count_bytes()),
            OSSL_PARAM_UTF8_PTR => {
                param.return_size = value.count_bytes();
                if !param.data.is_null() {
                    // SAFETY: this type's data is one pointer, whatever size it states.
                    unsafe { param.data.cast::<*const c_char>().write(value.as_ptr()) };
                }
                true
            }
            _ => false,
        })
    }

    pub fn bytes(&mut self, key: &CStr, value: &[u8]) -> Result {
        self.answer(key, |param| {
            param.data_type == OSSL_PARAM_OCTET_STRING && fill(param, value, value.len())
        })
    }

    fn answer(&mut self, key: &CStr, write: impl FnOnce(&mut Param<'a>) -> bool) -> Result {
        // SAFETY: OpenSSL passed it as a list for us alone to fill in.
        let request = unsafe { find(self.0, key).map(|param| &mut *param) };
        if request.is_none_or(write) { Ok(()) } else { Err(unfit(key)) }
    }
}

/// Reports the length `len`, and stores `value` unless only the length is wanted.
fn fill(request: &mut Param<'_>, value: &[u8], len: usize) -> bool {
    request.return_size = len;
    let fits = value.len() <= request.data_size;
    if fits && !request.data.is_null() {
        // SAFETY: a request's data is `data_size` writable bytes, apart from our own memory.
        unsafe { ptr::copy_nonoverlapping(value.as_ptr(), request.data.cast(), value.len()) };
    }
    fits || request.data.is_null()
}
