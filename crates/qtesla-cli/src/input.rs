//! Reading small files whole and messages in pieces.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::SystemTime;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use zeroize::Zeroizing;

use crate::console::PROGRESS;
use crate::descriptor;
use crate::failure::{Context, Failure, Result, not_regular};
use crate::names::name;
use crate::paths::is_standard_stream;

/// No key, signature or parameter file comes near this.
pub const SMALL_LIMIT: usize = 1 << 20;
/// For a list of names or checksums. It has room for about a million files.
pub const LIST_LIMIT: usize = 256 << 20;
/// Small enough to stay in cache between the read and the hash.
const PIECE: usize = 64 * 1024;
/// About a tenth of a second of hashing.
const PROGRESS_AFTER: u64 = 32 << 20;

/// An open file, or standard input.
pub struct Source<'a> {
    pub path: &'a Path,
    file: File,
    /// How a regular file was when it was opened.
    opened: Option<Version>,
}

/// What shows that a regular file was written to, or replaced.
#[derive(PartialEq, Eq)]
struct Version {
    len: u64,
    modified: Option<SystemTime>,
    /// The inode and its time of change, which no writer can set back.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Version {
    fn of(found: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            len: found.len(),
            modified: found.modified().ok(),
            #[cfg(unix)]
            inode: (found.ino(), found.ctime(), found.ctime_nsec()),
        }
    }
}

impl<'a> Source<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let file = match is_standard_stream(path) {
            true => descriptor::duplicate(descriptor::STDIN),
            false => File::open(path),
        };
        Self::new(path, file.about(path)?)
    }

    /// For a name that the user did not give, where nobody would write to a FIFO.
    pub fn open_regular(path: &'a Path) -> Result<Self> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            libc::O_NONBLOCK | libc::O_NOCTTY,
        );
        let source = Self::new(path, options.read(true).open(path).about(path)?)?;
        if source.opened.is_none() {
            return Err(not_regular(path));
        }
        Ok(source)
    }

    fn new(path: &'a Path, file: File) -> Result<Self> {
        #[cfg(windows)]
        if !crate::windows::is_on_disk(&file) {
            return Ok(Self { path, file, opened: None });
        }
        let found = file.metadata().about(path)?;
        if found.is_dir() {
            return Err(Failure::new("this is a directory, not a file").about(path));
        }
        Ok(Self { path, file, opened: found.is_file().then(|| Version::of(&found)) })
    }

    /// Known only for a regular file, and then only a hint. Standard input may start partway.
    pub fn len(&self) -> Option<u64> {
        self.opened.as_ref().filter(|_| !is_standard_stream(self.path)).map(|opened| opened.len)
    }

    /// Fills `buffer` unless the file ends first, and returns how much was read.
    pub fn fill(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.fill_until(buffer, |_| false)
    }

    fn fill_until(
        &mut self,
        buffer: &mut [u8],
        is_enough: impl Fn(&[u8]) -> bool,
    ) -> Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && !is_enough(&buffer[..filled]) {
            match self.file.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error).about(self.path),
            }
        }
        Ok(filled)
    }

    /// Fails if what was read may never have been the file's contents, or is no longer.
    pub fn check_unchanged(&self) -> Result<()> {
        let Some(opened) = &self.opened else { return Ok(()) };
        // By name, so that a file which was replaced shows too.
        let now = match is_standard_stream(self.path) {
            true => self.file.metadata(),
            false => self.path.metadata(),
        };
        if !now.is_ok_and(|now| Version::of(&now) == *opened) {
            return Err(changed(self.path));
        }
        Ok(())
    }

    /// A small file, which may be secret, so the buffer never grows and is wiped.
    pub fn read_whole(self) -> Result<Zeroizing<Vec<u8>>> {
        self.read_until(|_| false)
    }

    /// The same, but a stream is not waited for once what has come `is_enough`.
    pub fn read_until(mut self, is_enough: impl Fn(&[u8]) -> bool) -> Result<Zeroizing<Vec<u8>>> {
        let path = self.path;
        let too_large = || Failure::new("the file is too large: the limit is 1 MiB").about(path);
        // Pipes have no length, and files under /proc claim to be empty.
        let room = match self.len() {
            None | Some(0) => SMALL_LIMIT,
            Some(len) if len > SMALL_LIMIT as u64 => return Err(too_large()),
            Some(len) => len as usize,
        };
        let mut bytes = Zeroizing::new(vec![0; room + 1]);
        let is_stream = self.opened.is_none();
        let len = self.fill_until(&mut bytes, |read| is_stream && is_enough(read))?;
        if len > SMALL_LIMIT {
            return Err(too_large());
        } else if len > room {
            return Err(changed(path));
        }
        self.check_unchanged()?;
        bytes.truncate(len);
        Ok(bytes)
    }

    /// Passes the rest of the file to `take`, in pieces.
    pub fn pour(self, quiet: bool, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut pieces = Pieces::new(self, quiet);
        while !pieces.has_ended {
            pieces.advance()?;
            take(pieces.current())?;
        }
        Ok(())
    }

    fn progress_bar(&self) -> ProgressBar {
        let (bar, template) = match self.len() {
            Some(len) => {
                (ProgressBar::new(len), "{msg:.30} {wide_bar} {bytes}/{total_bytes}, {eta} left")
            }
            None => (ProgressBar::no_length(), "{msg:.30} {spinner} {bytes}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        PROGRESS
            .add(bar)
            .with_style(style)
            .with_message(name(self.path))
            .with_finish(ProgressFinish::AndClear)
    }
}

/// The rest of a file, a piece at a time.
pub struct Pieces<'a> {
    pub source: Source<'a>,
    /// Whether the current piece is the last.
    pub has_ended: bool,
    buffer: Vec<u8>,
    len: usize,
    done: u64,
    quiet: bool,
    bar: Option<ProgressBar>,
}

impl<'a> Pieces<'a> {
    pub fn new(source: Source<'a>, quiet: bool) -> Self {
        // Most files are short, and fresh memory costs more than reading them.
        const SLACK: usize = 4096;
        let is_short = |len: &u64| (1..PIECE as u64).contains(len);
        let buffer =
            vec![0; source.len().filter(is_short).map_or(PIECE, |len| len as usize + SLACK)];
        Self { source, has_ended: false, buffer, len: 0, done: 0, quiet, bar: None }
    }

    pub fn advance(&mut self) -> Result<()> {
        self.len = self.source.fill(&mut self.buffer)?;
        self.done += self.len as u64;
        self.has_ended = self.len < self.buffer.len();
        if self.has_ended {
            return self.source.check_unchanged();
        }
        if self.done >= PROGRESS_AFTER && !self.quiet {
            self.bar.get_or_insert_with(|| self.source.progress_bar()).set_position(self.done);
        }
        Ok(())
    }

    pub fn current(&self) -> &[u8] {
        &self.buffer[..self.len]
    }
}

pub fn read_small(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    Source::open(path)?.read_whole()
}

pub fn read_list(source: Source<'_>) -> Result<Vec<u8>> {
    let path = source.path;
    if source.len().is_some_and(|len| len > LIST_LIMIT as u64) {
        return Err(list_too_large(path));
    }
    let mut list = Vec::new();
    source.pour(true, |piece| {
        list.extend_from_slice(piece);
        if list.len() > LIST_LIMIT { Err(list_too_large(path)) } else { Ok(()) }
    })?;
    Ok(list)
}

pub fn list_too_large(path: &Path) -> Failure {
    Failure::new("the list is too large: the limit is 256 MiB").about(path)
}

fn changed(path: &Path) -> Failure {
    let failure = Failure::new("the file changed while it was read");
    failure.help("try again when nothing writes to it").about(path)
}
