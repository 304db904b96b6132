//! Telling stored files from pipes and devices, which Windows' metadata does not.

use std::ffi::OsString;
use std::fs::File;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::AsRawHandle;
use std::path::{self, Component, Path, PathBuf, Prefix};

use windows_sys::Win32::Storage::FileSystem::{
    FILE_TYPE_DISK, GetFileType, GetFinalPathNameByHandleW,
};

/// In UTF-16 units, with the zero that ends it.
const LONGEST_PATH: u32 = 32_768;

/// Such as `NUL`, `CON` and `\\.\pipe\name`. The system itself says which names are reserved.
pub fn is_device(path: &Path) -> bool {
    let Ok(full) = path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = full.components().next() else { return false };
    // `\\.\C:\name` is an ordinary file.
    matches!(prefix.kind(), Prefix::DeviceNS(device) if !device.as_encoded_bytes().ends_with(b":"))
}

pub fn is_on_disk(file: &File) -> bool {
    // SAFETY: the handle is open while `file` is borrowed.
    unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_DISK }
}

/// The name of a stored file.
pub fn path_of(file: &File) -> Option<PathBuf> {
    if !is_on_disk(file) {
        return None;
    }
    let mut name = vec![0; LONGEST_PATH as usize];
    // SAFETY: the handle is open, and `name` has the stated length.
    let len = unsafe {
        GetFinalPathNameByHandleW(file.as_raw_handle(), name.as_mut_ptr(), LONGEST_PATH, 0)
    };
    (1..LONGEST_PATH).contains(&len).then(|| OsString::from_wide(&name[..len as usize]).into())
}
