//! One line of a list, as `sha512sum`, its siblings and `openssl dgst` write it.

use bstr::ByteSlice;

use super::checksum::{Checksum, Hash};
use super::name::Name;

/// What a name's backslashes stand for, in a line that starts with one.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];
/// Those of MD5, SHA-1 and SHA-224.
const UNUSED_BITS: [usize; 3] = [128, 160, 224];
const MALFORMED: &str = "is not a SHA-256, SHA-384 or SHA-512 checksum with a name";

pub fn write(name: &Name, checksum: &Checksum, list: &mut Vec<u8>) {
    let name = name.as_bytes();
    let escape =
        |byte: &u8| ESCAPES.iter().find(|(plain, _)| plain == byte).map(|&(_, letter)| letter);
    if name.iter().any(|byte| escape(byte).is_some()) {
        list.push(b'\\');
    }
    list.extend(checksum.to_string().bytes().chain(*b"  "));
    // `sha512sum -c` would read standard input.
    if name == b"-" {
        list.extend(b"./");
    }
    for byte in name {
        match escape(byte) {
            Some(letter) => list.extend([b'\\', letter]),
            None => list.push(*byte),
        }
    }
    list.push(b'\n');
}

/// A name, and its checksum unless that is of a hash which is not used, such as SHA-1.
pub fn parse(line: &[u8]) -> Result<(Name, Option<Checksum>), &'static str> {
    let (is_escaped, line) = line.strip_prefix(b"\\").map_or((false, line), |rest| (true, rest));
    let (tag, digits, name) = tagged(line).or_else(|| plain(line)).unwrap_or((None, line, b""));
    let bytes = hex::decode(digits).map_err(|_| other_spelling(line, digits))?;
    let checksum = match (tag.map(hash_of_tag), Checksum::new(&bytes)) {
        (Some(None), _) => None,
        (Some(stated), found) if stated != found.as_ref().map(Checksum::hash) => {
            return Err("has a checksum of another length than its tag says");
        }
        (_, None) if !UNUSED_BITS.contains(&(8 * bytes.len())) => {
            return Err(other_spelling(line, digits));
        }
        (_, found) => found,
    };
    let name =
        if is_escaped { unescaped(name).ok_or("has an unknown escape")? } else { name.into() };
    Ok((Name::checked(&name)?, checksum))
}

type Fields<'a> = (Option<&'a [u8]>, &'a [u8], &'a [u8]);

/// `SHA512 (name) = digits`, or OpenSSL's `SHA2-512(name)= digits`.
fn tagged(line: &[u8]) -> Option<Fields<'_>> {
    let (tag, rest) = line.split_once_str("(")?;
    let (name, rest) = rest.rsplit_once_str(")")?;
    let digits = rest.trim_ascii().strip_prefix(b"=")?.trim_ascii();
    let tag = tag.trim_ascii();
    let is_word = tag.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-/".contains(byte));
    // Otherwise this is a plain line, whose name has brackets.
    (is_word && !tag.iter().all(u8::is_ascii_hexdigit)).then_some((Some(tag), digits, name))
}

fn hash_of_tag(tag: &[u8]) -> Option<Hash> {
    let tag = tag.to_str().ok()?.to_ascii_uppercase();
    let bits = ["SHA2-", "SHA-", "SHA"].iter().find_map(|start| tag.strip_prefix(start))?;
    Hash::with_bits(bits.parse().ok()?)
}

/// `digits  name`, or with a `*` for the second space, or without it.
fn plain(line: &[u8]) -> Option<Fields<'_>> {
    let (digits, rest) = line.split_at(line.find_byteset(b" \t")?);
    let [_, b' ' | b'*', name @ ..] = rest else { return Some((None, digits, &rest[1..])) };
    Some((None, digits, name))
}

/// Names the forms that other tools write, which `sha512sum -c` does not read either.
fn other_spelling(line: &[u8], digits: &[u8]) -> &'static str {
    let is_checksum = |hex: &[u8]| hex::decode(hex).is_ok_and(|sum| Checksum::new(&sum).is_some());
    let is_base64 = |word: &[u8]| {
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
        [44, 64, 88].contains(&word.len())
            && word.iter().all(is_digit)
            && !word.iter().all(u8::is_ascii_hexdigit)
    };
    let parts = |word| <[u8]>::rsplit(word, |byte| b":-=,;\"".contains(byte));
    let is_in_pairs = |pair: &[u8]| matches!(pair, [high, low, b' ' | b':'] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit());
    if line.starts_with(b"-----BEGIN PGP") {
        "starts PGP's armour; `gpg --decrypt` gives the list inside"
    } else if digits.rsplit_str("-").next().is_some_and(is_base64) {
        "has its checksum in Base64, but a list has it in hex"
    } else if parts(digits).any(is_checksum) {
        "has something joined to its checksum, such as sha256: or a comma; a list has the hex digits alone"
    } else if line.fields_with(char::is_whitespace).flat_map(parts).any(is_checksum) {
        "has its checksum after other text; a list has the checksum first, and then the name"
    } else if line.chunks(3).take_while(|pair| is_in_pairs(pair)).count() >= 16 {
        "has its checksum in pairs of digits; a list has nothing between them"
    } else {
        MALFORMED
    }
}

fn unescaped(name: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = name.iter().copied();
    let mut plain = Vec::with_capacity(name.len());
    while let Some(byte) = bytes.next() {
        plain.push(match byte {
            b'\\' => {
                let letter = bytes.next()?;
                ESCAPES.iter().find(|&&(_, known)| known == letter)?.0
            }
            _ => byte,
        });
    }
    Some(plain)
}
