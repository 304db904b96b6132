//! Encrypted keys, with the passphrase in a file or the environment.

use crate::sandbox::{FINGERPRINT, Outcome, Sandbox, golden};

/// Also holds `sealed.key`, and its passphrase in `pass`.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::signed();
    sandbox.write("sealed.key", golden("scrypt.pem"));
    sandbox.write("pass", "golden passphrase\n");
    sandbox
}

#[test]
fn a_key_encrypted_from_a_file_signs_from_the_environment() {
    let sandbox = Sandbox::signed();
    sandbox.write("pass", "größe 大\n");
    sandbox.run("keygen --out new --encrypt --passphrase-file pass").succeeds();
    assert!(sandbox.read("new.key").starts_with(b"-----BEGIN ENCRYPTED PRIVATE KEY-----\n"));
    assert_eq!(sandbox.mode("new.key"), 0o600);
    Outcome::of(sandbox.command("sign --key new.key --passphrase-env P m").env("P", "größe 大"))
        .succeeds();
    sandbox.run("verify --pub new.pub m").succeeds();
}

#[test]
fn a_passphrase_file_may_come_from_any_editor() {
    let sandbox = sandbox();
    let wide = |unit: fn(u16) -> [u8; 2]| {
        Vec::from_iter("\u{feff}golden passphrase\r\n".encode_utf16().flat_map(unit))
    };
    let texts = ["golden passphrase", "\u{feff}golden passphrase\r\n", "golden passphrase\nnote\n"];
    for file in
        texts.map(Vec::from).into_iter().chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)])
    {
        let shown =
            sandbox.run_with_input("inspect --json sealed.key --passphrase-file -", &file).json();
        assert_eq!(shown["fingerprint"], FINGERPRINT);
        assert_eq!(shown["encrypted"], true);
    }
}

#[test]
fn every_character_means_the_same_in_utf_8_and_utf_16() {
    const TEXT: &str = "\u{feff}größe \u{fffd} \u{1f511}\n";
    let sandbox = Sandbox::empty();
    sandbox.write("pass", TEXT);
    sandbox.run("keygen --out k --params Ed25519 --encrypt --passphrase-file pass").succeeds();
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        sandbox.write("pass", Vec::from_iter(TEXT.encode_utf16().flat_map(unit)));
        assert_eq!(sandbox.inspect("k.key --passphrase-file pass")["encrypted"], true);
    }
}

#[test]
fn a_wrong_passphrase_says_so_without_being_repeated() {
    let sandbox = sandbox();
    for (file, help) in [
        ("golden passphrase \n", "spaces at its ends included"),
        ("\ngolden passphrase\n", "the passphrase that was given is empty"),
    ] {
        sandbox.write("pass", file);
        sandbox.assert_unchanged_by(|| {
            let outcome = sandbox.run("sign --key sealed.key --passphrase-file pass m");
            outcome.fails("sealed.key: wrong passphrase").tells(help).never_shows("golden");
        });
    }
}

#[test]
fn no_key_is_made_under_a_passphrase_that_protects_nothing() {
    let sandbox = sandbox();
    sandbox.write("empty", "\n");
    sandbox.write("random", b"7\n\xf3\x91\x05\xc8");
    sandbox.write("unmarked-utf-16", b"p\0w\0");
    sandbox.write("half-a-pair", b"\xff\xfep\0\x00\xd8w\0");
    sandbox.assert_unchanged_by(|| {
        for (options, cause) in [
            ("--encrypt --passphrase-file empty", "the passphrase is empty"),
            ("--encrypt --passphrase-file random", "random: a passphrase file must be text"),
            ("--encrypt --passphrase-file unmarked-utf-16", "must be text"),
            ("--encrypt --passphrase-file half-a-pair", "must be text"),
            ("--encrypt --passphrase-file gone", "there is no passphrase file"),
            ("--encrypt --passphrase-env hunter2", "is not set"),
            ("--encrypt --passphrase=hunter2", "unexpected argument"),
            ("--encrypt --passphrase-file pass --format raw", "a raw key cannot be encrypted"),
            ("--passphrase-file pass", "--encrypt is not"),
        ] {
            sandbox.run(&format!("keygen --out new {options}")).fails(cause).never_shows("hunter2");
        }
    });
}

#[test]
fn convert_adds_changes_and_removes_a_passphrase() {
    let sandbox = sandbox();
    sandbox.write("next", "another\n");
    let run = |words| sandbox.run(&format!("convert {words} --passphrase-file pass"));
    run("k.key --out a --encrypt --format der").succeeds().tells_nothing();
    run("a --out b --encrypt --format der").succeeds();
    assert!(sandbox.read("a") != sandbox.read("b"), "the salt is fresh");

    run("b --out c --new-passphrase-file next").succeeds();
    run("c --out d").fails("wrong passphrase");
    sandbox.run("convert c --out d --decrypt --passphrase-file next").succeeds().tells_nothing();
    assert!(sandbox.read("d") == golden("key.pem"));

    run("sealed.key --out e --public").succeeds().tells_nothing();
    assert!(sandbox.read("e") == golden("pub.pem"));
    run("k.pub --out f --encrypt").fails("only a secret key can be encrypted");
}

#[test]
fn an_upgrade_can_keep_the_passphrase() {
    let sandbox = sandbox();
    let run = |words| sandbox.run(&format!("{words} --encrypt --passphrase-file pass"));
    run("keygen --out old --params qTESLA-p-I-r2").succeeds();
    run("convert old.key --out new.key --upgrade").succeeds();
    let shown = sandbox.inspect("new.key --passphrase-file pass");
    assert!(shown["params"] == "qTESLA-p-I" && shown["encrypted"] == true, "{shown}");
}
