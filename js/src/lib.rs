//! The WebAssembly half of the npm package. `lib/` wraps it, and checks the arguments' types.

#![cfg(target_arch = "wasm32")]

mod error;
mod key;
mod policy;
mod reading;
mod release;
mod verdict;
