//! The facts about sets and errors that front ends ask for.

use qtesla::{Error, ErrorKind, ParameterSet, SigningKey, Status, VerifyingKey};

use crate::{custom, key_of, named, opted_in, sign};

#[test]
fn a_custom_set_repeats_the_weakness_of_its_base() {
    for base in ParameterSet::all() {
        let set = custom(base.name(), |_| {}).unwrap();
        let warning = Error::to_string(&qtesla::Config::new().permits(&set).unwrap_err());
        let is_weak = !matches!(base.status(), Status::Recommended | Status::Experimental);
        let repeats = warning.contains(&format!("is {}: {}", base.status(), base.status_reason()));
        assert_eq!(repeats, is_weak, "{warning}");
        assert_eq!(set.status() == Status::Experimental, base.status() != Status::Broken);
        assert_eq!((set.base(), base.base()), (Some(*base), None));
        assert_eq!((set.category(), set.aliases(), set.round2()), (None, &[][..], None));
    }
}

#[test]
fn only_the_sets_without_a_gate_claim_a_category() {
    let claims = ParameterSet::all().iter().filter_map(|set| Some((set.name(), set.category()?)));
    assert_eq!(
        Vec::from_iter(claims),
        [("qTESLA-p-I", 1), ("qTESLA-p-III", 3), ("qTESLA-p-I-r2", 1), ("qTESLA-p-III-r2", 3)]
    );
}

#[test]
fn no_identifier_means_two_sets() {
    let mut seen = std::collections::HashSet::new();
    for set in ParameterSet::all() {
        for oid in set.aliases().iter().map(|alias| alias.oid).chain(set.oid()) {
            assert!(seen.insert(oid), "{set}: {oid}");
        }
    }
    assert_eq!(seen.len(), ParameterSet::all().len() + 6);
}

#[test]
fn only_the_two_final_sets_have_a_round_2_reading() {
    let twins = ParameterSet::all().iter().filter_map(|set| Some((*set, set.round2()?)));
    let twins = Vec::from_iter(twins);
    assert_eq!(
        twins,
        [
            (ParameterSet::P_I, named("qTESLA-p-I-r2")),
            (ParameterSet::P_III, named("qTESLA-p-III-r2"))
        ]
    );
    for (set, round2) in twins {
        let old = key_of(round2);
        let signature = sign(&old, b"archive");
        let key =
            VerifyingKey::from_bytes(set, old.verifying_key().as_bytes(), &opted_in()).unwrap();
        assert_eq!(key.verify_message(b"archive", &signature), Err(Error::InvalidSignature));
        assert_eq!(key.as_round2().unwrap().verify_message(b"archive", &signature), Ok(()));
        assert_eq!(old.verifying_key().as_round2(), None);
    }
}

#[test]
fn errors_have_their_kinds() {
    let config = qtesla::Config::new();
    let cases = [
        (Error::InvalidSignature, ErrorKind::InvalidSignature),
        (config.permits(&named("qTESLA-I")).unwrap_err(), ErrorKind::InsecureSet),
        ("qTESLA-X".parse::<ParameterSet>().unwrap_err(), ErrorKind::UnknownSet),
        (Error::DigestMismatch, ErrorKind::WrongSet),
        (SigningKey::from_bytes(ParameterSet::P_I, b"", &config).unwrap_err(), ErrorKind::BadKey),
        (Error::WrongPassphrase, ErrorKind::Passphrase),
        (custom("qTESLA-I", |bounds| bounds.h = 0).unwrap_err(), ErrorKind::BadArgument),
        (Error::SelfCheckFailed, ErrorKind::Internal),
    ];
    for (error, kind) in cases {
        assert_eq!(error.kind(), kind, "{error}");
    }
}

#[test]
fn a_word_that_could_be_a_secret_is_not_repeated() {
    let seed = "5a".repeat(32);
    let refusals = [
        seed.parse::<ParameterSet>().unwrap_err(),
        seed.parse::<qtesla::Backend>().unwrap_err(),
        #[cfg(feature = "paramfile")]
        ParameterSet::from_toml(format!("{seed} = 1").as_bytes()).unwrap_err(),
    ];
    for message in refusals.map(|error| error.to_string()) {
        assert!(message.contains("64 bytes, not shown") && !message.contains("5a5a"), "{message}");
    }
}
