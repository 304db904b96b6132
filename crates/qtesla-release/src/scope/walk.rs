//! Finding every file in a folder.

use std::collections::HashMap;
use std::path::Path;

use walkdir::WalkDir;

use super::names::Scope;
use crate::disk::Slot;
use crate::error::{Problem, Result};
use crate::outcome::Origin;

/// Links that fan out and meet again double the names with each level. Honest trees, such as a
/// framework's `Versions/Current`, lead through one link only a few times.
const MOST_PASSES: usize = 64;

impl Scope {
    /// Adds everything under `folder`, in the order of the names. Links are followed.
    pub fn walk(&mut self, folder: &Path) -> Result<()> {
        let first = self.len();
        let mut passes = HashMap::<_, usize>::new();
        let mut entries = WalkDir::new(folder).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    let link = entry.path_is_symlink().then(|| Slot::of(entry.path())).flatten();
                    let count =
                        link.map(|link| passes.entry(link).and_modify(|n| *n += 1).or_insert(1));
                    if count.is_some_and(|count| *count > MOST_PASSES) {
                        entries.skip_current_dir();
                        self.push_obstacle(entry.path(), Problem::TooManyLinks)?;
                    } else {
                        self.push(entry.path(), None)?;
                    }
                }
                Ok(entry) => self.push(entry.path(), Origin::Walk)?,
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let problem = match error.loop_ancestor() {
                        Some(ancestor) => Problem::LinkLoop { ancestor: ancestor.into() },
                        None => error.into_io_error().expect("any other is the system's").into(),
                    };
                    self.push_obstacle(&path, problem)?;
                }
            }
        }
        self.sort_from(first);
        Ok(())
    }
}
