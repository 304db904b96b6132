//! PEM, read as leniently as RFC 7468 allows: any spacing, and any text around the blocks.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::base64::{self, layout};
use super::identifiers::{self, not_qtesla};
use super::{document, malformed, unsupported};
use crate::ct::{self, Public, declassify};
use crate::{Error, KeyKind, Result};

pub const PUBLIC: &str = "PUBLIC KEY";
pub const SECRET: &str = "PRIVATE KEY";
pub const ENCRYPTED: &str = "ENCRYPTED PRIVATE KEY";
const ELLIPTIC_CURVE: &str = "EC PRIVATE KEY";
/// OpenSSL's certificate followed by trust settings.
const TRUSTED: &str = "TRUSTED CERTIFICATE";
const CERTIFICATES: &[&str] = &["CERTIFICATE", "X509 CERTIFICATE", TRUSTED];

const BEGIN: &[u8] = b"-----BEGIN";
const END: &[u8] = b"-----END";
const DASHES: &[u8] = b"-----";
/// Longer than any real label, and too short to quote much of a key by accident.
const MAX_LABEL: usize = 32;

struct Block<'a> {
    label: String,
    /// Whether more text follows on the first line.
    runs_on: bool,
    /// Missing if the block has no last line.
    body: Option<&'a [u8]>,
}

pub fn has_block(text: &[u8]) -> bool {
    split(text, BEGIN).is_some()
}

/// The DER of the key in `text`. Among several blocks it prefers the `wanted` kind, or else a
/// secret key. Of a certificate chain it takes the first, which is the subject's.
pub fn decode(text: &[u8], wanted: Option<KeyKind>) -> Result<Zeroizing<Vec<u8>>> {
    let mut blocks = blocks(text)?;
    if !blocks.iter().all(Block::is_mention) {
        blocks.retain(|block| !block.is_mention());
    }
    let secret: &[&str] = &[SECRET, ENCRYPTED];
    let groups = match wanted {
        Some(KeyKind::Public) => [&[PUBLIC], CERTIFICATES, secret, &[ELLIPTIC_CURVE]],
        Some(KeyKind::Secret) => [secret, &[ELLIPTIC_CURVE], &[PUBLIC], CERTIFICATES],
        None => [secret, &[PUBLIC], CERTIFICATES, &[ELLIPTIC_CURVE]],
    };
    for labels in groups {
        let mut found = blocks.iter().filter(|block| labels.contains(&block.label.as_str()));
        let Some(first) = found.next() else { continue };
        let der = first.decode()?;
        for other in found.filter(|_| labels != CERTIFICATES) {
            if !declassify(ct::equal(&other.decode()?, &der), Public::KeyValidity) {
                return Err(malformed("the file holds several keys; put each in its own file"));
            }
        }
        return Ok(der);
    }
    Err(foreign(blocks.last().map_or("", |block| &block.label)))
}

/// The DER of every public key and certificate in `text`, in order.
pub fn decode_all_public(text: &[u8]) -> Result<Vec<Zeroizing<Vec<u8>>>> {
    let is_public =
        |block: &&Block<'_>| block.label == PUBLIC || CERTIFICATES.contains(&&*block.label);
    blocks(text)?
        .iter()
        .filter(is_public)
        .filter(|block| !block.is_mention())
        .map(Block::decode)
        .collect()
}

/// Every marker starts with five dashes, and what follows those is a label, not a key.
fn split<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let is_marker = |rest: &[u8]| {
        rest.iter().take(DASHES.len()).all(|&byte| layout(byte) == b'-') && rest.starts_with(marker)
    };
    // Most runs have no dash, and testing a whole one at once is many times faster.
    const RUN: usize = 64;
    let has_dash = |(_, run): &(usize, &[u8])| {
        declassify(
            run.iter().fold(false, |found, &byte| found | (byte == b'-')),
            Public::FileFormat,
        )
    };
    let runs = text.chunks(RUN).enumerate().filter(has_dash);
    let mut starts = runs.flat_map(|(index, run)| index * RUN..index * RUN + run.len());
    let start = starts.find(|&at| is_marker(&text[at..]))?;
    Some((&text[..start], &text[start + marker.len()..]))
}

fn blocks(mut text: &[u8]) -> Result<Vec<Block<'_>>> {
    let mut blocks = Vec::new();
    while let Some((_, rest)) = split(text, BEGIN) {
        text = rest;
        let Some((label, rest)) = split(rest, DASHES) else { break };
        if label.len() <= MAX_LABEL && !label.contains(&b'\n') {
            let words = String::from_utf8_lossy(label);
            let label = Vec::from_iter(words.split_whitespace()).join(" ");
            let own = split(rest, BEGIN).map_or(rest, |(before, _)| before);
            let shapes = own.iter().copied().map(layout);
            let runs_on = shapes.take_while(|byte| !b"\n\r".contains(byte)).any(|byte| byte > b' ');
            blocks.push(Block { label, runs_on, body: split(own, END).map(|(body, _)| body) });
        }
    }
    if blocks.is_empty() {
        return Err(malformed("the PEM file is truncated or damaged in its BEGIN line"));
    }
    Ok(blocks)
}

impl Block<'_> {
    /// As in "copy everything from -----BEGIN PUBLIC KEY----- on".
    fn is_mention(&self) -> bool {
        self.runs_on && self.decode().is_err()
    }

    fn decode(&self) -> Result<Zeroizing<Vec<u8>>> {
        let truncated = || malformed("the PEM file is truncated: it has no END line");
        let body = self.body.ok_or_else(truncated)?;
        // Only that encryption puts headers in a block.
        if self.label == ELLIPTIC_CURVE && body.iter().any(|&byte| layout(byte) == b':') {
            return Err(unsupported(
                "a key in OpenSSL's old PEM encryption; `openssl pkcs8 -topk8 -in KEY -out NEW` converts it",
            ));
        }
        let mut der = base64::decode(body)?;
        if self.label == TRUSTED {
            let len = document::stated_length(&der)?;
            der.truncate(len);
        }
        Ok(der)
    }
}

fn foreign(label: &str) -> Error {
    match label.split(' ').next() {
        Some("RSA") => not_qtesla("an RSA"),
        Some("DSA") => not_qtesla("a DSA"),
        Some("EC") => not_qtesla("an elliptic-curve"),
        Some("OPENSSH") => not_qtesla("an OpenSSH"),
        _ => identifiers::foreign(&format!("a PEM block of type {label:?}")),
    }
}
