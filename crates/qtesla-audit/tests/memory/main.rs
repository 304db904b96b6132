//! Secrets are wiped, prepared keys allocate nothing, and the stack stays small.

use std::hint::black_box;

use qtesla::keyfile::{Format, Reader};
use qtesla::{Backend, Config, ParameterSet, SigningKey, Workspace};
use qtesla_audit::{Operation, Subject, heap, stack};

use secrets::{families, secrets};

mod secrets;
#[cfg(target_os = "linux")]
mod whole_process;

#[global_allocator]
static ALLOCATOR: heap::Watched = heap::Watched;

fn subjects(sets: &[ParameterSet], config: Config) -> impl Iterator<Item = Subject> {
    let pairs =
        Backend::available().flat_map(|backend| sets.iter().map(move |set| (backend, *set)));
    pairs.map(move |(backend, set)| Subject::new(set, config.clone().backend(backend)).unwrap())
}

#[test]
fn no_secret_is_in_freed_memory() {
    for subject in subjects(&families(), Config::new().verify_after_signing(true)) {
        let secrets = secrets(&subject.key);
        let set = subject.key.parameter_set();
        for operation in Operation::ALL {
            let run = || subject.run(operation, &mut Workspace::new()).unwrap();
            assert_eq!(heap::watch(secrets, run).freed_pattern, None, "{set}, {operation:?}");
        }
        for format in [Format::Pem, Format::Der, Format::Raw] {
            let store_and_load = || {
                let file = subject.key.encode(format).unwrap();
                Reader::new(&Config::new()).parameter_set(set).read_secret(&file).unwrap();
            };
            assert_eq!(heap::watch(secrets, store_and_load).freed_pattern, None, "{set}, {format}");
        }

        let careless_copy = || drop(black_box(subject.key.as_bytes().to_vec()));
        assert!(heap::watch(secrets, careless_copy).freed_pattern.is_some());
        let dropping = heap::watch(secrets, || drop(subject));
        assert!(dropping.freed_pattern.is_none() && dropping.held < -8000, "{dropping:?}");
    }
}

#[test]
fn no_secret_is_left_on_the_stack() {
    for subject in subjects(&families(), Config::new().verify_after_signing(true)) {
        let secrets = secrets(&subject.key);
        let set = subject.key.parameter_set();
        for operation in Operation::ALL {
            let residue = stack::residue(|| subject.run(operation, &mut Workspace::new()).unwrap());
            assert_eq!(heap::find(&residue, secrets), None, "{set}, {operation:?}");
        }
        let careless_copy = || {
            let copy: [u8; 256] = *subject.key.as_bytes().first_chunk().unwrap();
            black_box(&copy);
        };
        assert!(heap::find(&stack::residue(careless_copy), secrets).is_some());
    }
}

#[test]
fn the_wipe_reaches_deeper_than_the_work() {
    for subject in subjects(ParameterSet::all(), Config::new().verify_after_signing(true)) {
        let key = &subject.key;
        let (set, config) = (key.parameter_set(), key.verifying_key().config());
        let loading = stack::residue(|| drop(SigningKey::from_bytes(set, key.as_bytes(), config)));
        let others = [Operation::Keygen, Operation::SignPrepared, Operation::SignBatch]
            .map(|one| stack::residue(|| subject.run(one, &mut Workspace::new()).unwrap()));
        for (index, residue) in others.iter().chain([&loading]).enumerate() {
            // Each wipe's own calls leave a few words just below it. The rest is its margin.
            let written = residue[..6144].iter().filter(|&&byte| byte != 0).count();
            assert!(written < 200, "{key:?} with {config:?}, call {index}: {written}");
        }
    }
}

#[test]
fn with_a_reused_workspace_prepared_keys_allocate_nothing() {
    for subject in subjects(ParameterSet::all(), Config::new().verify_after_signing(true)) {
        let workspace = &mut Workspace::new();
        let mut sign_and_verify = || {
            subject.run(Operation::SignPrepared, workspace).unwrap();
            subject.run(Operation::VerifyPrepared, workspace).unwrap();
        };
        assert!(heap::watch(&[], &mut sign_and_verify).allocations > 0);
        assert_eq!(heap::watch(&[], sign_and_verify).allocations, 0, "{:?}", subject.key);
    }
}

#[test]
fn every_operation_runs_on_a_96_kib_stack() {
    for threads in [1, 2] {
        let config = Config::new().threads(threads).unwrap().verify_after_signing(true);
        let run_all = move || {
            subjects(ParameterSet::all(), config).try_for_each(|subject| {
                Operation::ALL.iter().try_for_each(|&one| subject.run(one, &mut Workspace::new()))
            })
        };
        let thread = std::thread::Builder::new().stack_size(96 * 1024).spawn(run_all);
        assert_eq!(thread.unwrap().join().unwrap(), Ok(()));
    }
}
