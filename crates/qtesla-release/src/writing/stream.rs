//! Writing to a descriptor, a pipe or a device, none of which can be replaced by renaming.

use std::fs::{File, OpenOptions};
use std::path::Path;

use crate::disk::{Place, descriptor};
use crate::error::{Problem, Result};
use crate::run::{Observer, Product};

pub fn open_stream(path: &Path) -> Result<File> {
    let opened = match Place::of_output(path)? {
        // Opening its name again would give a second position in the file.
        Place::Descriptor(number) => descriptor::duplicate(number),
        _ => OpenOptions::new().write(true).append(path.is_file()).open(path),
    };
    opened.map_err(|error| Problem::writing(error).at(path))
}

pub fn deliver(path: &Path, product: Product<'_>, observer: &dyn Observer) -> Result<()> {
    let delivered = observer.deliver(product, &mut open_stream(path)?);
    delivered.map_err(|error| Problem::writing(error).at(path))
}
