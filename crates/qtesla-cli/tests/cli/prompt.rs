//! Passphrases that are typed.

use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use crate::passphrases;
use crate::pty::{Terminal, in_own_session};
use crate::sandbox::{BINARY, Outcome, Sandbox, golden};

const OPEN: &str = "Passphrase for sealed.key: ";

#[test]
fn a_passphrase_is_typed_twice_to_encrypt_and_once_to_open_and_never_shown() {
    let sandbox = Sandbox::signed();
    let keygen = Terminal::start(&sandbox, "keygen --out new --encrypt");
    let keygen = keygen.answer("New passphrase: ", "sésame").answer("Repeat it: ", "sésame");
    keygen.finish().succeeds().never_shows("sésame");

    let sign = Terminal::start(&sandbox, "sign --key new.key m");
    sign.answer("Passphrase for new.key: ", "sésame").finish().succeeds().never_shows("sésame");
    sandbox.run("verify --pub new.pub m").succeeds();
    sandbox.write("pass", "sésame\n");
    assert_eq!(sandbox.inspect("new.key --passphrase-file pass")["encrypted"], true);
}

#[test]
fn a_mistyped_repeat_is_asked_for_again_twice() {
    let sandbox = Sandbox::empty();
    let pair = |keygen: Terminal, repeat| {
        keygen.answer("New passphrase: ", "one").answer("Repeat it: ", repeat)
    };
    let after_two =
        || pair(pair(Terminal::start(&sandbox, "keygen --out new --encrypt"), "two"), "");
    pair(after_two(), "three").finish().exits(2).mentions("the two passphrases differ");
    assert!(sandbox.names().is_empty());
    pair(after_two(), "one").finish().succeeds();
    sandbox.run_with_input("inspect new.key --passphrase-file -", b"one").succeeds();
}

#[test]
fn convert_asks_for_the_old_passphrase_and_then_the_new() {
    let sandbox = passphrases::sandbox();
    Terminal::start(&sandbox, "convert sealed.key --out new --encrypt")
        .answer("Passphrase for sealed.key: ", "golden passphrase")
        .answer("New passphrase: ", "next")
        .answer("Repeat it: ", "next")
        .finish()
        .succeeds();
    let opened =
        sandbox.run_with_input("convert new --decrypt --out - --passphrase-file -", b"next");
    assert!(opened.0.stdout == golden("key.pem"));

    let kept = Terminal::start(&sandbox, "convert new --out kept --format der");
    kept.answer("Passphrase for new: ", "next").finish().succeeds();
    sandbox.run_with_input("inspect kept --passphrase-file -", b"other").fails("wrong passphrase");
    sandbox.run_with_input("inspect kept --passphrase-file -", b"next").succeeds();
}

#[test]
fn without_a_terminal_it_names_the_other_sources() {
    let sandbox = passphrases::sandbox();
    for words in ["sign --key sealed.key m", "keygen --out new --encrypt"] {
        Outcome::of(in_own_session(&mut sandbox.command(words)))
            .fails("--passphrase-file or --passphrase-env");
    }
}

#[test]
fn a_mistyped_passphrase_is_asked_for_again_twice() {
    let sandbox = passphrases::sandbox();
    let after_two = || {
        Terminal::start(&sandbox, "sign --key sealed.key m").answer(OPEN, "one").answer(OPEN, "")
    };
    after_two().answer(OPEN, "three").finish().exits(2).mentions("sealed.key: wrong passphrase");
    after_two().answer(OPEN, "golden passphrase").finish().succeeds().mentions("m: signed");
}

#[test]
fn a_new_passphrase_is_what_was_typed_and_not_erased() {
    for (keys, line) in [
        ("left\tright", "left\tright"),
        ("a\t\x7fbé\x7fc\x01", "abc\x01"),
        ("gone\x15one two \x17three!", "one three!"),
    ] {
        let sandbox = Sandbox::empty();
        let keygen = Terminal::start(&sandbox, "keygen --out new --params Ed25519 --encrypt");
        keygen.answer("New passphrase: ", keys).answer("Repeat it: ", keys).finish().succeeds();
        sandbox.run_with_input("inspect new.key --passphrase-file -", line.as_bytes()).succeeds();
    }
}

#[test]
fn a_new_passphrase_must_be_utf_8() {
    let sandbox = Sandbox::empty();
    let keygen = Terminal::start(&sandbox, "keygen --out new --encrypt");
    keygen.answer("New passphrase: ", b"caf\xe9").finish().exits(2).mentions("not UTF-8");
}

/// `finish` checks the echo.
#[test]
fn however_a_prompt_ends_the_echo_comes_back() {
    let sandbox = passphrases::sandbox();
    let waiting = || {
        // The tests may themselves run with a signal ignored, as a script's background job does.
        let mut command = sandbox.program("env", "--default-signal");
        command.args([BINARY, "inspect", "sealed.key"]);
        Terminal::of(command).wait_for(OPEN)
    };
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let ended = waiting().signal(signal).finish();
        assert_eq!(ended.0.status.signal(), Some(signal.as_raw()));
    }
    assert_eq!(waiting().press(b"gol\x03").finish().0.status.signal(), Some(Signal::INT.as_raw()));
    waiting().press(b"\x04").finish().exits(2).mentions("none could be read");
}

#[test]
fn a_prompt_leaves_an_ignored_signal_ignored() {
    let sandbox = passphrases::sandbox();
    let mut command = sandbox.program("env", "--ignore-signal=HUP");
    command.args([BINARY, "inspect", "sealed.key"]);
    let prompt = Terminal::of(command).wait_for(OPEN).signal(Signal::HUP);
    prompt.press(b"golden passphrase\r").finish().succeeds();
}
