//! Keeping a key, a signature or a message from driving a terminal.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use qtesla_release::words::escaped;
use qtesla_release::{Observer, Product};

pub fn deliver(product: Product<'_>, stream: &mut File) -> io::Result<()> {
    match product {
        Product::Bytes(bytes) if stream.is_terminal() && !bytes.is_ascii() => {
            Err(io::Error::other(
                "binary output would garble the terminal; redirect it, or name a file with --out",
            ))
        }
        Product::Message(message) if stream.is_terminal() => copy_as_text(message, stream),
        product => ().deliver(product, stream),
    }
}

fn copy_as_text(message: &mut File, terminal: &mut File) -> io::Result<()> {
    const LONGEST_LINE: u64 = 1 << 20;
    let mut message = BufReader::new(message);
    let mut line = Vec::new();
    while message.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        terminal.write_all(escaped(&line, &['\t', '\n', '\\']).as_bytes())?;
        line.clear();
    }
    Ok(())
}
