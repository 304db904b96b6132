//! `qtesla convert --format c`

use std::path::Path;

use qtesla::keyfile::Format;
use qtesla::{KeyKind, Status};
use qtesla_hybrid::Key;
use qtesla_release::words::{key_name, name};
use qtesla_release::{Run, is_stream};

use crate::report::failure::{Failure, Result};
use crate::session::Session;

const BYTES_PER_LINE: usize = 16;

pub fn write(session: &Session, run: &Run<'_>, key: &Key, out: &Path, force: bool) -> Result<()> {
    if key.algorithm().parameter_set().is_none() {
        let cause =
            format!("the library for firmware verifies only qTESLA, not {}", key.algorithm());
        return Err(Failure::new(cause));
    }
    run.write_key(out, KeyKind::Public, source(key)?.as_bytes(), force)?;
    let written = format_args!("{}: {}, as the array qtesla_trusted_key", name(out), key_name(key));
    session.voice.announce(written, is_stream(out))?;
    if key.algorithm().status() != Some(Status::Recommended) {
        session.voice.note("the library for firmware verifies only qTESLA-p-I and qTESLA-p-III");
    }
    Ok(())
}

fn source(key: &Key) -> Result<String> {
    let bytes = key.encode_public(Format::Raw)?;
    let line = |bytes: &[u8]| {
        format!("   {}\n", String::from_iter(bytes.iter().map(|byte| format!(" {byte:#04x},"))))
    };
    Ok(format!(
        "/* A raw {} public key, whose fingerprint is\n   {}. */\n\n#include <stdint.h>\n\n\
         static const uint8_t qtesla_trusted_key[{}] = {{\n{}}};\n",
        key.algorithm(),
        key.fingerprint(),
        bytes.len(),
        String::from_iter(bytes.chunks(BYTES_PER_LINE).map(line)),
    ))
}
