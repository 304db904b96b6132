//! A checksum list is refused with its line's number, or else every name stays inside the list's
//! folder, and the names read back the same once written.

#![no_main]

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use qtesla_fuzz::Edits;
use qtesla_hybrid::{Checksum, ChecksumList, Error, Finding};

#[derive(Arbitrary, Debug)]
struct Input {
    lines: Vec<Line>,
    utf16: bool,
    edits: Edits,
}

#[derive(Arbitrary, Debug)]
struct Line {
    form: u8,
    hash: u8,
    escaped: bool,
    crlf: bool,
    name: Vec<u8>,
}

impl Line {
    fn text(&self) -> Vec<u8> {
        let bits = [160, 256, 384, 512][usize::from(self.hash) % 4];
        let digits = "5a".repeat(bits / 8);
        let (before, after) = match self.form % 4 {
            0 => (format!("{digits}  "), String::new()),
            1 => (format!("{digits} *"), String::new()),
            2 => (format!("SHA{bits} ("), format!(") = {digits}")),
            _ => (format!("SHA2-{bits}("), format!(")= {digits}")),
        };
        let escape = if self.escaped { "\\" } else { "" };
        let end = if self.crlf { "\r\n" } else { "\n" };
        [escape.as_bytes(), before.as_bytes(), &self.name, after.as_bytes(), end.as_bytes()]
            .concat()
    }
}

fuzz_target!(|input: Input| check(&input));

fn check(input: &Input) {
    let mut text = Vec::from_iter(input.lines.iter().flat_map(Line::text));
    if input.utf16 {
        let units = String::from_utf8_lossy(&text).encode_utf16().collect::<Vec<_>>();
        text = [0xfeff].into_iter().chain(units).flat_map(u16::to_le_bytes).collect();
    }
    let list = match ChecksumList::parse(&input.edits.apply(&text)) {
        Ok(list) => list,
        Err(error) => {
            return assert!(matches!(error, Error::InvalidList { .. } | Error::EmptyList));
        }
    };

    for name in list.names() {
        let mut parts = name.as_bytes().split(|&byte| byte == b'/');
        assert!(parts.all(|part| !matches!(part, b"" | b"." | b"..") && !part.contains(&0)));
        assert!(matches!(list.judge(name, None, |_| true), Finding::Missing(_)));
        assert_ne!(list.judge(name, Some(&[]), |_| true), Finding::Matches);
    }
    let checksum = Checksum::new(&[0x5a; 32]).unwrap();
    let written = ChecksumList::write(list.names().map(|name| (name, &checksum)));
    assert!(ChecksumList::parse(&written).unwrap().names().eq(list.names()));
}
