use alloc::vec::Vec;

use crate::params::cdt::Cdt;
use crate::testing::{cdt, random_sets};
use crate::{Backend, Config, ParameterSet, SigningKey, VerifyingKey, Workspace};

/// The keys and a signature, which must verify with a loaded key and with key bytes.
fn outputs(set: ParameterSet, backend: Backend) -> [Vec<u8>; 3] {
    let config = Config::new().allow_insecure(true).backend(backend);
    let made = SigningKey::from_seed(set, &[7; 32], &config).unwrap();
    let key = SigningKey::from_bytes(set, made.as_bytes(), &config).unwrap();
    let public = VerifyingKey::from_bytes(set, made.verifying_key().as_bytes(), &config).unwrap();
    let (digest, workspace) = (public.digest(b"signed"), &mut Workspace::new());
    let signature = key.sign_digest_with_randomness(&digest, &[8; 32], workspace).unwrap();
    for (message, is_valid) in [(b"signed", true), (b"forged", false)] {
        assert_eq!(public.verify_message(message, &signature).is_ok(), is_valid);
        let once = VerifyingKey::verify_once(set, public.as_bytes(), message, &signature, &config);
        assert_eq!(once.is_ok(), is_valid);
    }
    [key.as_bytes().to_vec(), public.as_bytes().to_vec(), signature.to_vec()]
}

#[test]
fn random_sets_give_the_same_bytes_on_every_back_end() {
    for drawn in random_sets::all() {
        let set = ParameterSet::from_toml(drawn.to_toml().as_bytes()).unwrap();
        assert_eq!(set, drawn);
        let all = Vec::from_iter(Backend::available().map(|backend| outputs(set, backend)));
        assert!(all.iter().all(|each| *each == all[0]), "{}", set.to_toml());
        let sizes = [set.secret_key_bytes(), set.public_key_bytes(), set.signature_bytes()];
        assert_eq!(all[0].each_ref().map(Vec::len), sizes);
    }
}

#[test]
fn tables_made_at_run_time_give_the_named_sets_bytes() {
    for named in ParameterSet::all() {
        let mut bare = *named;
        (bare.compiled_roots, bare.compiled_cdt) = (None, None);
        assert!(outputs(bare, Backend::default()) == outputs(*named, Backend::default()));
        assert_eq!(Cdt::compute(named.gaussian).rows, cdt(named).rows);
    }
}
