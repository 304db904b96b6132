//! Policies and lists, with no file system.

use qtesla_hybrid::qtesla::{Config, ParameterSet, SigningKey, keyfile::Format};
use qtesla_hybrid::{
    Algorithm, Ambiguity, ChecksumList, Checksummer, Error, Fault, Finding, Hash, Key, Name,
    Policy, Reader, Refusal, SignatureFile, Signer, Verdict,
};

const MESSAGE: &[u8] = b"release";

fn key(algorithm: impl Into<Algorithm>) -> Key {
    Key::generate(algorithm.into(), &Config::new()).unwrap()
}

fn signature(by: &Key, named_for: Option<&Key>) -> SignatureFile {
    let bytes = by.sign_message(MESSAGE).unwrap();
    SignatureFile { name: "sig".into(), key: named_for.map(Key::id), bytes }
}

#[track_caller]
fn refusal(policy: &Policy, files: &[SignatureFile]) -> Refusal {
    match policy.verify(MESSAGE, files).unwrap() {
        Verdict::Refused(refusal) => refusal,
        accepted => panic!("{accepted:?}"),
    }
}

fn faults(refusal: &Refusal) -> Vec<Fault> {
    refusal.objections.iter().map(|objection| objection.fault).collect()
}

#[test]
fn a_signature_that_is_named_for_a_key_is_tried_under_no_other() {
    let [one, other] = [(); 2].map(|()| key(Algorithm::ED25519));
    let policy = Policy::any_of([one.clone(), other.clone()]).unwrap();
    let misnamed = [signature(&one, Some(&other))];
    assert_eq!(faults(&refusal(&policy, &misnamed)), [Fault::Missing, Fault::Invalid]);
    assert_eq!(Vec::from_iter(policy.keys_for(&misnamed).map(Key::id)), [other.id()]);

    let stranger = key(Algorithm::ED25519);
    let foreign = refusal(&policy, &[signature(&one, Some(&stranger))]);
    assert_eq!((foreign.other_keys, foreign.is_unsigned), (vec![stranger.id()], false));
    assert!(refusal(&policy, &[]).is_unsigned);
}

/// A round-2 signature also verifies under a key that differs slightly from its signer's.
#[test]
fn one_signature_counts_for_one_signer_even_if_two_keys_accept_it() {
    let config = Config::new();
    let set = ParameterSet::P_I.round2().unwrap();
    let secret = SigningKey::from_seed(set, &[7; 32], &config).unwrap();
    let bytes = secret.sign_message(MESSAGE).unwrap().to_vec();
    let mut raw = secret.verifying_key().encode(Format::Raw).unwrap();
    let load = |raw: &[u8]| Reader::new(&config).open(raw).unwrap().key().unwrap();
    let real = load(&raw);
    raw[0] ^= 1;
    let near = load(&raw);
    near.as_round2().unwrap().verify_message(MESSAGE, &bytes).unwrap();

    let files = [&real, &near].map(|key| SignatureFile {
        name: "sig".into(),
        key: Some(key.id()),
        bytes: bytes.clone(),
    });
    let signers = [real, near].map(|key| Signer { name: key.id().to_string(), keys: vec![key] });
    let policy = Policy::new(signers.to_vec(), 2).unwrap();
    assert_eq!(faults(&refusal(&policy, &files)), [Fault::Round2, Fault::Taken]);
    assert_eq!(faults(&refusal(&policy.accept_round2(true), &files)), [Fault::Taken]);
}

#[test]
fn half_of_a_pair_is_no_signer_and_is_not_in_the_approval() {
    let [a, b, c] =
        [ParameterSet::P_I.into(), Algorithm::ML_DSA_44, Algorithm::ECDSA_P256].map(key);
    let signer = |name: &str, keys: &[&Key]| Signer {
        name: name.into(),
        keys: keys.iter().copied().cloned().collect(),
    };
    let policy = Policy::new(vec![signer("pair", &[&a, &b]), signer("single", &[&c])], 1).unwrap();
    let mut files = vec![signature(&a, Some(&a))];
    assert!(refusal(&policy, &files).lacks_files);

    files.push(signature(&c, None));
    let Verdict::Accepted(approval) = policy.verify(MESSAGE, &files).unwrap() else { panic!() };
    assert_eq!(approval.signers, ["single"]);
    assert_eq!(Vec::from_iter(approval.signatures.iter().map(|valid| valid.key.id())), [c.id()]);
}

#[test]
fn no_policy_is_empty_or_has_a_key_without_its_opt_in() {
    for empty in [Policy::all_of([]), Policy::any_of([])] {
        assert!(matches!(empty, Err(Error::InvalidPolicy { .. })));
    }
    let broken: Algorithm = "qTESLA-I-s".parse().unwrap();
    let file = Key::generate(broken, &Config::new().allow_insecure(true))
        .unwrap()
        .encode_public(Format::Der);
    let config = Config::new();
    let public = Reader::new(&config).open(&file.unwrap()).unwrap().key().unwrap();
    assert!(matches!(Policy::all_of([public]), Err(Error::Core(_))));
    assert!(matches!(broken.check_migratable(), Err(Error::Forgeable { .. })));
}

#[test]
fn a_list_judges_each_name_of_a_set_once() {
    let name = |text: &str| Name::new(text.as_bytes()).unwrap();
    let checksums = |hash, contents: &str| {
        let mut checksummer = Checksummer::new([hash]);
        checksummer.update(contents.as_bytes());
        checksummer.finish()
    };
    let [x, y] = ["x", "y"].map(|contents| checksums(Hash::Sha256, contents).remove(0));
    let sha1 = "5a".repeat(20);
    let text = format!(
        "{x}  ./same\n{sha1}  same\n{x}  changed\n{x}  gone\n{x}  twice\n{y}  twice\n{sha1}  weak\n{x}  a\\b\n{x}  other hash"
    );
    let list = ChecksumList::parse(text.as_bytes()).unwrap();

    let files = [
        ("same", "x"),
        ("changed", "y"),
        ("twice", "x"),
        ("weak", "x"),
        ("a/b", "x"),
        ("added", "x"),
    ];
    let files = files.map(|(file, contents)| (name(file), checksums(Hash::Sha256, contents)));
    let files =
        files.into_iter().chain([(name("other hash"), checksums(Hash::Sha512, "x"))]).collect();
    let expected = [
        ("same", Finding::Matches),
        ("changed", Finding::Changed),
        ("gone", Finding::Missing(None)),
        ("twice", Finding::Contradicted),
        ("weak", Finding::NoUsableHash),
        ("a\\b", Finding::Missing(Some(Ambiguity::Backslashes))),
        ("other hash", Finding::Changed),
        ("a/b", Finding::Unlisted(Some(Ambiguity::Backslashes))),
        ("added", Finding::Unlisted(None)),
    ];
    assert_eq!(list.judge_all(&files), expected.map(|(file, finding)| (name(file), finding)));
}
