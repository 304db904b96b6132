//! The library as its callers see it.

mod custom_sets;
mod faults;
mod hostile;
mod interface;
mod policy;
mod round_trips;
#[cfg(feature = "paramfile")]
mod whole_sets;

use qtesla::{Bounds, Config, ParameterSet, Signature, SigningKey, Workspace};
use rand::SeedableRng;
use rand::rngs::StdRng;

fn rng() -> StdRng {
    StdRng::seed_from_u64(0x7e51a)
}

fn opted_in() -> Config {
    Config::new().allow_insecure(true)
}

fn named(name: &str) -> ParameterSet {
    name.parse().unwrap()
}

fn custom(base: &str, change: impl FnOnce(&mut Bounds)) -> qtesla::Result<ParameterSet> {
    let mut bounds = named(base).bounds();
    change(&mut bounds);
    named(base).with_bounds(bounds)
}

fn key_of(set: ParameterSet) -> SigningKey {
    SigningKey::from_seed(set, &[1; 32], &opted_in()).unwrap()
}

/// Signs with a random source that gives the same bytes each time.
fn sign(key: &SigningKey, message: &[u8]) -> Signature {
    let digest = key.verifying_key().digest(message);
    key.sign_digest(&digest, &mut rng(), &mut Workspace::new()).unwrap()
}

fn with_bit_changed(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    changed[bit / 8] ^= 1 << (bit % 8);
    changed
}
