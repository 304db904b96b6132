//! Several keys in one run.

use std::fs;

use crate::sandbox::{STANDARD_SCHEMES, Sandbox, stored};

const SIGN: &str = "sign --key k.key --key ML-DSA-65.key";
const VERIFY: &str = "verify --pub k.pub --pub ML-DSA-65.pub";

/// Without `m.sig`.
fn unsigned() -> Sandbox {
    let sandbox = Sandbox::with_standard_keys();
    fs::remove_file(sandbox.path("m.sig")).unwrap();
    sandbox
}

/// The name of the signature of `m` by the pair `prefix`.
fn own_name(sandbox: &Sandbox, prefix: &str) -> String {
    let facts = sandbox.inspect(&format!("{prefix}.pub"));
    format!("m.{:.16}.sig", facts["fingerprint"].as_str().unwrap())
}

#[test]
fn each_key_writes_its_own_plain_signature_and_each_is_needed() {
    let sandbox = unsigned();
    let pairs = [&["k"], &STANDARD_SCHEMES[..]].concat();
    let options = |option: &str, ending: &str| {
        String::from_iter(pairs.iter().map(|pair| format!(" --{option} {pair}.{ending}")))
    };
    let names = Vec::from_iter(pairs.iter().map(|pair| own_name(&sandbox, pair)));
    let signed = sandbox.run(&format!("sign m {}", options("key", "key")));
    signed.succeeds().prints(&format!("m: signed, {}\n", names.join(", "))).tells_nothing();
    assert!(!sandbox.path("m.sig").exists());

    let verify_all = || sandbox.run(&format!("verify m {}", options("pub", "pub")));
    for (pair, name) in pairs.iter().zip(&names) {
        verify_all().succeeds().prints("m: OK\n");
        sandbox.run(&format!("verify --pub {pair}.pub m")).succeeds();
        sandbox.run(&format!("verify --pub {pair}.pub --sig {name} m")).succeeds();

        let good = sandbox.read(name);
        let mut bad = good.clone();
        bad[20] ^= 1;
        sandbox.write(name, bad);
        let cause = format!("key {}, {name}: the signature does not verify\n", &name[2..18]);
        verify_all().exits(1).mentions(&cause).never_shows(";");
        fs::remove_file(sandbox.path(name)).unwrap();
        verify_all().fails(&format!("{name}: No such file")).tells("not in m.sig either");
        sandbox.write(name, good);
    }
}

#[test]
fn either_name_serves_and_a_stale_one_hides_nothing() {
    let sandbox = unsigned();
    sandbox.run(&format!("{SIGN} m")).succeeds();
    sandbox.write("m", "second edition");
    sandbox.run("sign --key k.key m").succeeds();
    sandbox.run("verify --pub k.pub m").succeeds();
    sandbox.run(&format!("{VERIFY} m")).exits(1).mentions("ML-DSA-65 key").never_shows("qTESLA");

    sandbox.write("m", "third edition");
    sandbox.run(&format!("{VERIFY} m")).exits(1).mentions("qTESLA-p-I key").mentions("; ML-DSA");
    sandbox.run(&format!("{SIGN} m")).succeeds();
    sandbox.run(&format!("{VERIFY} m")).succeeds();
}

#[test]
fn one_key_s_signature_cannot_stand_in_for_another_s() {
    let sandbox = Sandbox::signed();
    sandbox.run("keygen --out other --params qTESLA-p-I").succeeds();
    for words in ["verify --pub k.pub --pub other.pub m", "verify --pub other.pub --pub k.pub m"] {
        sandbox.run(words).exits(1).mentions(".sig: the signature does not verify");
        sandbox.write(own_name(&sandbox, "other"), sandbox.read("m.sig"));
    }
}

#[test]
fn a_key_named_twice_is_refused_in_any_spelling() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.run("convert k.pub --format raw --out raw.pub").succeeds();
    sandbox.run("convert raw.pub --params qTESLA-p-I-r2 --out r2.pub").succeeds();
    sandbox.run("convert ML-DSA-65.key --format der --out seed.key").succeeds();
    sandbox.assert_unchanged_by(|| {
        for twin in ["k.pub", "raw.pub", "r2.pub"] {
            let outcome = sandbox.run(&format!("{VERIFY} --pub {twin} m"));
            outcome.fails(&format!("{twin}: this is the same key as k.pub"));
        }
        sandbox.run(&format!("{SIGN} --key seed.key m")).fails("the same key as ML-DSA-65.key");
    });
}

#[test]
fn a_file_gets_all_its_signatures_or_none() {
    let sandbox = unsigned();
    let second = own_name(&sandbox, "ML-DSA-65");
    sandbox.assert_unchanged_by(|| {
        // Six blocks hold the first signature, but not the second.
        sandbox.shell(&format!("trap '' XFSZ; ulimit -f 6; $0 {SIGN} m")).fails(&second);
        sandbox.run(&format!("{SIGN} --key gone m")).fails("gone: No such file");
    });
    sandbox.write(&second, sandbox.read("Ed25519.key"));
    sandbox.assert_unchanged_by(|| {
        sandbox.run(&format!("{SIGN} m")).fails("holds a key");
    });
}

#[test]
fn many_files_keep_their_own_signatures() {
    for third in ["ECDSA-P-256", "Ed25519"] {
        let sandbox = unsigned();
        let files = Vec::from_iter((0..12).map(|n| format!("f{n}")));
        files.iter().filter(|&name| name != "f3").for_each(|name| sandbox.write(name, name));
        let signed = sandbox.run(&format!("{SIGN} --key {third}.key {}", files.join(" ")));
        signed.fails("f3: No such file").mentions("f3: ERROR\nf4: signed");

        sandbox.write("f7", "changed");
        let verified = sandbox.run(&format!("{VERIFY} --pub {third}.pub {}", files.join(" ")));
        let lines = verified.exits(2).mentions("f3: ERROR").mentions("f7: FAILED").stdout();
        assert_eq!(lines.matches(": OK").count(), 10);
        sandbox.run(&format!("verify --pub {third}.pub f11")).succeeds();
    }
}

#[test]
fn a_pipe_is_read_once_for_all_keys() {
    let sandbox = unsigned();
    sandbox.write("pass", "sesame");
    for key in ["k.key", "ML-DSA-65.key"] {
        let options = "--force --encrypt --passphrase-file pass";
        sandbox.run(&format!("convert {key} --out {key} {options}")).succeeds();
    }
    let sign = format!("$0 {SIGN} --key Ed25519.key --passphrase-file - m");
    sandbox.shell(&format!("mv m text; mkfifo m; cat text > m & cat pass | {sign}")).succeeds();
    fs::rename(sandbox.path("text"), sandbox.path("m")).unwrap();
    sandbox.run(&format!("{VERIFY} --pub Ed25519.pub m")).succeeds();
}

#[test]
fn params_and_the_opt_in_apply_to_the_qtesla_key_among_others() {
    let sandbox = unsigned();
    sandbox.write("k.key", stored("interop/1.65-qTESLA-p-I-r2.key.pem"));
    sandbox.write("k.pub", stored("interop/1.65-qTESLA-p-I-r2.pub.pem"));
    sandbox.run(&format!("{SIGN} m")).succeeds();
    sandbox.run(&format!("{VERIFY} m")).exits(1).mentions("--params qTESLA-p-I-r2");
    sandbox.run(&format!("{VERIFY} --params qTESLA-p-I-r2 m")).succeeds();

    sandbox.write("old.key", stored("golden/RingTesla-I.key.pem"));
    sandbox.run(&format!("{SIGN} --key old.key m")).fails("old.key: RingTesla-I is withdrawn");
}

#[test]
fn options_for_one_key_refuse_several() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.assert_unchanged_by(|| {
        sandbox.run(&format!("{SIGN} --out x m")).fails("several keys");
        sandbox.run(&format!("{SIGN} -")).fails("one key at a time");
        sandbox.run(&format!("{VERIFY} --sig m.sig m")).fails("--sig is for a single key");
        sandbox.run(&format!("{VERIFY} --attached m")).fails("--attached is for a single key");
    });
}

/// The shell blocks under one heading of the manual.
fn manual_steps(heading: &str) -> String {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hybrid.md"));
    let manual = manual.unwrap();
    let section = manual.split("\n## ").find(|text| text.starts_with(heading)).unwrap();
    section.split("```").filter_map(|block| block.strip_prefix("sh")).collect()
}

const MANUAL_SHELL: &str = "set -e; binary=$0; qtesla() { \"$binary\" \"$@\"; }";

#[test]
fn the_manual_s_release_runs() {
    let sandbox = Sandbox::empty();
    let files = "mkdir dist; echo 1 > dist/app.tar";
    let secret = "qtesla keygen --out ci; export RELEASE_KEY=\"$(cat ci.key)\"";
    let steps = manual_steps("Sign a release");
    sandbox.shell(&format!("{MANUAL_SHELL}; {files}; {secret}; {steps}")).succeeds();
    sandbox.run("verify --pub ci.pub --manifest dist/SHA512SUMS --strict").succeeds();
}

#[test]
fn the_manual_s_move_to_ml_dsa_runs() {
    let sandbox = Sandbox::empty();
    let archive = "mkdir archive; echo 1 > archive/a.tar; echo 2 > archive/b.tar";
    let history = "qtesla keygen --out release; qtesla sign --key release.key archive/*.tar";
    let steps = manual_steps("Move an archive");
    sandbox
        .shell(&format!("{MANUAL_SHELL}; {archive}; {history}; rm release.key; {steps}"))
        .succeeds();
    sandbox.run("verify --pub release.pub --pub new.pub archive/a.tar archive/b.tar").succeeds();
}

#[test]
fn the_manual_s_policies_run() {
    let sandbox = Sandbox::empty();
    let steps = manual_steps("Rotate keys") + &manual_steps("Let two of three maintainers");
    let files = "mkdir dist; echo 1 > dist/app.tar; echo 1 > app.tar";
    let outcome = sandbox.shell(&format!("{MANUAL_SHELL}; {files}; {steps}"));
    outcome.succeeds().mentions("app.tar: OK, signed by \"release 2027\"");
    outcome.mentions("SHA512SUMS: OK, signed by \"first\" and \"third\"");
}
