//! Text files as editors and shells save them.

use alloc::vec::Vec;

use zeroize::Zeroizing;

use crate::ct::{Public, declassify};

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes pass through.
///
/// Without a mark, UTF-16 shows itself by the zero halves of its first two characters.
pub fn to_utf8(file: &[u8]) -> Zeroizing<Vec<u8>> {
    match file {
        [0xef, 0xbb, 0xbf, rest @ ..] => Zeroizing::new(rest.to_vec()),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0x7f, 0, 1..=0x7f, 0, ..] => {
            from_utf16(rest, u16::from_le_bytes)
        }
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            from_utf16(rest, u16::from_be_bytes)
        }
        _ => Zeroizing::new(file.to_vec()),
    }
}

/// Whether `file` has no control character but white space, in any encoding of ASCII's family or in
/// marked UTF-16. The shortest raw key passes for text with a chance under 2^−60.
///
/// It may be a secret key, so no single byte of it decides a branch.
#[cfg(feature = "keyfile")]
pub fn is_text(file: &[u8]) -> bool {
    let is_control = |code: u16| (code < 0x09) | ((code > 0x0d) & (code < 0x20)) | (code == 0x7f);
    let is_narrow = file.iter().fold(true, |all, &byte| all & !is_control(byte.into()));
    let is_wide = |unit: fn([u8; 2]) -> u16| {
        let mut units = file.as_chunks().0.iter().copied().map(unit);
        let is_marked = units.next().unwrap_or(0) == 0xfeff;
        // Random units are seldom controls, but they are seldom ASCII either.
        let (mut has_control, mut ascii) = (false, 0_usize);
        for code in units {
            has_control |= is_control(code);
            ascii = ascii.wrapping_add(usize::from(code < 0x80));
        }
        is_marked & !has_control & (ascii >= file.len() / 16)
    };
    let found = is_narrow | is_wide(u16::from_le_bytes) | is_wide(u16::from_be_bytes);
    declassify(found, Public::FileFormat)
}

fn from_utf16(file: &[u8], unit: fn([u8; 2]) -> u16) -> Zeroizing<Vec<u8>> {
    let (pairs, _) = file.as_chunks();
    // Room for the worst case, since growing would leave an unwiped copy behind.
    let mut text = Zeroizing::new(Vec::with_capacity(3 * pairs.len()));
    // A key's digits are ASCII, and pass without a branch on their values.
    let is_ascii = |pair: &[u8; 2]| declassify(unit(*pair) < 0x80, Public::FileFormat);
    for run in pairs.chunk_by(|left, right| is_ascii(left) == is_ascii(right)) {
        let units = run.iter().copied().map(unit);
        if is_ascii(&run[0]) {
            text.extend(units.map(|code| code as u8));
            continue;
        }
        for decoded in char::decode_utf16(units) {
            let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
    text
}
