//! Workers have stacks and memory of their own, so a second process does the work on two
//! threads, and this one searches all that it can write to.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines, Write};
use std::os::unix::fs::FileExt;
use std::process::{ChildStdout, Command, Stdio};

use qtesla::{Config, ParameterSet, SigningKey, Workspace};
use qtesla_audit::{Operation, Subject, heap};

use crate::secrets::{families, secrets};

const CHILD: &str = "QTESLA_AUDIT_CHILD";
const PAUSED: &str = "paused";

#[test]
fn no_secret_is_left_anywhere_after_threaded_work() {
    if let Ok(name) = std::env::var(CHILD) {
        return work_and_pause(name.parse().unwrap());
    }
    // A process each: the families share a seed, so one's public `seed_a` is another's secret.
    for set in families() {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["whole_process", "--nocapture"])
            .env(CHILD, set.name())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut input = child.stdin.take().unwrap();

        let config = Config::new().allow_insecure(true);
        let secrets = secrets(&SigningKey::from_seed(set, &Subject::SEED, &config).unwrap());
        let mut search_at_next_pause = || {
            await_pause(&mut output);
            let found = search(child.id(), secrets);
            writeln!(input).unwrap();
            found
        };
        assert!(search_at_next_pause().is_some(), "{set}: the search missed a live key");
        assert_eq!(search_at_next_pause(), None, "{set}");
        assert!(child.wait().unwrap().success());
    }
}

/// Pauses while the key lives, and after. The workers stay.
fn work_and_pause(set: ParameterSet) {
    let config = Config::new().threads(2).unwrap().verify_after_signing(true);
    assert_eq!(config.thread_count(), 2, "this test needs two cores");
    let workspace = &mut Workspace::new();
    let pause = || {
        println!("\n{PAUSED}");
        std::io::stdin().read_line(&mut String::new()).unwrap();
    };
    let subject = Subject::new(set, config.clone()).unwrap();
    for operation in Operation::ALL {
        subject.run(operation, workspace).unwrap();
    }
    pause();
    drop(subject);
    pause();
}

fn await_pause(output: &mut Lines<BufReader<ChildStdout>>) {
    assert!(output.any(|line| line.unwrap() == PAUSED), "the second process ended early");
}

/// The first mapping that holds one of `patterns`, and the pattern's index.
fn search(process: u32, patterns: &[Vec<u8>]) -> Option<(String, usize)> {
    let memory = File::open(format!("/proc/{process}/mem")).unwrap();
    let maps = fs::read_to_string(format!("/proc/{process}/maps")).unwrap();
    maps.lines().filter(|mapping| mapping.contains(" rw")).find_map(|mapping| {
        let mut addresses = mapping.split(['-', ' ']).map(|hex| u64::from_str_radix(hex, 16));
        let start = addresses.next().unwrap().unwrap();
        let end = addresses.next().unwrap().unwrap();
        let mut contents = vec![0; (end - start) as usize];
        memory.read_exact_at(&mut contents, start).unwrap();
        Some((mapping.into(), heap::find(&contents, patterns)?))
    })
}
