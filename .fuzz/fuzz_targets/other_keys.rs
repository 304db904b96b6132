//! A file with an ML-DSA, ECDSA, Ed25519 or hybrid key is refused with a message, or else its key
//! reloads equal, and a secret one makes a signature that its public half accepts. An edited
//! signature of a hybrid is refused.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use qtesla::KeyKind;
use qtesla::keyfile::Format;
use qtesla::pkcs8::LineEnding;
use qtesla::pkcs8::der::pem;
use qtesla_fuzz::{Edits, MESSAGE, assert_fit_to_print, config};
use qtesla_hybrid::{Algorithm, Key, Reader, Result};

#[derive(Arbitrary, Debug)]
struct Input {
    sample: u8,
    edits: Edits,
    text: Option<Edits>,
    signature: Option<Edits>,
}

/// Labels and DER: OpenSSL's keys, and ML-DSA keys with only a seed or without one.
static SAMPLES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut files = vec![stored("vectors/golden/ML-DSA-44.expanded.pem")];
    let hybrids =
        ["2020-08/p256_qteslapi.key", "2020-08/p256_qteslapi.pub", "2019-10/p256_qteslapi.key"];
    files.extend(hybrids.map(|name| stored(&format!("vectors/oqs/{name}"))));
    for algorithm in Algorithm::standards() {
        if algorithm.name().starts_with("ML-DSA") {
            let key = Key::from_seed(algorithm, &[1; 32], &config()).unwrap();
            files.push(key.encode_secret(Format::Pem, None).unwrap().to_vec());
        }
        let stem = format!("crates/qtesla-cli/tests/openssl-files/{}", algorithm.name());
        files.extend(["key", "pub"].map(|ending| stored(&format!("{stem}.{ending}"))));
    }
    let decoded = files.iter().map(|file| pem::decode_vec(file).unwrap());
    decoded.map(|(label, der)| (label.to_owned(), der)).collect()
});

/// A hybrid's public key, a message and its signature.
static SIGNED: LazyLock<(Key, Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let [key, message, signature] =
        ["2020-08/p256_qteslapi.pub", "message.txt", "2020-08/p256_qteslapi.sig"]
            .map(|name| stored(&format!("vectors/oqs/{name}")));
    (read(&key).unwrap().remove(0), message, signature)
});

fn stored(path: &str) -> Vec<u8> {
    fs::read(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fuzz_target!(init: LazyLock::force(&SAMPLES), |input: Input| check(&input));

fn read(file: &[u8]) -> Result<Vec<Key>> {
    Reader::new(&config()).open_all(file)?.iter().map(|file| file.key()).collect()
}

fn check(input: &Input) {
    if let Some(edits) = &input.signature {
        let (key, message, signature) = &*SIGNED;
        let edited = edits.apply(signature);
        return assert_eq!(key.verify_message(message, &edited).is_ok(), edited == *signature);
    }
    let (label, sample) = &SAMPLES[usize::from(input.sample) % SAMPLES.len()];
    let mut file = input.edits.apply(sample);
    if let Some(edits) = &input.text {
        file = edits.apply(pem::encode_string(label, LineEnding::LF, &file).unwrap().as_bytes());
    }
    match read(&file) {
        Ok(keys) => keys.iter().for_each(assert_sound),
        Err(error) => assert_fit_to_print(&error),
    }
}

fn assert_sound(key: &Key) {
    // Edits can make a file as long as a raw qTESLA key, which `key_file` covers.
    if key.algorithm().parameter_set().is_some() {
        return;
    }
    let reloaded = |file: &[u8]| {
        let again = read(file).unwrap().remove(0);
        assert!(again.fingerprint() == key.fingerprint());
        again
    };
    let public = reloaded(&key.encode_public(Format::Der).unwrap());
    if key.kind() == KeyKind::Secret {
        let secret = reloaded(&key.encode_secret(Format::Der, None).unwrap());
        public.verify_message(MESSAGE, &secret.sign_message(MESSAGE).unwrap()).unwrap();
    }
}
