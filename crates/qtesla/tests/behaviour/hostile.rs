//! Changed signatures and keys: nothing panics, and nothing changed is accepted.

use qtesla::{Error, ParameterSet, SigningKey, Status, VerifyingKey, Workspace};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::{key_of, opted_in, rng, sign, with_bit_changed};

const MUTATIONS: usize = 100_000;
const MESSAGE: &[u8] = b"message";

#[test]
fn every_bit_of_a_signature_matters() {
    let (key, workspace) = (key_of(ParameterSet::P_I), &mut Workspace::new());
    let (public, signature) = (key.verifying_key(), sign(&key, MESSAGE));
    let digest = public.digest(MESSAGE);
    assert_eq!(public.verify_digest(&digest, &signature, workspace), Ok(()));
    for bit in 0..8 * signature.len() {
        let result = public.verify_digest(&digest, &with_bit_changed(&signature, bit), workspace);
        assert_eq!(result, Err(Error::InvalidSignature), "bit {bit}");
    }
}

fn mutated(rng: &mut StdRng, original: &[u8]) -> Vec<u8> {
    let (mut bytes, len) = (original.to_vec(), original.len());
    while bytes == original {
        // The seeds and hashes at the end are short, so give them their own share.
        let earliest = if rng.random_ratio(1, 4) { len - 104 } else { 0 };
        let start = rng.random_range(earliest..len);
        let run = start..len.min(start + (1 << rng.random_range(0..13)));
        match rng.random_range(0..12) {
            0 => bytes.truncate(start),
            1 => bytes.insert(start + 1, rng.random()),
            2 => bytes[run].fill([0, 0x7f, 0x80, 0xff][rng.random_range(0..4)]),
            3 => rng.fill(&mut bytes[run]),
            4 => bytes[run].rotate_left(1),
            5 => bytes[start] = bytes[start].wrapping_add(1),
            _ => bytes[start] ^= 1 << rng.random_range(0..8),
        }
    }
    bytes
}

#[test]
fn mutated_keys_and_signatures_are_refused_without_a_panic() {
    let (mut rng, config, sets) = (rng(), opted_in(), ParameterSet::all());
    for &set in sets {
        let key = key_of(set);
        let (public, signature) = (key.verifying_key(), sign(&key, MESSAGE));
        // A `-s` set is forgeable by design.
        let check_refused = |result: qtesla::Result<()>| {
            assert!(result.is_err() || set.status() == Status::Broken, "{set}");
        };

        for round in 0..MUTATIONS.div_ceil(sets.len()) {
            match round % 4 {
                0 => {
                    let changed = mutated(&mut rng, key.as_bytes());
                    if let Ok(changed) = SigningKey::from_bytes(set, &changed, &config) {
                        // Whatever loads is a sound key, if not the original one.
                        let own = sign(&changed, MESSAGE);
                        assert_eq!(changed.verifying_key().verify_message(MESSAGE, &own), Ok(()));
                    }
                }
                1 => {
                    let changed = mutated(&mut rng, public.as_bytes());
                    let result =
                        VerifyingKey::verify_once(set, &changed, MESSAGE, &signature, &config);
                    // Without g, nothing binds a signature to the low bits of t.
                    if is_final_revision(&set) {
                        check_refused(result);
                    }
                }
                _ => check_refused(public.verify_message(MESSAGE, &mutated(&mut rng, &signature))),
            }
        }
    }
}

fn is_final_revision(set: &ParameterSet) -> bool {
    set.name().starts_with("qTESLA-p-") && set.status() != Status::Superseded
}

/// The weakness that makes the `-r2` sets superseded.
#[test]
fn only_the_final_revision_binds_a_signature_to_its_key() {
    for name in ["qTESLA-p-I", "qTESLA-p-I-r2"] {
        let (set, key) = (crate::named(name), key_of(crate::named(name)));
        let neighbour = with_bit_changed(key.verifying_key().as_bytes(), 0);
        let result =
            VerifyingKey::verify_once(set, &neighbour, MESSAGE, &sign(&key, MESSAGE), &opted_in());
        assert_eq!(result.is_err(), is_final_revision(&set));
    }
}

/// No sampler gives it, and its negation does not fit the byte tables that real keys use.
#[test]
fn a_made_up_key_with_the_least_coefficient_signs() {
    let set = crate::custom("qTESLA-p-I-r2", |b| (b.l_s, b.s) = (700, 700)).unwrap();
    let mut bytes = key_of(set).as_bytes().to_vec();
    bytes[..1024].fill(0);
    bytes[5] = i8::MIN as u8;
    let key = SigningKey::from_bytes(set, &bytes, &opted_in()).unwrap();
    assert_eq!(key.verifying_key().verify_message(b"least", &sign(&key, b"least")), Ok(()));
}
