//! Seeded releases, each verified by the program and judged by a model.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::sandbox::Sandbox;

const CASES: u64 = 250;
const KEYS: [&str; 4] = ["k", "ML-DSA-44", "ECDSA-P-256", "Ed25519"];
const FILES: [&str; 6] = ["a", "b.sig", "v1/app", "v2/app", "v2/doc/a", "v1/doc/a"];
const LINKS: [&str; 3] = ["ln -s v2 d/latest", "ln -s v1/app d/run", "ln -s ../../v1 d/v2/doc/up"];
const TAMPERINGS: [&str; 10] = [
    "echo changed > d/v2/app",
    "rm -f d/a",
    "rm -rf d/v1/doc",
    "mkdir -p d/v2; echo > d/v2/added",
    "echo echo > d/SUMS.0123456789abcdef.sig",
    "rm -rf d/v2; ln -s v1 d/v2",
    "mv d/a d/renamed",
    "rm -f d/a; mkdir d/a",
    "rm -rf d/a d/b.sig d/v1 d/v2 d/latest d/run",
    "echo '# later' >> d/SUMS",
];

/// Each name under a folder, links followed, with its contents if it is a file.
type Tree = BTreeMap<String, Option<Vec<u8>>>;
/// Each name's result, and the exit status.
type Verdict = (BTreeMap<String, String>, i32);

struct Case {
    /// Each signer's keys, by their places in [`KEYS`].
    signers: Vec<Vec<usize>>,
    threshold: usize,
    /// The keys whose signatures of the list are there, and those among them that are intact.
    present: BTreeSet<usize>,
    valid: BTreeSet<usize>,
    listed: Tree,
    now: Tree,
    files: Vec<String>,
    folders: Vec<String>,
    strict: bool,
    ignore_missing: bool,
}

fn model(case: &Case) -> Verdict {
    let only_list = |result: &str, status| ([("SUMS".into(), result.into())].into(), status);
    let counted =
        case.signers.iter().filter(|keys| keys.iter().all(|key| case.valid.contains(key)));
    if case.present.is_empty() && !case.now.contains_key("SUMS.0123456789abcdef.sig") {
        return only_list("error", 2);
    } else if counted.count() < case.threshold {
        return only_list("failed", 1);
    }

    let asks_all = case.files.is_empty() && case.folders.is_empty();
    let in_folder = |name: &String| case.folders.iter().any(|folder| name.starts_with(folder));
    let promised = case.listed.keys().filter(|name| asks_all || in_folder(name));
    let unlisted = case.now.keys().filter(|name| !case.listed.contains_key(*name));
    let found = unlisted.filter(|name| !name.ends_with('/') && (case.strict || in_folder(name)));
    let mut results = BTreeMap::new();
    for name in promised.chain(found).chain(&case.files) {
        let is_there = case.now.contains_key(name) || case.now.contains_key(&format!("{name}/"));
        let is_listed = case.listed.contains_key(name);
        let is_ignored =
            case.ignore_missing && is_listed && !is_there && !case.files.contains(name);
        if !is_ignored {
            let matches = is_listed && case.listed.get(name) == case.now.get(name);
            results.insert(name.clone(), if matches { "ok" } else { "failed" }.to_owned());
        }
    }
    if results.is_empty() && !case.listed.keys().any(|name| asks_all || in_folder(name)) {
        return ([].into(), 2);
    }
    results.insert("SUMS".into(), if results.is_empty() { "failed" } else { "ok" }.into());
    let status = i32::from(results.values().any(|result| result == "failed"));
    (results, status)
}

/// Folders end in a slash. The list and its true signatures are left out.
fn tree(folder: &Path, prefix: &str) -> Tree {
    let mut names = Tree::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if path.is_dir() {
            names.insert(format!("{name}/"), None);
            names.extend(tree(&path, &format!("{name}/")));
        } else if !name.starts_with("SUMS") || name.contains("0123456789abcdef") {
            names.insert(name, fs::read(path).ok());
        }
    }
    names
}

fn generate(sandbox: &Sandbox, rng: &mut StdRng) -> Case {
    for name in FILES {
        sandbox.write(format!("d/{name}"), name);
    }
    let some = |lines: &[&str], chance, rng: &mut StdRng| {
        String::from_iter(
            lines.iter().filter(|_| rng.random_bool(chance)).map(|line| format!("{line};")),
        )
    };
    sandbox.shell(&format!("{} ln -s d alias; mkdir other", some(&LINKS, 0.5, rng))).succeeds();
    let mut listed = tree(&sandbox.path("d"), "");
    listed.retain(|name, _| !name.ends_with('/'));

    let mut order = [0, 1, 2, 3];
    order.shuffle(rng);
    let signers = Vec::from_iter(
        order[..rng.random_range(1..=4)].chunks(rng.random_range(1..=2)).map(Vec::from),
    );
    order.shuffle(rng);
    let (mut present, mut valid) = (BTreeSet::new(), BTreeSet::new());
    let (mut spoil, is_unsigned) = (String::new(), rng.random_bool(0.03));
    for (turn, key) in order.into_iter().enumerate() {
        let add = if turn > 0 { "--add" } else { "" };
        let words = format!(
            "sign {add} --key {}.key --manifest d/SUMS {}",
            KEYS[key],
            spelt("", sandbox, rng)
        );
        let printed = sandbox.run(&words).succeeds().stdout();
        let signature = printed.trim_end().rsplit(' ').next().unwrap().to_owned();
        let fate = if is_unsigned { 0 } else { rng.random_range(0..12) };
        match fate {
            0 | 1 => spoil += &format!("rm {signature};"),
            2 => spoil += &format!("printf '\\0\\0\\0\\0' 1<> {signature};"),
            _ => valid.extend([key]),
        }
        present.extend((fate > 1).then_some(key));
    }
    let tampering = some(&TAMPERINGS, 0.09, rng);
    if tampering.contains(">> d/SUMS") {
        valid.clear();
    }
    sandbox.shell(&format!("{tampering}{spoil} true")).succeeds();

    let now = tree(&sandbox.path("d"), "");
    let is_folder = |name: &String| name.ends_with('/') || now.contains_key(&format!("{name}/"));
    let files = listed.keys().chain(now.keys()).filter(|name| !is_folder(name)).cloned();
    let folders = now.keys().filter(|name| name.ends_with('/')).cloned();
    let [file_count, folder_count] =
        [[0, 0, 1, 3], [0, 0, 0, 1]].map(|counts| *counts.choose(rng).unwrap());
    Case {
        threshold: rng.random_range(1..=signers.len()),
        files: files.sample(rng, file_count),
        folders: folders.sample(rng, folder_count),
        strict: rng.random(),
        ignore_missing: rng.random_bool(0.3),
        signers,
        present,
        valid,
        listed,
        now,
    }
}

fn spellings(sandbox: &Sandbox) -> [String; 6] {
    let absolute = format!("{}/", sandbox.path("d").display());
    [&*absolute, "other/../d/", "alias/../d/", "./d/", "alias/", "d/"].map(String::from)
}

fn spelt(name: &str, sandbox: &Sandbox, rng: &mut StdRng) -> String {
    format!("{}{name}", spellings(sandbox).choose(rng).unwrap())
}

/// What a faulty program would do in effect.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Planted {
    Nothing,
    ResolvesLinks,
    ForgetsStrict,
    AcceptsOneSigner,
    AcceptsHalfAPair,
}

fn program(case: &Case, sandbox: &Sandbox, rng: &mut StdRng, planted: Planted) -> Verdict {
    let threshold = if planted == Planted::AcceptsOneSigner { 1 } else { case.threshold };
    let signer = |keys: &Vec<usize>| {
        let keys = keys.iter().take(if planted == Planted::AcceptsHalfAPair { 1 } else { 2 });
        format!(
            "[[signer]]\nkeys = {:?}\n",
            Vec::from_iter(keys.map(|&key| format!("{}.pub", KEYS[key])))
        )
    };
    sandbox.write(
        "policy",
        format!("threshold = {threshold}\n{}", String::from_iter(case.signers.iter().map(signer))),
    );

    let mut words =
        format!("verify --json -r --policy policy --manifest {}", spelt("SUMS", sandbox, rng));
    for name in case.files.iter().chain(&case.folders) {
        let path = spelt(name, sandbox, rng);
        let resolved = fs::canonicalize(sandbox.path(&path))
            .ok()
            .filter(|_| planted == Planted::ResolvesLinks);
        words += &format!(" {}", resolved.map_or(path, |real| real.display().to_string()));
    }
    words += if case.strict && planted != Planted::ForgetsStrict { " --strict" } else { "" };
    words += if case.ignore_missing { " --ignore-missing" } else { "" };
    let outcome = sandbox.run(&words);

    let mut results = BTreeMap::new();
    for record in outcome.records().iter().filter(|record| record["totals"].is_null()) {
        let [path, result] = ["file", "result"].map(|field| record[field].as_str().unwrap());
        let name = spellings(sandbox).iter().find_map(|start| path.strip_prefix(start)).unwrap();
        assert!(results.insert(name.into(), result.into()).is_none(), "{name} has two outcomes");
    }
    (results, outcome.0.status.code().unwrap())
}

#[test]
fn every_outcome_and_status_is_the_model_s_and_planted_faults_are_not() {
    use Planted::*;
    let mut uncaught = vec![ResolvesLinks, ForgetsStrict, AcceptsOneSigner, AcceptsHalfAPair];
    let mut statuses = [0; 3];
    for seed in 0..CASES {
        let (sandbox, mut rng) = (Sandbox::with_standard_keys(), StdRng::seed_from_u64(seed));
        let case = generate(&sandbox, &mut rng);
        let expected = model(&case);
        assert_eq!(program(&case, &sandbox, &mut rng, Nothing), expected, "seed {seed}");
        uncaught.retain(|&fault| program(&case, &sandbox, &mut rng, fault) == expected);
        statuses[expected.1 as usize] += 1;
    }
    assert_eq!(uncaught, []);
    assert!(statuses.iter().all(|&count| count > 1), "{statuses:?}");
}
