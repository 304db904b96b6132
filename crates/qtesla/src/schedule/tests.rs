//! Each schedule, forced on every family, against the plain order. `Config::threads` stops at the
//! number of cores, so these tests start their pools themselves.

use alloc::vec::Vec;
use core::time::Duration;
use std::sync::mpsc::channel;

use sha2::{Digest, Sha256};

use super::sign::{Job, Signer, sign_all};
use super::verify::{Check, verify_all};
use super::{Plan, Threads, keygen, load, once};
use crate::backend::MAX_LANES;
use crate::encode::{PublicKeyFields, Signature};
use crate::error::Result;
use crate::keys::{Config, SigningKey, Workspace};
use crate::params::ParameterSet;
use crate::ring::Ring;
use crate::sample::gauss;
use crate::scheme::sign::Message;
use crate::scheme::verify::Claim;
use crate::scheme::{self, KeyPair};
use crate::scratch::Scratch;
use crate::testing::{all_kernels, ring, rng};

const THREAD_COUNTS: [usize; 4] = [1, 2, 3, 8];

/// Calls `test` for each set and back end, with its key from the plain order.
fn for_each_key(test: impl Fn(Ring<'_>, &KeyPair, &[Plan<'_>])) {
    let pools = THREAD_COUNTS.map(|count| Threads::start(count).unwrap());
    let plans = Vec::from_iter(pools.iter().flat_map(|pool| {
        [1, 2, 3, MAX_LANES].map(|lanes| Plan { lanes, threads: pool.count(), pool })
    }));
    for set in ParameterSet::all() {
        for kernels in all_kernels() {
            let ring = ring(set, kernels);
            test(ring, &scheme::keygen::generate(ring, &ring.set.cdt(), &[1; 32]).unwrap(), &plans);
        }
    }
}

fn describe(ring: Ring<'_>, Plan { lanes, threads, .. }: Plan<'_>) -> alloc::string::String {
    alloc::format!("{} on {}, {lanes} lanes, {threads} threads", ring.set, ring.kernels.name())
}

fn sign_plainly((public, secret): &KeyPair, message: Message<'_>) -> (u16, Signature) {
    let mut signature = Signature::blank(&public.set);
    let counter =
        scheme::sign::sign(public, secret, message, &mut Scratch::default(), &mut signature);
    (counter.unwrap(), signature)
}

#[test]
fn every_plan_makes_and_loads_the_same_key() {
    for_each_key(|ring, (public, secret), plans| {
        for &plan in plans {
            let lanes = plan.lanes.min(MAX_LANES / gauss::chunks(ring.set));
            let ((_, made), _) =
                keygen::generate(ring, &ring.set.cdt(), &[1; 32], Plan { lanes, ..plan }).unwrap();
            assert!(made.bytes[..] == secret.bytes[..], "{}", describe(ring, plan));

            let from_secret = load::secret_key(ring, &secret.bytes).unwrap().0.0;
            for loaded in [load::public_key(ring, &public.bytes, plan).unwrap(), from_secret] {
                assert_eq!(loaded.g, public.g, "{}", describe(ring, plan));
                let same_rows = core::iter::zip(loaded.rows(), public.rows())
                    .filter(|(one, other)| one.a.0 == other.a.0 && one.t.0 == other.t.0);
                assert_eq!(same_rows.count(), ring.set.k, "{}", describe(ring, plan));
            }
        }
    });
}

#[test]
fn every_plan_accepts_the_same_attempt() {
    for_each_key(|ring, key @ (public, secret), plans| {
        let digest = &[7; 64][..ring.set.digest_bytes];
        let rands: [_; 9] = core::array::from_fn(|index| [index as u8; 32]);
        let messages = rands.each_ref().map(|rand| Message { digest, rand });
        let filter = load::secret_key(ring, &secret.bytes).unwrap().1;
        let expected = messages.map(|message| sign_plainly(key, message));

        for (&plan, len) in plans.iter().flat_map(|plan| [0, 1, 9].map(|len| (plan, len))) {
            let mut results = alloc::vec![Signature::blank(ring.set); len];
            let pairs = core::iter::zip(messages, &mut results);
            let mut jobs = Vec::from_iter(pairs.map(|(message, result)| Job::new(message, result)));
            sign_all(Signer { public, secret, filter }, &mut jobs, plan, &mut Scratch::default());
            let found = jobs.iter().map(|job| (job.accepted.unwrap(), job.signature.clone()));
            assert_eq!(Vec::from_iter(found), expected[..len], "{}", describe(ring, plan));
        }
    });
}

#[test]
fn every_plan_gives_the_same_verdicts() {
    for_each_key(|ring, key @ (public, _), plans| {
        let digest = &[7; 64][..ring.set.digest_bytes];
        let valid = Vec::from(sign_plainly(key, Message { digest, rand: &[0; 32] }).1);
        let with_flipped = |at: usize| {
            let mut changed = valid.clone();
            changed[at] ^= 1;
            changed
        };
        let mut out_of_bounds = valid.clone();
        let widest = (1u32 << (ring.set.z_bits() - 1)).to_le_bytes();
        out_of_bounds[..3].copy_from_slice(&widest[..3]);
        let short = valid[1..].to_vec();
        let forged = [with_flipped(0), with_flipped(valid.len() - 1), out_of_bounds, short];
        let signatures = Vec::from_iter(forged.iter().flat_map(|bad| [&valid, bad, &valid]));

        let scratch = &mut Scratch::default();
        for &signature in &signatures {
            let verdict = scheme::verify::verify(public, Claim { digest, signature }, scratch);
            assert_eq!(verdict, *signature == valid, "{}", ring.set);
        }
        for (&plan, &signature) in core::iter::zip(plans, signatures.iter().cycle()) {
            let verdict = load::and_verify(ring, &public.bytes, Claim { digest, signature }, plan);
            assert_eq!(verdict, Ok(*signature == valid), "{}", describe(ring, plan));
        }
        for signature in signatures.iter().copied().filter(|_| ring.roots.tower.is_none()) {
            let arena = &mut scratch.lend(ring.set.n(), once::bytes(ring, once::Product::Sparse));
            let key = &PublicKeyFields::of(ring.set, &public.bytes).unwrap();
            let verdict =
                once::verify(ring, key, (digest, signature), once::Product::Sparse, arena);
            assert_eq!(verdict, Ok(*signature == valid), "{}", ring.set);
        }
        for (&plan, len) in plans.iter().flat_map(|plan| [1, 12].map(|len| (plan, len))) {
            for group in signatures.chunks(len) {
                let mut checks = Vec::from_iter(group.iter().map(|one| Check::new(digest, one)));
                verify_all(public, &mut checks, plan, scratch);
                let expected = group.iter().map(|signature| **signature == valid);
                assert!(
                    checks.iter().map(Check::is_valid).eq(expected),
                    "{}",
                    describe(ring, plan)
                );
            }
        }
    });
}

fn config(threads: usize) -> Config {
    let mut config = Config::new().allow_insecure(true);
    config.threads = Threads::start(threads).unwrap();
    config
}

#[test]
fn the_nist_records_match_at_any_thread_count() {
    for line in include_str!("../../../../vectors/nist-digests.tsv").lines().skip(1) {
        let [name, first_ten, ..] = Vec::from_iter(line.split('\t'))[..] else { panic!() };
        let set: ParameterSet = name.parse().unwrap();
        for config in THREAD_COUNTS.map(config) {
            let mut hash = Sha256::new();
            let workspace = &mut Workspace::new();
            for record in qtesla_kat::records().take(10) {
                let key = SigningKey::from_seed(set, &record.key_seed, &config).unwrap();
                let public = key.verifying_key();
                let digest = public.digest(&record.message);
                let signature = key
                    .sign_digest_with_randomness(&digest, &record.randomness, workspace)
                    .unwrap();
                assert_eq!(public.verify_digest(&digest, &signature, workspace), Ok(()));
                hash.update(record.text(public.as_bytes(), key.as_bytes(), &signature));
            }
            assert_eq!(hex::encode(hash.finalize()), first_ten, "{set}, {config:?}");
        }
    }
}

#[test]
fn batches_and_one_off_calls_use_the_random_source_as_single_calls_do() {
    for name in ["qTESLA-p-III", "qTESLA-p-III-r2", "qTESLA-II-s"] {
        let set = name.parse().unwrap();
        for config in THREAD_COUNTS.map(config) {
            let key = SigningKey::from_seed(set, &[1; 32], &config).unwrap();
            let digests = Vec::from_iter((0..21).map(|byte| key.verifying_key().digest(&[byte])));
            let source = &mut rng();
            let sign = |digest| key.sign_digest(digest, source, &mut Workspace::new());
            let expected = Vec::from_iter(digests.iter().map(sign));

            assert_eq!(key.sign_batch(&digests, &mut rng()), expected);
            let once = SigningKey::sign_once(set, key.as_bytes(), &[0], &mut rng(), &config);
            assert_eq!(once, expected[0]);
        }
    }
}

fn use_every_threaded_path(config: &Config) -> Result<()> {
    let set = ParameterSet::P_III;
    let key = SigningKey::from_seed(set, &[1; 32], config)?;
    let public = crate::VerifyingKey::from_bytes(set, key.verifying_key().as_bytes(), config)?;
    let digest = public.digest(b"message");
    let signature = key.sign_digest(&digest, &mut rng(), &mut Workspace::new())?;
    public.verify_digest(&digest, &signature, &mut Workspace::new())?;
    let batch = key.sign_batch(&alloc::vec![digest.clone(); 20], &mut rng());
    let items = Vec::from_iter(batch.into_iter().map(|one| (digest.clone(), one.unwrap())));
    public.verify_batch(&items).into_iter().collect()
}

#[test]
fn a_caller_does_without_a_worker_that_is_busy() {
    let config = config(2);
    let (started, has_started) = channel();
    let (finish, may_finish) = channel();
    let mut was_released = false;
    let flag = &mut was_released;
    let long_job = move || {
        started.send(()).unwrap();
        // The limit only turns a deadlock into a failure.
        *flag = may_finish.recv_timeout(Duration::from_secs(120)).is_ok();
    };
    let other_caller = || {
        has_started.recv().unwrap();
        use_every_threaded_path(&config).unwrap();
        finish.send(())
    };
    let sent = config.threads.join(other_caller, long_job);
    assert!(sent.is_ok() && was_released);
}

#[test]
fn a_worker_keeps_nothing_in_its_scratch() {
    let config = config(2).verify_after_signing(true);
    use_every_threaded_path(&config).unwrap();
    let caller = std::thread::current().id();
    let (seen, reports) = channel();
    config.threads.share(2, &mut Scratch::default(), |scratch| {
        if std::thread::current().id() != caller {
            seen.send(scratch.is_blank()).unwrap();
        }
    });
    assert_eq!(reports.try_recv(), Ok(true));
}

#[test]
fn more_threads_than_cores_are_not_started() {
    let cores = std::thread::available_parallelism().unwrap().get();
    for count in [0, cores, 1000] {
        assert_eq!(Config::new().threads(count).unwrap().thread_count(), cores);
    }
    assert_eq!(Config::new().thread_count(), 1);
}
