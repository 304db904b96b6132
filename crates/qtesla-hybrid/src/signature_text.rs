//! Signatures that were saved as text, as cosign and the cloud key services save them.

use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use bstr::ByteSlice;
use qtesla::keyfile::envelope::to_utf8;
use zeroize::Zeroizing;

use crate::algorithm::is_text;

/// The binary data that `contents` spell in hex or in either alphabet of Base64. The shortest
/// signature has 86 digits of Base64, so those are never all hex.
pub fn decode(contents: &[u8]) -> Option<Vec<u8>> {
    let mut digits = as_text(contents)?;
    digits.retain(|byte| !byte.is_ascii_whitespace());
    let digits = str::from_utf8(&digits).ok()?.trim_end_matches('=');
    let bytes = hex::decode(digits)
        .or_else(|_| Base64Unpadded::decode_vec(digits))
        .or_else(|_| Base64UrlUnpadded::decode_vec(digits));
    // Shorter data is more likely a word than a signature.
    bytes.ok().filter(|bytes| bytes.len() >= 64 && !is_text(bytes))
}

/// What `contents` are, if they are text that [`decode`] cannot read.
pub fn describe(contents: &[u8]) -> Option<&'static str> {
    let text = as_text(contents)?;
    let has = |part: &str| text.contains_str(part);
    Some(match text.trim_ascii_start().first() {
        _ if has("BEGIN PGP") => "OpenPGP data, which `gpg --verify` checks",
        _ if has("BEGIN SSH SIGNATURE") => {
            "an OpenSSH signature, which `ssh-keygen -Y verify` checks"
        }
        _ if has("BEGIN CMS") || has("BEGIN PKCS7") => "CMS, which `openssl cms -verify` checks",
        _ if has("untrusted comment:") => {
            "a file of signify or minisign, which those programs check"
        }
        Some(b'{') => "JSON; save the signature that it holds as a file of its own",
        _ => "text, but not a signature in Base64 or hex",
    })
}

/// A signature may start as a byte-order mark does, and then reads as UTF-16, but not as ASCII.
fn as_text(contents: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let text = to_utf8(contents);
    let is_spelt = is_text(contents) || text.is_ascii() && is_text(&text);
    (is_spelt && !contents.is_empty()).then_some(text)
}

#[test]
fn binary_that_starts_as_utf16_does_is_no_text() {
    let signature = [[0xff, 0xfe], [0x41, 0x9c]].concat().repeat(16);
    assert_eq!((decode(&signature), describe(&signature)), (None, None));
}
