//! Files that change while they are read, and pipes that stay open.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Stdio};

use crate::passphrases;
use crate::sandbox::{Outcome, Sandbox, golden};

const CHANGED: &str = "the file changed while it was read";

fn outcome(child: Child) -> Outcome {
    Outcome(child.wait_with_output().unwrap())
}

/// In hundredths of a second. Only root may see how much a process has read that forbids core dumps.
fn time_at_work(child: &Child) -> u64 {
    let fields = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    fields.split_whitespace().nth(13).unwrap().parse().unwrap()
}

#[test]
fn a_file_that_shrinks_while_it_is_signed_keeps_its_old_signature() {
    for words in ["sign --key k.key m", "sign --key k.key --out m.sig -"] {
        let sandbox = Sandbox::signed();
        let message = File::options().write(true).open(sandbox.path("m")).unwrap();
        // Too long to be read to its end before the change.
        message.set_len(1 << 40).unwrap();
        let stdin = File::open(sandbox.path("m")).unwrap();
        let mut child = sandbox.command(words).stdin(stdin).spawn().unwrap();
        while time_at_work(&child) < 5 {
            assert!(child.try_wait().unwrap().is_none(), "it did not read the message");
            std::thread::yield_now();
        }
        message.set_len(1000).unwrap();
        outcome(child).fails(CHANGED).prints("");
        assert!(sandbox.read("m.sig") == golden("sig"));
    }
}

#[test]
fn a_file_that_changes_while_it_is_verified_is_not_ok() {
    for change in ["echo more >> m", "cp m copy; mv copy m", "rm m", "printf X 1<> m"] {
        let sandbox = Sandbox::signed();
        sandbox.shell("mkfifo pipe; touch -t 200001010000 m").succeeds();
        let child = sandbox.command("verify --pub k.pub --sig pipe m").spawn().unwrap();
        // The pipe opens once the message is open, and holds the run until the change is made.
        sandbox.shell(&format!("exec 3> pipe; {change}; cat m.sig >&3")).succeeds();
        outcome(child).fails(CHANGED).prints("");
    }
}

#[test]
fn a_fifo_under_an_implied_name_stops_only_its_own_file() {
    let sandbox = Sandbox::signed();
    sandbox.shell("cp m f; cp m g; mkfifo f.sig g.da93be801055d15f.sig").succeeds();
    let verified = sandbox.run("verify --pub k.pub f g m");
    verified.fails("f.sig: this is not a regular file").prints("f: ERROR\ng: ERROR\nm: OK\n");
    let signed = sandbox.run("sign --key k.key f m");
    signed.fails("f.sig: this is not a regular file").prints("f: ERROR\nm: signed, m.sig\n");

    let named = "$0 sign --key k.key --out f.sig f & $0 verify --pub k.pub --sig f.sig f";
    sandbox.shell(named).succeeds();
}

#[test]
fn a_passphrase_s_line_is_enough_while_its_pipe_stays_open() {
    let sandbox = passphrases::sandbox();
    let wide = "\u{feff}golden passphrase\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for (source, sent, status) in [
        ("-", b"golden passphrase\n".to_vec(), 0),
        ("/dev/stdin", b"golden passphrase\nmore".to_vec(), 0),
        ("-", wide.collect(), 0),
        ("-", b"golden passphrase\n\xf3\x05".to_vec(), 2),
    ] {
        let mut command =
            sandbox.command(&format!("inspect sealed.key --passphrase-file {source}"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(&sent).unwrap();
        outcome(child).exits(status);
    }
}
