//! PEM as editors, shells and mail leave it.

use qtesla::ParameterSet;
use qtesla::keyfile::{Format, Reader};

use crate::fixtures::{assert_refused, contents, opted_in, read, stored};

fn text(name: &str) -> String {
    String::from_utf8(stored(name)).unwrap()
}

fn base64(bytes: &[u8]) -> String {
    let block = qtesla::pkcs8::der::pem::encode_string("X", Default::default(), bytes).unwrap();
    block.lines().filter(|line| !line.starts_with('-')).collect()
}

fn rewrapped(clean: &str, width: usize) -> String {
    let lines = Vec::from_iter(clean.lines());
    let [first, body @ .., last] = &lines[..] else { panic!("not a block") };
    let digits = body.concat().into_bytes();
    let body = digits.chunks(width).collect::<Vec<_>>().join(&b'\n');
    format!("{first}\n{}\n{last}\n", String::from_utf8(body).unwrap())
}

fn untidy_copies(clean: &str) -> Vec<(&'static str, Vec<u8>)> {
    let first = clean.lines().next().unwrap();
    let last = clean.lines().last().unwrap();
    let texts = [
        ("CRLF", clean.replace('\n', "\r\n")),
        ("CR", clean.replace('\n', "\r")),
        ("byte-order mark", format!("\u{feff}{clean}")),
        ("width 1", rewrapped(clean, 1)),
        ("width 70", rewrapped(clean, 70)),
        ("width 76", rewrapped(clean, 76)),
        ("unwrapped", rewrapped(clean, usize::MAX)),
        ("one line", clean.replace('\n', " ")),
        ("trailing spaces", clean.replace('\n', " \t\n")),
        ("no-break spaces", clean.replace('\n', "\u{a0}\u{200b}\n")),
        ("no final newline", clean.trim_end().into()),
        ("indented", format!("key: |\n{clean}").replace('\n', "\n    ")),
        ("blank lines", format!("\n{clean}").replace('\n', "\n\n")),
        ("text around", format!("0 Grüße --\n-----\n{clean}-- \nAda")),
        ("first line quoted", format!("It starts at {first} below.\n{clean}")),
        ("both lines quoted", format!("Copy {first} to {last}:\n{clean}")),
        ("twice", clean.repeat(2)),
        ("spelt line ends", clean.replace('\n', r"\n")),
        ("JSON", format!("\"{}\"", clean.replace('\n', r"\r\n").replace('/', r"\/"))),
        ("JSON in JSON", clean.replace('\n', r"\\n")),
        ("continued lines", clean.replace('\n', "\\\n")),
        ("digits alone", clean.replace(first, "").replace(last, "")),
        ("Base64 of the file", base64(clean.as_bytes())),
    ];
    let utf16 = |mark: &str, unit: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("{mark}{clean}").encode_utf16().flat_map(unit))
    };
    let wide = [
        ("UTF-16LE", utf16("\u{feff}", u16::to_le_bytes)),
        ("UTF-16BE", utf16("\u{feff}", u16::to_be_bytes)),
        ("Latin-1 around", [b"Gr\xfc\xdfe\n", clean.as_bytes()].concat()),
    ];
    texts.into_iter().map(|(how, text)| (how, text.into_bytes())).chain(wide).collect()
}

#[test]
fn untidy_files_read_like_clean_ones() {
    for half in ["key", "pub"] {
        let expected = (ParameterSet::P_I, stored(&format!("golden/qTESLA-p-I.{half}.raw")));
        for (how, file) in untidy_copies(&text(&format!("golden/qTESLA-p-I.{half}.pem"))) {
            let found = read(&file).unwrap_or_else(|error| panic!("{half}, {how}: {error}"));
            assert!(contents(Ok(found)) == expected, "{half}, {how}");
        }
    }
}

#[test]
fn a_block_padded_to_the_length_of_a_raw_key_is_still_pem() {
    let mut file = stored("golden/qTESLA-p-I.key.pem");
    file.resize(ParameterSet::P_I.public_key_bytes(), b'\n');
    assert_eq!(read(&file).unwrap().format, Format::Pem);
}

#[test]
fn a_block_that_is_commented_out_is_passed_over() {
    let [old, new] = ["p-I", "p-III"].map(|name| text(&format!("golden/qTESLA-{name}.pub.pem")));
    for file in [format!("#{old}{new}"), format!("{new}; {old}")] {
        assert_eq!(contents(read(file.as_bytes())).0, ParameterSet::P_III);
    }
}

#[test]
fn text_is_never_a_raw_key() {
    // Any bytes of these lengths would do for a public key of a `-s` set.
    for len in [480, 800, 1056, 1952] {
        let lines = || "Grüße, мир.\r\n".chars().cycle();
        let wide = |unit: fn(u16) -> [u8; 2]| {
            let marked = [0xfeff].into_iter().chain(lines().map(|letter| letter as u16));
            Vec::from_iter(marked.flat_map(unit).take(len))
        };
        let utf8 = String::from_iter(lines().take(len)).into_bytes()[..len].to_vec();
        let latin1 = b"Gr\xfc\xdfe, \n".repeat(len / 8);
        for file in [utf8, latin1, wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert_refused(read(&file), "it is text");
        }
    }
}

#[test]
fn a_bundle_gives_the_half_that_is_asked_for() {
    let bundle = ["cert", "key"].map(|part| text(&format!("interop/1.70-qTESLA-p-I.{part}.pem")));
    let bundle = bundle.concat().into_bytes();
    let config = opted_in();
    let secret = Reader::new(&config).read_secret(&bundle).unwrap();
    assert_eq!(&Reader::new(&config).read_public(&bundle).unwrap(), secret.verifying_key());
}

#[test]
fn a_chain_gives_the_key_of_its_first_certificate() {
    let certificate = |name| text(&format!("interop/1.70-{name}.cert.pem"));
    let file = read(["qTESLA-p-I", "qTESLA-p-III"].map(certificate).concat().as_bytes()).unwrap();
    assert!(file.certificate);
    assert_eq!(file.key.verifying_key().parameter_set(), ParameterSet::P_I);
}

#[test]
fn a_trusted_certificate_gives_its_key() {
    let plain = text("interop/1.70-qTESLA-p-I.cert.pem");
    let (_, der) = qtesla::pkcs8::der::pem::decode_vec(plain.as_bytes()).unwrap();
    let digits = base64(&[&der[..], &[0x30, 3, 0x0c, 1, b'x']].concat());
    let file =
        format!("-----BEGIN TRUSTED CERTIFICATE-----\n{digits}\n-----END TRUSTED CERTIFICATE-----");
    assert!(read(file.as_bytes()).unwrap().certificate);
    assert!(contents(read(file.as_bytes())) == contents(read(&der)));
}

#[test]
fn what_is_not_one_whole_key_is_refused() {
    const SEC_1: &[u8] = &[0x30, 6, 2, 1, 1, 4, 1, 7];
    let [one, other] = ["p-I", "p-III"].map(|name| text(&format!("golden/qTESLA-{name}.pub.pem")));
    let block = |label| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
    for (file, cause) in [
        (format!("{one}{other}"), "several keys"),
        (format!("{one}{other}").replace('\n', " "), "several keys"),
        (format!("{}\n{other}", &one[..500]), "no END line"),
        (one.replacen("MII", "M?I", 1), "not valid Base64"),
        (one.replacen("MII", "M?I", 1).replace('\n', " "), "not valid Base64"),
        (block("PUBLIC KEY").replace("AAAA", ""), "block is empty"),
        (block("RSA PRIVATE KEY"), "an RSA key"),
        (block("EC PRIVATE KEY").replace("AAAA", &base64(SEC_1)), "an elliptic-curve key"),
        (block("EC PRIVATE KEY").replace("AAAA", "Proc-Type: 4,ENCRYPTED"), "old PEM encryption"),
        (format!("> {}", one.replace('\n', "\n> ")), "quoted as in mail"),
        (format!("  # {one}"), "commented out"),
        (format!("//{one}"), "commented out"),
        (one.replace("", "\0"), "UTF-16 without its byte-order mark"),
        (one.replace('\n', "%0A"), "holds a '%'"),
        (one.replace('\n', "<br>"), "holds a '<'"),
        (one.replace("-----", "\u{2014}\u{2013}"), "put five hyphens back"),
        (hex::encode(stored("golden/qTESLA-p-I.pub.der")), "in hex"),
        (block("OPENSSH PRIVATE KEY"), "an OpenSSH key"),
        (block("CERTIFICATE REQUEST"), "type \"CERTIFICATE REQUEST\""),
        (" \r\n".into(), "the file is empty"),
        ("\u{feff}".into(), "the file is empty"),
    ] {
        assert_refused(read(file.as_bytes()), cause);
    }
}
