//! The kernels of whichever back end was chosen at run time.

use super::Kernels;
use super::portable::Portable;

pub type Table = dyn Kernels;

pub const PORTABLE: &Table = &Portable;
