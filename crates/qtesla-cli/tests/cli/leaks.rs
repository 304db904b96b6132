//! The ways in which a secret key could reach other users.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::passphrases;
use crate::sandbox::{Sandbox, golden};

#[test]
fn convert_keeps_the_encryption_unless_it_is_told_to_decrypt() {
    let sandbox = passphrases::sandbox();
    let convert = |words: &str| {
        let words = format!("convert sealed.key --passphrase-file - {words}");
        sandbox.run_with_input(&words, b"golden passphrase")
    };
    convert("--format der --out sealed.key --force").succeeds();
    sandbox.run("inspect sealed.key").fails("a passphrase is needed");
    sandbox.assert_unchanged_by(|| _ = convert("--format raw --out raw").fails("--decrypt"));
    assert!(convert("--decrypt --out -").succeeds().0.stdout == golden("key.pem"));
}

#[test]
fn a_file_that_the_shell_opened_is_closed_to_others_before_it_gets_a_secret() {
    let sandbox = Sandbox::signed();
    for (words, mode) in [
        ("--out - > out", 0o600),
        ("--out /dev/stdout >> out", 0o600),
        ("--out /dev/fd/3 3> out", 0o600),
        ("--public --out - > out", 0o644),
    ] {
        sandbox.shell(&format!("umask 022; rm -f out; $0 convert k.key {words}")).succeeds();
        assert_eq!(sandbox.mode("out"), mode, "{words}");
    }
}

#[test]
fn a_process_that_holds_a_key_cannot_dump_its_core() {
    let sandbox = Sandbox::signed();
    let mut command = sandbox.command("sign --key k.key --out - -");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the program has started to read.
    child.stdin.as_ref().unwrap().write_all(&vec![0; 1 << 20]).unwrap();
    let limits = fs::read_to_string(format!("/proc/{}/limits", child.id())).unwrap();
    let core = limits.lines().find(|line| line.starts_with("Max core")).unwrap();
    assert!(core.split_whitespace().skip(4).eq(["0", "0", "bytes"]), "{core}");
    assert!(child.wait().unwrap().success());
}
