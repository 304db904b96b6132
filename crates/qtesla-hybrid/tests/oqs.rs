//! Open Quantum Safe's hybrids, taken apart by the layout in docs/formats.md.

use qtesla_hybrid::qtesla::keyfile::Format;
use qtesla_hybrid::qtesla::{self, Config, KeyKind};
use qtesla_hybrid::{Algorithm, Error, Key, Policy, Reader, Signer};

fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (length, rest) = bytes.split_first_chunk().unwrap();
    rest.split_at(u32::from_be_bytes(*length) as usize)
}

fn joined(length: usize, first: &[u8], second: &[u8]) -> Vec<u8> {
    [&(length as u32).to_be_bytes(), first, second].concat()
}

fn fresh(algorithm: Algorithm) -> Key {
    Key::generate(algorithm, &Config::new()).unwrap()
}

/// The two public keys that anyone can cut out of a hybrid's.
fn cut_out(hybrid: &Key) -> [Key; 2] {
    let (config, raw) = (Config::new(), hybrid.to_raw(KeyKind::Public).unwrap());
    let (point, rest) = halves(&raw);
    let curve = if point.len() == 65 { Algorithm::ECDSA_P256 } else { Algorithm::ECDSA_P384 };
    let set = hybrid.algorithm().qtesla_half().unwrap();
    let ecdsa = Reader::new(&config).algorithm(curve).open(point).unwrap().key().unwrap();
    [ecdsa, Key::from_raw(set.into(), KeyKind::Public, rest, &config).unwrap()]
}

#[test]
fn each_half_is_a_plain_signature_of_the_message() {
    for algorithm in Algorithm::oqs_hybrids() {
        let key = fresh(algorithm);
        let (signature, [ecdsa, qtesla]) = (key.sign_message(b"one").unwrap(), cut_out(&key));
        ecdsa.verify_message(b"one", halves(&signature).0).unwrap();
        qtesla.verify_message(b"one", halves(&signature).1).unwrap();
        assert!(algorithm.fits(&signature) && key.as_qtesla().is_none());
    }
}

#[test]
fn a_signature_needs_both_halves_and_nothing_else() {
    for algorithm in Algorithm::oqs_hybrids() {
        let key = fresh(algorithm);
        let [good, other] = [b"one", b"two"].map(|message| key.sign_message(message).unwrap());
        let ((ecdsa, qtesla), (other_ecdsa, other_qtesla)) = (halves(&good), halves(&other));
        let mut forgeries = vec![
            joined(other_ecdsa.len(), other_ecdsa, qtesla),
            joined(ecdsa.len(), ecdsa, other_qtesla),
            joined(0, &[], qtesla),
            joined(ecdsa.len(), ecdsa, &[]),
            joined(ecdsa.len() + 1, &[ecdsa, &[0]].concat(), qtesla),
            joined(qtesla.len(), qtesla, ecdsa),
            [&good[..], &[0]].concat(),
            ecdsa.into(),
            qtesla.into(),
        ];
        let lengths = (0..120).chain([good.len() - 4, good.len(), 1 << 31, u32::MAX as usize]);
        forgeries.extend(
            lengths.filter(|&len| len != ecdsa.len()).map(|len| joined(len, ecdsa, qtesla)),
        );
        forgeries.extend([0, 3, 4, good.len() - 1].map(|len| good[..len].into()));
        for at in (0..good.len()).filter(|at| at % 401 == 0 || *at < 120 && at % 7 == 0) {
            forgeries.push(good.clone());
            forgeries.last_mut().unwrap()[at] ^= 1;
        }
        key.verify_message(b"one", &good).unwrap();
        for (index, forgery) in forgeries.iter().enumerate() {
            let refusal = Err(qtesla::Error::InvalidSignature.into());
            assert_eq!(key.verify_message(b"one", forgery), refusal, "{algorithm} {index}");
        }
    }
}

#[test]
fn a_key_with_a_wrong_length_or_a_foreign_public_half_is_refused() {
    let (config, algorithm) = (Config::new(), Algorithm::P256_QTESLA_P_I);
    let key = fresh(algorithm);
    for kind in [KeyKind::Public, KeyKind::Secret] {
        let raw = key.to_raw(kind).unwrap();
        let (first, second) = halves(&raw);
        let read =
            |raw: &[u8]| Key::from_raw(algorithm, kind, raw, &config).map(|key| key.fingerprint());
        assert_eq!(read(&raw), Ok(key.fingerprint()));
        let lengths = [0, first.len() - 1, first.len() + 1, raw.len(), u32::MAX as usize];
        let others = [[&raw[..], &[0]].concat(), raw[..3].into()];
        for bad in lengths.map(|len| joined(len, first, second)).into_iter().chain(others) {
            assert!(matches!(read(&bad), Err(Error::HybridLayout { .. })), "{kind}");
        }
    }
    let mut raw = key.to_raw(KeyKind::Secret).unwrap();
    *raw.last_mut().unwrap() ^= 1;
    let refusal = Key::from_raw(algorithm, KeyKind::Secret, &raw, &config).unwrap_err();
    assert_eq!(refusal, qtesla::Error::SecretKeyInconsistent.into());
}

#[test]
fn a_round_2_secret_key_under_the_final_identifier_shows_its_revision() {
    let old = fresh("P256-qteslapi_R2".parse().unwrap());
    let mut der = old.encode_secret(Format::Der, None).unwrap();
    let last_arc = der.windows(4).position(|arcs| arcs == [89, 2, 2, 2]).unwrap() + 3;
    der[last_arc] = 11;
    let read = Reader::new(&Config::new()).open(&der).unwrap().key().unwrap();
    assert_eq!((read.algorithm(), read.fingerprint()), (old.algorithm(), old.fingerprint()));
}

#[test]
fn no_policy_trusts_a_half_beside_its_hybrid() {
    let hybrid = fresh(Algorithm::P256_QTESLA_P_I);
    let two = |other: &Key| {
        let signer = |name: &str, key: &Key| Signer { name: name.into(), keys: vec![key.clone()] };
        Policy::new(vec![signer("one", &hybrid), signer("two", other)], 2)
    };
    let stranger = fresh(hybrid.algorithm());
    let [ours, theirs] = [&hybrid, &stranger].map(|key| key.to_raw(KeyKind::Public).unwrap());
    let mixed = joined(65, halves(&theirs).0, halves(&ours).1);
    let mixed = Key::from_raw(hybrid.algorithm(), KeyKind::Public, &mixed, &Config::new()).unwrap();
    for half in cut_out(&hybrid).into_iter().chain([mixed]) {
        let both = [half.clone(), hybrid.clone()];
        for refusal in [two(&half), Policy::all_of(both.clone()), Policy::any_of(both)] {
            assert!(matches!(refusal, Err(Error::SharedHalf { .. })));
        }
    }
    two(&stranger).unwrap();
}

/// The OpenSSL provider promises this much.
#[test]
fn a_hybrid_works_on_a_stack_of_256_kib() {
    let work = || {
        let file = fresh(Algorithm::P384_QTESLA_P_III).encode_secret(Format::Pem, None).unwrap();
        let key = Reader::new(&Config::new()).open(&file).unwrap().key().unwrap();
        key.verify_message(b"", &key.sign_message(b"").unwrap())
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap(),
        Ok(())
    );
}
