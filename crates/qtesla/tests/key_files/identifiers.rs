//! The object identifiers that are written, read and refused.

use qtesla::keyfile::{Format, Reader};
use qtesla::{Error, ParameterSet};

use crate::der::{self, pkcs8, spki};
use crate::fixtures::{
    BOUNCY_CASTLE, OPEN_QUANTUM_SAFE, assert_refused, contents, key, opted_in, read, read_as, set,
};

const OWN: &str = "1.2.840.113556.1.8000.2554.63059.52272.34766.18310.45142.8972679.11974043";

const WRITTEN: [(&str, &str, u32); 17] = [
    ("qTESLA-p-I", BOUNCY_CASTLE, 11),
    ("qTESLA-p-III", BOUNCY_CASTLE, 12),
    ("qTESLA-p-I-r2", OWN, 1),
    ("qTESLA-p-III-r2", OWN, 2),
    ("qTESLA-p-III-L929", OWN, 3),
    ("qTESLA-I", OWN, 4),
    ("qTESLA-II", OWN, 5),
    ("qTESLA-III", OWN, 6),
    ("qTESLA-V", OWN, 7),
    ("qTESLA-V-size", OWN, 8),
    ("qTESLA-I-s", OWN, 9),
    ("qTESLA-II-s", OWN, 10),
    ("qTESLA-III-s", OWN, 11),
    ("qTESLA-V-s", OWN, 12),
    ("qTESLA-V-size-s", OWN, 13),
    ("RingTesla-I", OWN, 14),
    ("RingTesla-II", OWN, 15),
];

const SHARED: [(&str, &str, u32); 4] = [
    ("qTESLA-p-I", BOUNCY_CASTLE, 11),
    ("qTESLA-p-III", BOUNCY_CASTLE, 12),
    ("qTESLA-p-I", OPEN_QUANTUM_SAFE, 10),
    ("qTESLA-p-III", OPEN_QUANTUM_SAFE, 20),
];

#[test]
fn each_set_is_written_under_its_pinned_identifier() {
    assert_eq!(WRITTEN.len(), ParameterSet::all().len());
    for (name, arc, number) in WRITTEN {
        let secret = key(set(name));
        let oid = format!("{arc}.{number}");
        let public = secret.verifying_key();
        assert_eq!(set(name).oid(), Some(&*oid));
        assert!(public.encode(Format::Der).unwrap() == spki(&oid, public.as_bytes()), "{name}");
        assert!(*secret.encode(Format::Der).unwrap() == pkcs8(&oid, secret.as_bytes()), "{name}");
    }
}

#[test]
fn a_secret_key_under_a_shared_identifier_shows_its_revision() {
    for (name, arc, number) in SHARED {
        let revisions = [set(name), set(&format!("{name}-r2"))];
        for [own, other] in [revisions, [revisions[1], revisions[0]]] {
            let secret = key(own);
            let file = pkcs8(&format!("{arc}.{number}"), secret.as_bytes());
            assert!(contents(read(&file)) == (own, secret.as_bytes().into()), "{own}");
            assert!(matches!(read_as(other, &file), Err(Error::WrongSet { .. })), "{own}");
        }
    }
}

#[test]
fn a_public_key_under_a_shared_identifier_is_final_unless_named() {
    for (name, arc, number) in SHARED {
        let older = set(&format!("{name}-r2"));
        let file = spki(&format!("{arc}.{number}"), key(older).verifying_key().as_bytes());
        assert_eq!(contents(read(&file)).0, set(name));
        assert_eq!(contents(read_as(older, &file)).0, older);
    }
}

#[test]
fn our_round_2_identifier_never_means_the_final_revision() {
    let file = key(set("qTESLA-p-I-r2")).verifying_key().encode(Format::Der).unwrap();
    assert_refused(read_as(ParameterSet::P_I, &file), "a qTESLA-p-I-r2 key, not a qTESLA-p-I key");
}

#[test]
fn the_length_tells_round_2_from_round_1_under_the_identifiers_of_2019() {
    for (name, number) in [("qTESLA-p-I-r2", 1), ("qTESLA-p-III-r2", 4)] {
        let (oid, secret) = (format!("{OPEN_QUANTUM_SAFE}.{number}"), key(set(name)));
        assert_eq!(contents(read(&spki(&oid, secret.verifying_key().as_bytes()))).0, set(name));
        assert_eq!(contents(read(&pkcs8(&oid, secret.as_bytes()))).0, set(name));
        for len in [1504, 2976, 3104] {
            assert_refused(read(&spki(&oid, &secret.verifying_key().as_bytes()[..len])), "round 1");
            assert_refused(read(&pkcs8(&oid, &secret.as_bytes()[..len])), "round 1");
        }
    }
}

#[test]
fn other_identifiers_are_refused_with_the_reason() {
    let under = |arc, numbers: &[u32]| Vec::from_iter(numbers.iter().map(|n| format!("{arc}.{n}")));
    let secret = key(set("qTESLA-p-I-r2"));
    let config = opted_in();
    for (identifiers, reason) in [
        (under(BOUNCY_CASTLE, &[2, 4, 5]), "round-1"),
        (under(OPEN_QUANTUM_SAFE, &[6, 7]), "round-1"),
        (under(OPEN_QUANTUM_SAFE, &[2, 11]), "hybrid p256_qteslapi"),
        (under(OPEN_QUANTUM_SAFE, &[5, 21]), "hybrid p384_qteslapiii"),
        (under(OPEN_QUANTUM_SAFE, &[3, 12]), "rsa3072_qteslapi"),
        (under("1.2.840.113549.1.1", &[1, 10]), "an RSA key"),
        (under("1.3.101", &[112]), "an Ed25519 key"),
        (under("2.16.840.1.101.3.4.3", &[18]), "an ML-DSA-65 key"),
        (under(BOUNCY_CASTLE, &[110]), "algorithm 1.3.6.1.4.1.22554.2.4.110, not a qTESLA key"),
        (under(OWN, &[0, 16]), "not a qTESLA key"),
    ] {
        for oid in identifiers {
            let public = spki(&oid, secret.verifying_key().as_bytes());
            assert_refused(read(&public), reason);
            assert_refused(read(&pkcs8(&oid, secret.as_bytes())), reason);
            assert_refused(Reader::new(&config).read_secret(&public), reason);
        }
    }
}

#[test]
fn null_stands_for_no_parameters_and_any_others_are_refused() {
    let secret = key(ParameterSet::P_I);
    let bits = der::tagged(3, &[&[0], secret.verifying_key().as_bytes()].concat());
    let octets = der::octets(&der::octets(secret.as_bytes()));
    let both_halves = |parameters: &[u8]| {
        let algorithm = der::sequence(&[&der::oid(&format!("{BOUNCY_CASTLE}.11")), parameters]);
        [
            der::sequence(&[&algorithm, &bits]),
            der::sequence(&[&der::integer(0), &algorithm, &octets]),
        ]
    };
    for file in both_halves(&[5, 0]) {
        assert_eq!(read(&file).unwrap().key.verifying_key(), secret.verifying_key());
    }
    for file in [&[0x30, 0][..], &[5, 1, 0], &der::integer(0)].into_iter().flat_map(both_halves) {
        assert_refused(read(&file), "has parameters");
    }
}

#[test]
fn an_identifier_with_a_padded_arc_is_refused() {
    let public = key(ParameterSet::P_I).verifying_key().clone();
    let bits = der::tagged(3, &[&[0], public.as_bytes()].concat());
    let file = |last_arc: &[u8]| {
        let arcs = [&der::oid(BOUNCY_CASTLE)[2..], last_arc].concat();
        der::sequence(&[&der::sequence(&[&der::tagged(6, &arcs)]), &bits])
    };
    assert_eq!(read(&file(&[11])).unwrap().key.verifying_key(), &public);
    assert_refused(read(&file(&[0x80, 11])), "padded");
}
