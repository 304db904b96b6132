//! Keeping a secret key from other users, wherever it is written.

use std::fs::File;
use std::io;

/// Closes an open file or a named pipe to other users, and says whether it now is. Some file
/// systems, such as FAT, have the same permissions for every file.
#[cfg(unix)]
pub fn seclude(file: &File) -> io::Result<bool> {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt};
    let is_closed = || {
        let found = file.metadata()?;
        let can_be_read = found.is_file() || found.file_type().is_fifo();
        Ok(!can_be_read || found.permissions().mode() & 0o044 == 0)
    };
    if !is_closed()? {
        let _ = file.set_permissions(PermissionsExt::from_mode(0o600));
    }
    is_closed()
}

/// A handle from the shell has no right to change its file's permissions.
#[cfg(windows)]
pub fn seclude(file: &File) -> io::Result<bool> {
    Ok(crate::disk::windows::path_of(file).is_none())
}
