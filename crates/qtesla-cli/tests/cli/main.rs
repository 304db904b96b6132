//! The `qtesla` binary, run as a user runs it.

#![cfg(unix)]

mod attached;
mod bad_keys;
mod bench;
mod convert;
mod discretion;
#[cfg(target_os = "linux")]
mod faults;
mod hybrid;
mod interop;
mod inventory;
mod kat;
mod keygen;
#[cfg(target_os = "linux")]
mod leaks;
#[cfg(target_os = "linux")]
mod limits;
mod list_files;
mod manifest;
mod many_files;
mod migrate;
mod model;
mod one_file_two_names;
mod openssl;
mod oqs;
mod other_tools;
mod passphrases;
mod policy;
#[cfg(target_os = "linux")]
mod prompt;
#[cfg(target_os = "linux")]
mod pty;
mod replacing;
mod sandbox;
mod scripting;
mod sets;
mod signing;
mod standard;
#[cfg(target_os = "linux")]
mod survival;
#[cfg(target_os = "linux")]
mod terminal;
mod trusted;
#[cfg(target_os = "linux")]
mod unsteady_input;
mod usage;
