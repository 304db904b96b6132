//! Files that are cut short, changed or not keys at all.

use qtesla::keyfile::Reader;
use qtesla::{Error, KeyKind, ParameterSet, SigningKey, VerifyingKey};

use crate::der::{integer, octets, pkcs8, sequence, spki};
use crate::fixtures::{assert_refused, key, opted_in, read, read_as, stored};

#[test]
fn every_truncation_of_pem_and_der_says_so() {
    for name in ["RingTesla-I.pub", "qTESLA-p-I.key"] {
        // The END marker is enough: what follows it is not part of the key.
        let pem = String::from_utf8(stored(&format!("golden/{name}.pem"))).unwrap();
        let needed = &pem.as_bytes()[..pem.find("-----END").unwrap() + 8];
        for file in [needed, &stored(&format!("golden/{name}.der"))] {
            for len in 1..file.len() {
                assert_refused(read(&file[..len]), "truncated");
            }
        }
    }
}

#[test]
fn every_truncation_of_a_raw_key_is_refused_under_its_set() {
    let config = opted_in();
    for (half, kind) in [("key", KeyKind::Secret), ("pub", KeyKind::Public)] {
        let reader = Reader::new(&config).parameter_set(ParameterSet::P_I).kind(kind);
        let file = stored(&format!("golden/qTESLA-p-I.{half}.raw"));
        // A few bytes may happen to be text.
        for len in 32..file.len() {
            // Some lengths are those of another set's other half.
            match reader.read(&file[..len]).unwrap_err() {
                Error::KeyLength { found, .. } => assert_eq!(found, len),
                other => assert!(matches!(other, Error::WrongKeyKind { .. }), "{len}: {other}"),
            }
        }
    }
}

#[test]
fn no_changed_header_bit_yields_a_key_of_the_same_set() {
    for (half, header_len) in [("key", 30), ("pub", 24)] {
        let mut file = stored(&format!("golden/qTESLA-p-I.{half}.der"));
        for bit in 0..8 * header_len {
            file[bit / 8] ^= 1 << (bit % 8);
            assert!(read_as(ParameterSet::P_I, &file).is_err(), "{half}, bit {bit}");
            file[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn the_key_inside_is_checked() {
    let good = key(ParameterSet::P_I);
    let oid = ParameterSet::P_I.oid().unwrap();
    let secret = good.as_bytes();
    let public = good.verifying_key().as_bytes();
    let changed = |bytes: &[u8], start: usize, value| {
        [&bytes[..start], &[value; 8], &bytes[start + 8..]].concat()
    };
    for (file, cause) in [
        (pkcs8(oid, &changed(secret, 0, 0x7f)), "breaks the bound"),
        (pkcs8(oid, &changed(secret, secret.len() - 8, 0)), "does not match"),
        (pkcs8(oid, &secret[1..]), "has 5224 bytes, but this one has 5223"),
        (spki(oid, &changed(public, 0, 0xff)), "out of range"),
        (spki(oid, &public[1..]), "has 14880 bytes, but this one has 14879"),
        ([spki(oid, public), vec![b'\n']].concat(), "ends at byte 14904, but there are 14905"),
    ] {
        assert_refused(read(&file), cause);
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let rsa_of_a_raw_length = sequence(&[&integer(0), &integer(1), &octets(&[7; 1202])]);
    assert_eq!(rsa_of_a_raw_length.len(), 1216);
    for (file, cause) in [
        (rsa_of_a_raw_length, "an RSA or DSA key"),
        (sequence(&[&integer(1), &octets(&[7; 32])]), "an elliptic-curve key"),
        (stored("interop/1.70-qTESLA-p-I.p12"), "a PKCS#12 store"),
        (stored("golden/qTESLA-p-I.sig"), "no raw key has 2592 bytes; a signature does"),
        (stored("golden/message.txt"), "it is text"),
        (Vec::new(), "the file is empty"),
    ] {
        assert_refused(read(&file), cause);
    }
}

#[test]
fn ber_and_pkcs12_are_named_with_the_way_out() {
    let der = stored("golden/qTESLA-p-I.key.der");
    let fields = &der[4..];
    let open = |fields: &[u8]| [&[0x30, 0x80], fields, &[0, 0]].concat();
    let (version, rest) = fields.split_at(3);
    let (algorithm, octets) = rest.split_at(2 + usize::from(rest[1]));
    let sequence = crate::der::sequence;
    for (file, cause) in [
        (open(fields), "BER"),
        ([&[0x30, 0x83, 0], &der[2..]].concat(), "BER"),
        (sequence(&[version, &open(&algorithm[2..]), octets]), "BER"),
        (sequence(&[version, algorithm, &crate::der::tagged(0x24, octets)]), "BER"),
        (open(&[2, 1, 3, 0x30, 0]), "`openssl pkcs12 -in"),
        (stored("interop/1.70-qTESLA-p-I.p12"), "`openssl pkcs12 -in"),
    ] {
        assert_refused(read(&file), cause);
    }
}

#[test]
fn a_der_key_may_be_followed_only_by_copies_of_itself() {
    let der = stored("golden/qTESLA-p-I.key.der");
    let mut twice = der.repeat(2);
    assert_eq!(read(&twice).unwrap().key.verifying_key(), read(&der).unwrap().key.verifying_key());
    *twice.last_mut().unwrap() ^= 1;
    assert_refused(read(&twice), "the DER key ends at byte");
}

#[test]
fn a_zeroed_or_erased_key_is_refused() {
    let config = opted_in();
    for &set in ParameterSet::all() {
        let sound = key(set);
        for fill in [0, 0xff] {
            let blank = vec![fill; set.secret_key_bytes()];
            assert_eq!(SigningKey::from_bytes(set, &blank, &config).err(), Some(Error::BlankKey));
        }
        let zeros = vec![0; set.public_key_bytes()];
        assert_eq!(read_as(set, &zeros).err(), Some(Error::BlankKey), "{set}");

        // The seed of `a` is sound here, but `s = 0` still signs for this key.
        let mut public = sound.verifying_key().as_bytes().to_vec();
        public[..zeros.len() - 32].fill(0);
        let signature = sound.sign_message(b"").unwrap();
        let once = VerifyingKey::verify_once(set, &public, b"", &signature, &config);
        assert_eq!(once, Err(Error::BlankKey), "{set}");
    }
}
