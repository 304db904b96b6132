//! Seeded runs in which each write fails in turn, and each change of a name is killed.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::ExitStatusExt;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::sandbox::{BINARY, Outcome, Sandbox, need};

const CASES: u64 = 28;
/// What is in `d/` before the run, beside the file `a`.
const PASTS: [&str; 6] = [
    "$0 sign -k k.key --manifest d/SUMS d/a; $0 sign -k k.key d/a",
    "$0 sign -k Ed25519.key --manifest d/SUMS d/a; $0 sign -k Ed25519.key d/a",
    "$0 sign -k k.key -k Ed25519.key --manifest d/SUMS d/a; $0 sign -k k.key -k Ed25519.key d/a",
    "$0 sign -k k.key --manifest d/SUMS d/a; $0 sign -k k.key d/a; echo later >> d/a",
    "echo notes > d/SUMS; echo more > d/SUMS.sig; echo other > d/a.sig",
    "$0 sign -k k.key d/a; echo junk > d/a.$($0 inspect Ed25519.pub | sed -n 's/^fingerprint: //p' | cut -c-16).sig",
];
/// Each command, and the keys that must then verify its list.
const RUNS: [(&str, &str); 7] = [
    ("sign -k k.key --manifest d/SUMS d/a d/b", "--pub k.pub"),
    ("sign -k k.key -k Ed25519.key --manifest d/SUMS d/a d/b", "--pub k.pub --pub Ed25519.pub"),
    ("sign -k Ed25519.key --manifest d/SUMS d/a d/b", "--pub Ed25519.pub"),
    ("sign -k k.key d/a", ""),
    ("sign -k k.key -k Ed25519.key d/a", ""),
    ("migrate --pub k.pub -k Ed25519.key d/a", ""),
    ("verify --pub k.pub --attached --out d/a whole", ""),
];
const FAULTS: [(&str, &str); 11] = [
    ("write", "error=ENOSPC"),
    ("?link,linkat", "error=ENOSPC"),
    ("?rename", "error=ENOSPC"),
    ("?renameat", "error=ENOSPC"),
    ("renameat2", "error=ENOSPC"),
    ("write", "signal=KILL"),
    ("?link,linkat", "signal=KILL"),
    ("?rename", "signal=KILL"),
    ("?renameat", "signal=KILL"),
    ("renameat2", "signal=KILL"),
    ("?unlink,unlinkat", "signal=KILL"),
];
/// The answers of a FUSE mount such as exFAT's: no nameless files, no hard links, and no rename
/// that refuses to replace.
const WITHOUT_LINKS: &str = "-e inject=?open:error=EOPNOTSUPP -e inject=renameat2:error=EINVAL -e inject=?link,linkat:error=EPERM";

type Folder = BTreeMap<String, Vec<u8>>;

fn folder(sandbox: &Sandbox) -> Folder {
    let entries = fs::read_dir(sandbox.path("d")).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().display().to_string(), fs::read(entry.path()).unwrap()))
        .collect()
}

fn restore(sandbox: &Sandbox, files: &Folder) {
    fs::remove_dir_all(sandbox.path("d")).unwrap();
    files.iter().for_each(|(name, contents)| sandbox.write(format!("d/{name}"), contents));
}

/// What is wrong with the folder after a run, if anything.
fn loss(
    sandbox: &Sandbox,
    before: &Folder,
    (words, keys): (&str, &str),
    is_killed: bool,
) -> Option<String> {
    let now = folder(sandbox);
    let verifies = |words: String| sandbox.run(&format!("verify {words}")).0.status.success();
    let has_new_pair = !keys.is_empty() && verifies(format!("{keys} --manifest d/SUMS d/b"));
    let has_old_pair = || {
        let names = before.keys().chain(now.keys()).filter(|name| name.starts_with("SUMS"));
        names.into_iter().all(|name| before.get(name) == now.get(name))
    };
    if !is_killed && !has_new_pair && !has_old_pair() {
        return Some("the list and its signatures are neither the old nor the new".into());
    }

    // Only what a signing key had signed may go, and only for its successor.
    let is_superseded = |name: &str, signers: &[&str]| {
        let (subject, signatures) = match name.starts_with("SUMS") {
            true if !has_new_pair => return false,
            true => ("SUMS", if name == "SUMS" { "SUMS." } else { name }),
            false => ("a", name),
        };
        sandbox.write("subject", if subject == "a" { &now["a"] } else { &before["SUMS"] });
        before.iter().filter(|(other, _)| other.starts_with(signatures)).any(|(_, signature)| {
            sandbox.write("old", signature);
            let signs =
                |key: &&str, file: &str| verifies(format!("--pub {key}.pub --sig {file} subject"));
            signers
                .iter()
                .any(|key| signs(key, "old") && (has_new_pair || signs(key, &format!("d/{name}"))))
        })
    };
    let signers = Vec::from_iter(
        ["k", "Ed25519"].into_iter().filter(|key| words.contains(&format!("-k {key}."))),
    );
    let gone = before.iter().filter(|(_, contents)| !now.values().any(|kept| kept == *contents));
    gone.map(|(name, _)| name)
        .find(|name| !is_superseded(name, &signers))
        .map(|name| format!("{name} is gone"))
}

/// Runs `program` with each fault at each call in turn. Returns the first loss, or the number of faults.
fn first_loss(
    sandbox: &Sandbox,
    run: (&str, &str),
    mount: &str,
    program: &[&str],
) -> Result<usize, String> {
    let before = folder(sandbox);
    let mut count = 0;
    for (calls, fault) in
        FAULTS.into_iter().filter(|(calls, _)| !mount.contains(&format!("={calls}:")))
    {
        for nth in 1.. {
            restore(sandbox, &before);
            let words = format!("-o trace {mount} -e inject={calls}:{fault}:when={nth}");
            let outcome = Outcome::of(sandbox.program("strace", &words).args(program));
            let is_killed = outcome.0.status.signal().is_some();
            if let Some(loss) = loss(sandbox, &before, run, is_killed) {
                return Err(format!("{loss}, after {words}"));
            }
            if !is_killed && !String::from_utf8_lossy(&sandbox.read("trace")).contains("ENOSPC") {
                break;
            }
            count += 1;
        }
    }
    Ok(count)
}

fn with_past(past: &str) -> Sandbox {
    need("strace");
    let sandbox = Sandbox::with_standard_keys();
    sandbox.write("d/a", "a");
    sandbox.write("d/b", "b");
    sandbox.shell(&format!("set -e; cat m.sig m > whole; {past}")).succeeds();
    sandbox
}

fn command(words: &str) -> Vec<&str> {
    [BINARY, "--quiet", "--threads=1"].into_iter().chain(words.split(' ')).collect()
}

#[test]
fn no_failed_write_or_kill_loses_anything() {
    let mut faults = 0;
    for seed in 0..CASES {
        let rng = &mut StdRng::seed_from_u64(seed);
        let (past, mount) = (PASTS.choose(rng).unwrap(), ["", WITHOUT_LINKS].choose(rng).unwrap());
        let run = RUNS[seed as usize % RUNS.len()];
        let survived = first_loss(&with_past(past), run, mount, &command(run.0));
        faults += survived.unwrap_or_else(|loss| panic!("seed {seed}, {}: {loss}", run.0));
    }
    assert!(faults > 5 * CASES as usize, "only {faults} calls were reached");
}

#[test]
fn planted_faults_are_caught() {
    let destroys = format!("{} --force", RUNS[3].0);
    let loss = first_loss(&with_past(PASTS[1]), RUNS[3], "", &command(&destroys));
    assert!(loss.unwrap_err().starts_with("a.sig is gone"));

    let in_two_steps = "(cd d; sha512sum a b > SUMS); exec \"$0\" sign -k k.key --force d/SUMS";
    let loss = first_loss(&with_past(PASTS[0]), RUNS[0], "", &["sh", "-c", in_two_steps, BINARY]);
    assert!(loss.unwrap_err().contains("neither the old nor the new"));
}

#[test]
fn everything_can_be_written_without_hard_links() {
    let sandbox = with_past(PASTS[0]);
    let others =
        ["keygen --out d/new", "convert k.key --out d/copy", "sign -k k.key --no-clobber d/b"];
    for words in RUNS.map(|(words, _)| words).into_iter().chain(others) {
        let mut strace = sandbox.program("strace", &format!("-o trace {WITHOUT_LINKS}"));
        Outcome::of(strace.args(command(words))).succeeds();
    }
    sandbox.run("verify --pub k.pub d/b").succeeds();
    assert!(folder(&sandbox).keys().all(|name| !name.starts_with('.')));
}
