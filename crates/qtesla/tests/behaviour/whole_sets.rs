//! Sets that a parameter file states in full.

use qtesla::keyfile::{Key, Reader};
use qtesla::{Config, Error, ParameterSet, SigningKey, Status};

use crate::{key_of, sign};

const P_III: &str = "n = 2048\nk = 5\nq = 856145921\nsigma = 8.5\nprecision = 128\nshake = 256\n\
    digest_bytes = 40\nroot = 89095543\ngen_a_blocks = 180\nrows = 111\ncomparison = \"inexact\"\n\
    L_E = 901\nL_S = 901\nE = 901\nS = 901\nB = 2097151\nd = 24\nh = 40\n";

/// p-III with other lines in place of those that have the same keys. A bare key removes its line.
fn changed(changes: &str) -> qtesla::Result<ParameterSet> {
    let key = |line: &str| line.split(' ').next().map(String::from);
    let kept = P_III.lines().filter(|line| changes.lines().all(|new| key(new) != key(line)));
    let lines = Vec::from_iter(kept.chain(changes.lines().filter(|line| line.contains('='))));
    ParameterSet::from_toml(lines.join("\n").as_bytes())
}

#[test]
fn a_restated_set_has_the_named_set_s_keys_and_its_own_masks() {
    let set = changed("").unwrap();
    assert_eq!(set.to_toml(), P_III);
    assert_eq!((set.status(), set.base(), set.oid()), (Status::Experimental, None, None));
    let refusal = SigningKey::from_seed(set, &[1; 32], &Config::new());
    assert!(matches!(refusal, Err(Error::OptInRequired { .. })));

    let (restated, named) = (key_of(set), key_of(ParameterSet::P_III));
    assert!(restated.as_bytes() == named.as_bytes());
    assert!(restated.verifying_key().as_bytes() == named.verifying_key().as_bytes());
    let signature = sign(&restated, b"message");
    assert_eq!(named.verifying_key().verify_message(b"message", &signature), Ok(()));
    assert!(signature[..] != sign(&named, b"message")[..]);
}

/// The table plays no part in signing, so only the seed of `y` can tell these sets apart.
#[test]
fn the_numbers_of_the_table_enter_the_mask() {
    let key = key_of(ParameterSet::P_III);
    let changes = ["", "sigma = 8.51", "rows = 110", "comparison", "precision = 64\nrows = 78"];
    let mut signatures = Vec::from(changes.map(|change| {
        let key =
            SigningKey::from_bytes(changed(change).unwrap(), key.as_bytes(), &crate::opted_in());
        sign(&key.unwrap(), b"message").to_vec()
    }));
    signatures.sort();
    signatures.dedup();
    assert_eq!(signatures.len(), changes.len());
}

#[test]
fn a_bad_number_is_named() {
    for (change, cause) in [
        ("q = 856150017", "q = 856150017 must be prime, but 3 divides it"),
        ("q = 2147352577", "q = 2147352577 is too large"),
        ("n = 1536", "q = 856145921 is too large: with n = 1536"),
        ("q = 1000000007", "q = 1000000007 has no root of unity of order 4096"),
        ("q = 12289", "q = 12289 must be above 2^16"),
        ("root = 2", "root = 2 must be below q, and have order 4096"),
        ("theta = 2", "theta = 2 is only for"),
        ("sigma = 80", "sigma = 80 is too large"),
        ("sigma = 4000000", "sigma = 4000000 is too large"),
        ("sigma = 0.5", "sigma = 0.5 must be at least 1"),
        ("sigma = 8.505", "\"sigma\" is 8.505"),
        ("sigma = nan", "\"sigma\" is NaN"),
        ("n = 4096", "n = 4096 must be one of"),
        ("k = 17", "k = 17 must be from 1 to 16"),
        ("precision = 256", "precision = 256 must be one of [64, 128]"),
        ("shake = 512", "shake = 512 must be"),
        ("digest_bytes = 41", "digest_bytes = 41 must be"),
        ("gen_a_blocks = 4097", "gen_a_blocks = 4097 must be"),
        ("rows = 1025", "rows = 1025 must be"),
        ("comparison = 'close'", "\"comparison\" is \"close\""),
        ("S = 900", "S = 900 is below L_S"),
        ("shake", "\"shake\" is missing"),
        ("h", "\"h\" is missing"),
        ("base = 'qTESLA-p-III'", "cannot stand beside \"base\""),
    ] {
        let error = changed(change).expect_err(change).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn raw_keys_of_one_length_open_as_what_they_are() {
    let text = "n = 256\nk = 1\nq = 33551873\nsigma = 22.93\nprecision = 128\nshake = 128\n\
        digest_bytes = 64\nrows = 1024\nL_E = 4402\nL_S = 4402\nE = 4402\nS = 4402\n\
        B = 4194303\nd = 22\nh = 16\n";
    let (set, config) = (ParameterSet::from_toml(text.as_bytes()).unwrap(), crate::opted_in());
    assert_eq!(set.public_key_bytes(), set.secret_key_bytes());
    let reader = Reader::new(&config).parameter_set(set);
    for seed in 0..20 {
        let key = SigningKey::from_seed(set, &[seed; 32], &config).unwrap();
        let (secret, public) = (key.as_bytes(), key.verifying_key().as_bytes());
        assert!(matches!(reader.read(secret).unwrap().key, Key::Secret(_)));
        assert!(matches!(reader.read(public).unwrap().key, Key::Public(_)));
        assert!(reader.read_secret(secret).is_ok() && reader.read_public(public).is_ok());
        assert!(matches!(reader.read_public(secret), Err(Error::WrongKeyKind { .. })));
        assert!(matches!(reader.read_secret(public), Err(Error::WrongKeyKind { .. })));

        let mut damaged = secret.to_vec();
        *damaged.last_mut().unwrap() ^= 1;
        assert_eq!(reader.read(&damaged).err(), Some(Error::SecretKeyInconsistent));
    }
}
