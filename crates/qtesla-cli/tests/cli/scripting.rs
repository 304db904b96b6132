//! Folders, lists of files, JSON, and keys from the environment.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::sandbox::{FINGERPRINT, Outcome, Sandbox, golden};

fn with_folder() -> Sandbox {
    let sandbox = Sandbox::signed();
    sandbox.write("d/a", "a");
    sandbox.write("d/b", "b");
    sandbox
}

#[test]
fn a_folder_can_be_signed_again_and_verified_as_it_is() {
    let sandbox = with_folder();
    sandbox.run("keygen --out e --params ECDSA-P-256").succeeds();
    for keys in ["k.key", "k.key --key e.key", "e.key", "k.key"] {
        sandbox.shell(&format!("$0 sign --key {keys} d/*")).succeeds().tells("totals: 2 ok");
    }
    let outcome = sandbox.shell("$0 verify --pub k.pub --pub e.pub d/*");
    outcome.succeeds().prints("d/a: OK\nd/b: OK\n").tells("skipped 10 signature files");
    sandbox.write("d/a.sig", "");
    sandbox.shell("$0 sign --key k.key d/*").succeeds().tells("totals: 2 ok");
    sandbox.run("sign --key k.key d/a.sig").succeeds();
    sandbox.shell("$0 sign --key k.key d/*").fails("if d/a.sig.sig was made by mistake");
    sandbox.run("verify --pub k.pub d").fails("--recursive takes the files in it");
}

#[test]
fn only_a_signature_of_another_input_is_skipped() {
    let sandbox = with_folder();
    sandbox.run("sign --key k.key -r d").succeeds();
    sandbox.write("d/orphan.sig", golden("sig"));
    sandbox.write("d/a.sig.old-1", "notes, of a length that ECDSA could have");
    sandbox.run("sign --key k.key d/b.sig").succeeds();
    sandbox
        .run("verify --pub k.pub -r d")
        .exits(2)
        .tells("skipped 2 signature files")
        .prints("d/a: OK\nd/a.sig.old-1: ERROR\nd/b: OK\nd/b.sig: OK\nd/orphan.sig: ERROR\n");
}

#[test]
fn skipping_never_leaves_nothing_to_check() {
    let sandbox = Sandbox::signed();
    sandbox.write("d/.qtesla-a1B2c3", golden("sig"));
    sandbox.run("verify --pub k.pub -r d").fails("there are no files").tells("a1B2c3: left out");
    sandbox.run("sign --key k.key -r d").fails("there are no files");
    sandbox.run("verify --pub k.pub d/.qtesla-a1B2c3 m").fails("a1B2c3.sig: No such file");
}

#[test]
fn a_damaged_signature_and_its_old_copy_block_no_later_run() {
    let sandbox = with_folder();
    sandbox.run("keygen --out new --params ML-DSA-44").succeeds();
    for (words, damaged) in
        [("sign --key k.key -r d", "d/a.sig"), ("migrate --pub k.pub --key new.key d", "d/a.*.sig")]
    {
        sandbox.run(words).succeeds();
        sandbox.shell(&format!("truncate -s 800 {damaged}")).succeeds();
        sandbox.run(words).succeeds().tells("sig.old-1");
        sandbox.run(words).succeeds().never_shows("old-");
    }
    sandbox.run("verify --pub k.pub --pub new.pub -r ./d/a d/").succeeds().tells("totals: 3 ok");
}

#[test]
fn a_list_of_files_is_never_taken_for_a_raw_key() {
    let sandbox = with_folder();
    for len in [800, 1056, 2336, 3104] {
        let list = "d/a\n".repeat(len / 4);
        sandbox
            .run_with_input("verify -q --pub k.pub --files-from -", list.as_bytes())
            .fails("d/a.sig");
    }
}

#[test]
fn json_drives_no_terminal() {
    let sandbox = Sandbox::signed();
    let name = "a\u{7f}\u{9b}31m\u{202e}b";
    sandbox.write(name, golden("pub.pem"));
    for words in ["sign --key k.key --json", "verify --pub k.pub --json", "inspect --json k.pub"] {
        let outcome = Outcome::of(sandbox.command(words).arg(name));
        assert!(outcome.succeeds().stdout().bytes().all(|byte| byte < 0x7f), "{words}");
        assert!(outcome.records().iter().any(|record| record["file"] == name));
    }
}

#[test]
fn a_list_of_files_reads_however_it_was_saved() {
    let sandbox = with_folder();
    sandbox.write("-", "dash");
    let windows = "\u{feff}d/a\r\n\r\n-\r\n";
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for (list, option) in
        [(windows.as_bytes(), ""), (&wide, ""), (b"d/a\n-", ""), (b"d/a\0-\0", "--null")]
    {
        let outcome =
            sandbox.run_with_input(&format!("sign --key k.key --files-from - {option}"), list);
        outcome.succeeds().prints("d/a: signed, d/a.sig\n./-: signed, ./-.sig\n");
    }
    for (list, cause) in [
        (" \n", "there are no files"),
        ("d/a \n", "count as part of the name"),
        ("d/a\rd/b\r", "not in CR alone"),
        ("d/a\0d/b\0", "pass --null"),
    ] {
        sandbox.run_with_input("verify --pub k.pub --files-from -", list.as_bytes()).fails(cause);
    }
    sandbox
        .run("sign --key k.key --files-from k.key")
        .fails("this is a key, not a list")
        .prints("");
    sandbox.run("verify --pub - --files-from -").exits(2);
}

#[test]
fn json_has_a_line_for_each_file_and_then_the_totals() {
    let sandbox = with_folder();
    let records = sandbox.run("sign --json --quiet --key k.key d/a d/b").succeeds().records();
    assert_eq!(records[0], json!({ "file": "d/a", "result": "ok", "keys": [FINGERPRINT] }));
    let records = sandbox.run("sign --json --no-clobber --key k.key d/a").records();
    assert_eq!(records[0]["result"], "skipped");

    sandbox.write("d/b", "changed");
    let mut command = sandbox.command("verify --json --pub k.pub d/a d/b");
    let outcome = Outcome::of(command.arg(OsStr::from_bytes(b"\"\n\xe9")));
    let records = outcome.exits(2).records();
    assert_eq!([0, 1, 2].map(|index| &records[index]["result"]), ["ok", "failed", "error"]);
    assert_eq!(records[2]["file_hex"], "220ae9");
    assert!(records[2]["cause"].as_str().unwrap().contains("No such file"));
    assert_eq!(
        records[3..],
        [json!({ "totals": { "ok": 1, "failed": 1, "error": 1, "skipped": 0 } })]
    );

    sandbox
        .run("sign --json --key k.key --out - m")
        .fails("--json needs standard output")
        .prints("");
}

#[test]
fn totals_follow_only_many_files() {
    let sandbox = Sandbox::signed();
    sandbox.run("verify --pub k.pub m").succeeds().tells_nothing();
    sandbox.run("verify --pub k.pub --quiet m m").succeeds().tells_nothing();
    let outcome = sandbox.run("verify --pub k.pub m m");
    assert_eq!(outcome.succeeds().stderr(), "totals: 2 ok, 0 failed, 0 error, 0 skipped\n");
}

#[test]
fn a_key_can_come_from_the_environment_and_is_never_shown() {
    let sandbox = Sandbox::signed();
    let text = String::from_utf8(golden("key.pem")).unwrap();
    let sign = |value: &str| Outcome::of(sandbox.command("sign --key-env KEY m").env("KEY", value));
    for value in [text.clone(), text.replace('\n', "\\n")] {
        sign(&value).succeeds().tells_nothing();
        sandbox.run("verify --pub k.pub m").succeeds();
    }
    let digits = &text[200..230];
    sign(&text[..3000]).fails("$KEY: the PEM file is truncated").never_shows(digits);
    let mistaken = Outcome::of(sandbox.command("sign m").arg(format!("--key-env={text}")));
    mistaken.fails("is not set").never_shows(digits);
}

#[test]
fn each_key_can_have_its_own_passphrase() {
    let sandbox = Sandbox::signed();
    sandbox.write("one", "first");
    sandbox.write("two", "second");
    for name in ["one", "two"] {
        let keygen =
            format!("keygen --out {name} --params Ed25519 --encrypt --passphrase-file {name}");
        sandbox.run(&keygen).succeeds();
    }
    let sign = |sources: &str| {
        let mut command = sandbox.command(&format!("sign --key one.key --key two.key {sources} m"));
        Outcome::of(command.env("ONE", "first").env("TWO", "second"))
    };
    sign("--passphrase-file two --passphrase-file one").succeeds();
    sign("--passphrase-env ONE --passphrase-env TWO").succeeds();
    sign("--passphrase-file one --passphrase-env ONE").fails("two.key: wrong passphrase");
    sandbox.run("verify --pub one.pub --pub two.pub m").succeeds();
}

#[test]
fn a_context_binds_an_ml_dsa_signature_and_other_schemes_refuse_it() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.run("sign --key ML-DSA-65.key --context app m").succeeds();
    for (context, status) in
        [("--context app", 0), ("--context-hex 617070", 0), ("--context apq", 1), ("", 1)]
    {
        sandbox.run(&format!("verify --pub ML-DSA-65.pub {context} m")).exits(status);
    }
    sandbox.assert_unchanged_by(|| {
        for words in [
            "sign --key k.key",
            "sign --key ML-DSA-65.key --key Ed25519.key",
            "verify --pub ECDSA-P-256.pub",
        ] {
            sandbox.run(&format!("{words} --context app m")).fails("only ML-DSA has a context");
        }
        let long = "x".repeat(256);
        sandbox
            .run(&format!("sign --key ML-DSA-65.key --context {long} m"))
            .fails("at most 255 bytes");
        sandbox.run("sign --key ML-DSA-65.key --context-hex 6 m").fails("pairs of hex digits");
    });
}
