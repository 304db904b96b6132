//! Makes, stores, loads and uses keys whose secrets valgrind takes to be undefined, so that it
//! reports each branch and address that depends on one. `checks/constant-time.sh` runs it.

use std::convert::Infallible;
use std::hint::black_box;

use crabgrind::memcheck::{MemState, mark_memory};
use qtesla::keyfile::{Format, Reader};
use qtesla::rand_core::{TryCryptoRng, TryRng};
use qtesla::{Backend, Config, ParameterSet, Result, SigningKey, Workspace};
use qtesla_audit::Subject;
use rand::Rng;
use rand::rngs::StdRng;

fn mark_secret(bytes: &mut [u8]) {
    mark_memory(bytes.as_mut_ptr().cast(), bytes.len(), MemState::Undefined)
        .expect("this program means nothing outside valgrind");
}

struct SecretRng(StdRng);

impl TryRng for SecretRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("the library asks for bytes")
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("the library asks for bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill_bytes(bytes);
        mark_secret(bytes);
        Ok(())
    }
}

impl TryCryptoRng for SecretRng {}

fn exercise(set: ParameterSet, config: &Config, rng: &mut SecretRng) -> Result<()> {
    let key = SigningKey::generate(set, rng, config)?;
    let formats = [Format::Raw, Format::Der];
    for format in formats.into_iter().filter(|&format| format == Format::Raw || set.oid().is_some())
    {
        Reader::new(config).parameter_set(set).read_secret(&key.encode(format)?)?;
    }

    // In a stored key every byte is secret, those that the public key shares too.
    let mut stored = key.as_bytes().to_vec();
    mark_secret(&mut stored);
    let public = key.verifying_key();
    let signature = SigningKey::sign_once(set, &stored, b"", rng, config)?;
    public.verify_message(b"", &signature)?;
    key.sign_batch(&vec![public.digest(b""); 5], rng)
        .into_iter()
        .try_for_each(|one| one.map(drop))?;

    stored[0] ^= 0x40;
    drop(SigningKey::from_bytes(set, &stored, config));
    Ok(())
}

/// Loads a PEM file, in UTF-8 and UTF-16, whose digits are secret from the end of the DER header on.
fn load_pem(set: ParameterSet, config: &Config) -> Result<()> {
    const HEADER_DIGITS: usize = 76;
    let mut text = SigningKey::from_seed(set, &[1; 32], config)?.encode(Format::Pem)?.to_vec();
    let lines = text.split_mut(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"-"));
    for digit in Vec::from_iter(lines.flatten().skip(HEADER_DIGITS).filter(|byte| **byte != b'=')) {
        mark_secret(std::slice::from_mut(digit));
    }
    let wide =
        Vec::from_iter([0xff, 0xfe].into_iter().chain(text.iter().flat_map(|&byte| [byte, 0])));
    [text, wide].iter().try_for_each(|file| Reader::new(config).read_secret(file).map(drop))
}

/// One mask in a thousand has a candidate discarded. This seed and randomness give such a one.
fn refill_a_mask(config: &Config) -> Result<()> {
    let mut seed = [0; 32];
    let mut randomness = [0; 32];
    randomness[30..].copy_from_slice(&[0x36, 0xc1]);
    mark_secret(&mut seed);
    mark_secret(&mut randomness);
    let key = SigningKey::from_seed(ParameterSet::P_I, &seed, config)?;
    let digest = key.verifying_key().digest(b"edge");
    key.sign_digest_with_randomness(&digest, &randomness, &mut Workspace::new()).map(drop)
}

/// The faults that the checks must catch, on a byte that has been through key generation.
#[inline(never)]
fn planted(fault: &str, secret: u8) {
    match fault {
        "branch" if secret & 1 == 1 => println!("odd"),
        "address" => _ = black_box(black_box(&[0u8; 256])[usize::from(secret)]),
        "division" => _ = black_box(black_box(u32::MAX) / (u32::from(secret) + 1)),
        _ => {}
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let rng = &mut SecretRng(Subject::rng());
    let backend: Backend = arguments.next().expect("usage: taint BACKEND [FAULT]").parse()?;
    let config = Config::new().backend(backend).allow_insecure(true).verify_after_signing(true);
    if let Some(fault) = arguments.next() {
        planted(&fault, SigningKey::generate(ParameterSet::P_I, rng, &config)?.as_bytes()[0]);
        return Ok(());
    }

    let custom = ParameterSet::P_I.with_bounds(ParameterSet::P_I.bounds())?;
    for &set in ParameterSet::all().iter().chain([&custom]) {
        exercise(set, &config, rng)?;
    }
    ParameterSet::all().iter().try_for_each(|&set| load_pem(set, &config))?;
    refill_a_mask(&config)?;
    exercise(ParameterSet::P_III, &config.threads(2)?, rng)?;
    println!("{backend}: {} named sets, a custom set, and two threads", ParameterSet::all().len());
    Ok(())
}
