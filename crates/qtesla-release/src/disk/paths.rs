//! What a path's spelling says, and the names that follow from it.

use std::path::{Path, PathBuf};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `base` with `ending` added, whatever ending it has already.
pub fn with_ending(base: &Path, ending: &str) -> PathBuf {
    let mut name = base.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// `path` as a file's name, even if that is a dash.
pub fn as_file(path: &Path) -> &Path {
    if is_standard_stream(path) { Path::new("./-") } else { path }
}

pub fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// Where a file that is in the way goes.
pub fn old_copy(path: &Path, number: u64) -> PathBuf {
    with_ending(path, &format!(".old-{number}"))
}

pub const DRAFT_PREFIX: &str = ".qtesla-";

/// Whether `path` has the name that a file has just before it is published.
pub fn is_draft(path: &Path) -> bool {
    let ending = file_name(path).strip_prefix(DRAFT_PREFIX.as_bytes());
    ending.is_some_and(|ending| ending.len() == 6 && ending.iter().all(u8::is_ascii_alphanumeric))
}
