//! All that the program says: results, notes, errors and progress, in English and in JSON.

mod causes;
pub mod console;
pub mod failure;
pub mod names;
mod progress;
mod results;
mod streams;
pub mod usage;
mod voice;

pub use results::Results;
pub use voice::Voice;
