//! Writing to a descriptor, a pipe or a device, none of which can be replaced by renaming.

use std::fs::OpenOptions;
use std::path::Path;

use crate::disk::{Place, descriptor};
use crate::error::{Problem, Result};
use crate::run::{Observer, Product};

pub fn deliver(path: &Path, product: Product<'_>, observer: &dyn Observer) -> Result<()> {
    let opened = match Place::of_output(path)? {
        // Opening its name again would give a second position in the file.
        Place::Descriptor(number) => descriptor::duplicate(number),
        _ => OpenOptions::new().write(true).append(path.is_file()).open(path),
    };
    let delivered = opened.and_then(|mut stream| observer.deliver(product, &mut stream));
    delivered.map_err(|error| Problem::writing(error).at(path))
}
