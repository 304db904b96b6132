//! Several files in one run.

use std::ffi::OsStr;

use crate::sandbox::{Outcome, RANDOMNESS, Sandbox};

#[test]
fn each_file_keeps_its_line_and_its_signature_across_batches() {
    const MISSING: [&str; 3] = ["f0", "f255", "f300"];
    let sandbox = Sandbox::signed();
    let names = Vec::from_iter((0..530).map(|n| format!("f{n}")));
    let lines = |result: &dyn Fn(&str) -> String| {
        String::from_iter(names.iter().map(|name| match MISSING.contains(&&**name) {
            true => format!("{name}: ERROR\n"),
            false => format!("{name}: {}\n", result(name)),
        }))
    };
    for (signing, verifying) in [("--threads 1", ""), ("--threads 4", "--threads 1")] {
        for name in names.iter().filter(|name| !MISSING.contains(&name.as_str())) {
            sandbox.write(name, format!("{name} {signing}"));
        }
        let signed = sandbox.run(&format!("sign --key k.key {signing} {}", names.join(" ")));
        signed.fails("f300: No such file").prints(&lines(&|name| format!("signed, {name}.sig")));

        sandbox.write("f257", "changed");
        sandbox.write("f3.sig", "");
        let verified = sandbox.run(&format!("verify --pub k.pub {verifying} {}", names.join(" ")));
        verified.exits(2).prints(&lines(&|name| match name {
            "f3" => "FAILED, a qTESLA-p-I signature has 2592 bytes, but f3.sig has 0".into(),
            "f257" => "FAILED, the signature does not verify".into(),
            _ => "OK".into(),
        }));
    }
}

#[test]
fn the_highest_status_wins_in_any_order() {
    let sandbox = Sandbox::signed();
    sandbox.write("bad", "");
    sandbox.write("bad.sig", "");
    for (files, status) in
        [("m m", 0), ("bad m", 1), ("m bad", 1), ("gone bad m", 2), ("bad gone", 2)]
    {
        sandbox.run(&format!("verify --pub k.pub {files}")).exits(status);
    }
}

#[test]
fn the_thread_count_changes_no_byte() {
    let sandbox = Sandbox::signed();
    sandbox.run("keygen --out big").succeeds();
    let signature = |options| {
        sandbox.run(&format!("sign --key big.key --randomness {RANDOMNESS} {options}")).succeeds();
        sandbox.read("m.sig")
    };
    let expected = signature("--threads 1 m");
    for options in ["--threads 2 m", "--threads 0 m", "--threads 9999 k.pub m"] {
        assert!(signature(options) == expected, "{options}");
    }
}

#[test]
fn options_for_one_file_refuse_several() {
    let sandbox = Sandbox::signed();
    sandbox.assert_unchanged_by(|| {
        sandbox.run("sign --key k.key --out x m k.pub").fails("several files");
        sandbox.run("sign --key k.key m -").fails("only on its own");
        sandbox.run("verify --pub k.pub --sig m.sig m k.key").fails("single file");
    });
}

fn assert_shown_as(name: &OsStr, shown: &str) {
    let sandbox = Sandbox::signed();
    let run = |words| Outcome::of(sandbox.command(words).arg(name));
    run("sign --key k.key").fails(&format!("error: {shown}: No such file"));
    sandbox.write(name, "text");
    run("sign --key k.key").succeeds().prints(&format!("{shown}: signed, {shown}.sig\n"));
    run("verify --pub k.pub").succeeds().prints(&format!("{shown}: OK\n"));
}

#[test]
fn a_name_can_neither_forge_a_line_nor_drive_the_terminal() {
    for (name, shown) in [
        ("a: OK\nb", r"a: OK\nb"),
        ("\x1b[2K\r\u{9b}", r"\u{1b}[2K\r\u{9b}"),
        ("\u{202e}fdp", r"\u{202e}fdp"),
        (r"a\nb", r"a\\nb"),
        ("größe 大小", "größe 大小"),
    ] {
        assert_shown_as(name.as_ref(), shown);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf_8() {
    assert_shown_as(std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9"), r"caf\xe9");
}

/// A FIFO comes between them, and its writer waits until the run opens it.
#[test]
fn files_hashed_side_by_side_verify_alone() {
    let sandbox = Sandbox::signed();
    let lengths = [3_000_001, 0, 167, 168, 1 << 20, 169, 2_100_000, (1 << 20) + 1, 70_000, 5];
    for (index, length) in lengths.into_iter().enumerate() {
        let text = Vec::from_iter((0..length).map(|at: usize| (at * (index + 1) % 251) as u8));
        sandbox.write(format!("f{index}"), text);
    }
    let line = "mkfifo p; cat f0 > p & $0 sign --key k.key --threads 1 f[0-2] p f[3-9]";
    sandbox.shell(line).succeeds();
    for index in 0..lengths.len() {
        sandbox.run(&format!("verify --pub k.pub f{index}")).succeeds();
    }
    sandbox.run("verify --pub k.pub --sig p.sig f0").succeeds();
}
