//! Which files a command is about, and what it may replace.

use std::path::{Path, PathBuf};

use clap::Args;
use qtesla_release::{IfExists, Selection};

#[derive(Args)]
pub struct Files {
    /// Take every file in a FILE that is a folder, at any depth
    #[arg(long, short)]
    recursive: bool,
    /// Also take the files that LIST names, one on each line
    #[arg(long, value_name = "LIST")]
    pub files_from: Option<PathBuf>,
    /// The names in LIST end in a zero byte, as `find -print0` writes them
    #[arg(long, requires = "files_from")]
    null: bool,
    /// The files
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Files {
    /// Whether there can be several files, which decides the form of the output.
    pub fn may_be_many(&self) -> bool {
        self.files.len() > 1 || self.files_from.is_some() || self.recursive
    }

    pub fn names_stdin(&self) -> bool {
        self.given().any(|file| file.as_os_str() == "-")
    }

    pub fn given(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    pub fn selection(&self) -> Selection {
        Selection {
            paths: self.files.clone(),
            names_file: self.files_from.clone(),
            is_null_ended: self.null,
            is_recursive: self.recursive,
        }
    }
}

#[derive(Args)]
pub struct Force {
    /// Replace a file that is in the way, in place of moving it to NAME.old-N; never a key
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn if_exists(&self) -> IfExists {
        if self.force { IfExists::Replace } else { IfExists::MoveAside }
    }
}
