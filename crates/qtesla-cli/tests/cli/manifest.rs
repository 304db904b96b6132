//! Signed checksum lists.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::sandbox::{FINGERPRINT, RANDOMNESS, Sandbox, stored};

pub const SIGN: &str = "sign --key k.key --manifest d/SUMS d";
pub const VERIFY: &str = "verify --pub k.pub --manifest d/SUMS";

/// `d/` holds `a`, `b` and `sub/c`, with their signed list.
pub fn release() -> Sandbox {
    let sandbox = Sandbox::signed();
    for name in ["a", "b", "sub/c"] {
        sandbox.write(format!("d/{name}"), name);
    }
    sandbox.run(SIGN).succeeds();
    sandbox
}

/// Signs `list` as `d/SUMS`, whatever it holds.
pub fn sign_list(sandbox: &Sandbox, list: impl AsRef<[u8]>) {
    sandbox.write("d/SUMS", list);
    sandbox.run("sign --key k.key --force d/SUMS").succeeds();
}

pub fn stdout_of(sandbox: &Sandbox, line: &str) -> Vec<u8> {
    sandbox.shell(line).succeeds().0.stdout.clone()
}

#[test]
fn every_change_to_a_tree_of_10000_files_is_named() {
    let sandbox = Sandbox::signed();
    for number in 0..10_000 {
        sandbox.write(format!("d/{}/{number}", number % 100), number.to_string());
    }
    sandbox.run(SIGN).succeeds().tells("totals: 10001 ok, 0 failed");
    let failures = |options: &str| {
        let outcome = sandbox.run(&format!("{VERIFY} {options}"));
        let stdout = outcome.stdout();
        let failed = stdout.lines().filter_map(|line| line.split_once(": FAILED"));
        let names = Vec::from_iter(failed.map(|(name, _)| name.to_owned()));
        outcome.exits(i32::from(!names.is_empty()));
        names
    };
    assert!(failures("--strict").is_empty());

    sandbox.write("d/7/added", "");
    assert!(failures("").is_empty());
    assert_eq!(failures("--strict"), ["d/7/added"]);

    fs::remove_file(sandbox.path("d/1/1")).unwrap();
    fs::rename(sandbox.path("d/2/2"), sandbox.path("d/2/renamed")).unwrap();
    sandbox.write("d/3/3", "4");
    sandbox.write("d/4/4", "3");
    sandbox.write("d/5/5", "changed");
    assert_eq!(failures(""), ["d/1/1", "d/2/2", "d/3/3", "d/4/4", "d/5/5"]);
    assert_eq!(failures("--strict")[5..], ["d/2/renamed", "d/7/added"]);
}

#[test]
fn the_list_is_that_of_sha512sum_whatever_the_names() {
    let sandbox = Sandbox::signed();
    let names: [&[u8]; 9] = [
        b" lead",
        b"#hash",
        b"*star",
        b"a) = b",
        b"back\\slash",
        b"caf\xe9",
        b"cr\r",
        b"line\nend",
        b"trail ",
    ];
    for name in names {
        sandbox.write(sandbox.path("d").join(OsStr::from_bytes(name)), name);
    }
    let theirs = stdout_of(&sandbox, "cd d && export LC_ALL=C && sha512sum -- *");
    sandbox.run(SIGN).succeeds();
    assert!(sandbox.read("d/SUMS") == theirs);

    sandbox.write("d/-", "dash");
    sandbox.run(SIGN).succeeds();
    sandbox.shell("cd d && sha512sum --strict -c SUMS").succeeds().mentions("./-: OK");
    sandbox.shell("cd d && $0 verify --pub ../k.pub --manifest SUMS --strict").succeeds();

    for program in ["sha256sum", "sha384sum --binary", "sha512sum --tag", "sha256sum --tag"] {
        let list = stdout_of(&sandbox, &format!("cd d && rm SUMS* && {program} ./*"));
        sign_list(&sandbox, list);
        sandbox.run(&format!("{VERIFY} --strict")).succeeds().tells("totals: 11 ok");
    }
}

#[test]
fn the_golden_list_verifies_and_is_written_again_as_it_is() {
    let sandbox = Sandbox::signed();
    let [files, list] = [["message.txt", "passphrase.txt"], ["SHA512SUMS", "SHA512SUMS.sig"]];
    let golden = |name| stored(&format!("golden/{name}"));
    files.iter().chain(&list).for_each(|name| sandbox.write(format!("d/{name}"), golden(name)));
    sandbox.run("verify --pub k.pub --manifest d/SHA512SUMS --strict").succeeds();

    sandbox.shell("rm d/SHA512SUMS*").succeeds();
    sandbox
        .run(&format!("sign --key k.key --randomness {RANDOMNESS} --manifest d/SHA512SUMS d"))
        .succeeds();
    assert!(list.iter().all(|name| sandbox.read(&format!("d/{name}")) == golden(name)));
}

#[test]
fn a_list_verifies_however_it_was_saved_before_signing() {
    let sandbox = release();
    let plain = String::from_utf8(sandbox.read("d/SUMS")).unwrap();
    let windows = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let each_line = |edit: fn(&str, &str) -> String| {
        String::from_iter(plain.lines().map(|line| edit(&line[..128], &line[130..]) + "\n"))
    };
    for list in [
        windows.into_bytes(),
        wide,
        plain.trim_end().into(),
        format!("# release 1.0\n\n{plain}\n").into(),
        each_line(|digits, name| format!("{} {name}", digits.to_uppercase())).into(),
        each_line(|digits, name| format!("SHA2-512({name})= {digits}")).into(),
    ] {
        sign_list(&sandbox, list);
        let expected = "d/SUMS: OK\nd/a: OK\nd/b: OK\nd/sub/c: OK\n";
        sandbox.run(&format!("{VERIFY} --strict")).succeeds().prints(expected);
    }
}

#[test]
fn a_malformed_or_escaping_entry_is_named_by_its_line() {
    let sandbox = release();
    let good = String::from_utf8(sandbox.read("d/SUMS")).unwrap();
    let digits = &good[..128];
    for (line, cause) in [
        ("words".into(), "is not a SHA-256"),
        (format!("{}  a", &digits[..42]), "is not a SHA-256"),
        (format!("{}=  a", "q".repeat(43)), "has its checksum in Base64"),
        (format!("SHA256 (a) = {}=", "q".repeat(43)), "has its checksum in Base64"),
        (format!("sha512:{digits}  a"), "has something joined to its checksum"),
        (format!("a  {digits}"), "has its checksum after other text"),
        (format!("{}  a", ["5a"; 32].join(":")), "has its checksum in pairs"),
        (format!("{}  a", ["5a"; 32].join(" ")), "has its checksum in pairs"),
        ("-----BEGIN PGP SIGNED MESSAGE-----".into(), "starts PGP's armour"),
        (format!("SHA256 (a) = {digits}"), "has a checksum of another length"),
        (format!("\\{digits}  a\\x"), "has an unknown escape"),
        (format!("{digits}  "), "has no name"),
        (format!("{digits}  a\0"), "has a name that no file can have"),
        (format!("{digits}  {}", sandbox.path("d/a").display()), "has an absolute name"),
        (format!("{digits}  sub/../../m"), "has a name with .."),
    ] {
        sign_list(&sandbox, format!("{good}{line}\n"));
        sandbox.run(VERIFY).fails(&format!("d/SUMS: line 4 {cause}")).never_shows("OK");
    }
    sign_list(&sandbox, good.replace('\n', " \n"));
    sandbox.run(VERIFY).exits(1).mentions("count as part of the name");
    sign_list(&sandbox, "# nothing\n");
    sandbox.run(VERIFY).fails("no entries");

    fs::File::create(sandbox.path("d/SUMS")).unwrap().set_len(1 << 40).unwrap();
    sandbox.run(VERIFY).fails("the limit is 256 MiB");
}

#[test]
fn no_entry_counts_unless_the_list_is_signed() {
    let sandbox = release();
    sandbox.write("d/SUMS", &sandbox.read("d/SUMS")[132..]);
    sandbox.run(VERIFY).exits(1).prints("d/SUMS: FAILED, the signature does not verify\n");
    fs::remove_file(sandbox.path("d/SUMS.sig")).unwrap();
    sandbox.run(VERIFY).fails("d/SUMS.sig: No such file");
}

#[test]
fn named_files_are_checked_alone_under_any_spelling() {
    let sandbox = release();
    fs::remove_file(sandbox.path("d/b")).unwrap();
    sandbox.write("d/new", "");
    let absolute = sandbox.path("d/a").display().to_string();
    for name in ["d/a", "./d/sub/../a", &absolute, "-r d/sub", "d/a d/SUMS d/SUMS.sig"] {
        sandbox.run(&format!("{VERIFY} {name}")).succeeds().tells("totals: 2 ok, 0 failed");
    }
    sandbox.run(&format!("{VERIFY} d/a")).tells("not checked: 2");
    for (name, cause) in
        [("d/b", "missing"), ("-r d", "d/b: FAILED"), ("d/new", "not listed"), ("m", "not listed")]
    {
        sandbox.run(&format!("{VERIFY} {name}")).exits(1).mentions(cause);
    }
}

#[test]
fn status_0_needs_a_file_that_was_checked() {
    let sandbox = release();
    sandbox.shell("rm -r d/a d/b d/sub").succeeds();
    for options in ["", "--strict", "--ignore-missing"] {
        sandbox.shell(&format!("$0 {VERIFY} {options} d/*")).fails("there are no files").prints("");
    }
    sandbox.run(&format!("{VERIFY} --ignore-missing")).exits(1).mentions("none of its files");
    sandbox.write("d/b", "b");
    sandbox.run(&format!("{VERIFY} --ignore-missing")).succeeds().tells("not checked: 2");
    sandbox.run(&format!("{VERIFY} --ignore-missing d/a d/b")).exits(1).mentions("d/a: FAILED");
    symlink("nowhere", sandbox.path("d/a")).unwrap();
    sandbox.run(&format!("{VERIFY} --ignore-missing")).exits(1).mentions("d/a: FAILED");
}

#[test]
fn a_folder_that_has_become_a_link_meets_its_own_entries() {
    let sandbox = Sandbox::signed();
    sandbox.write("d/v1/app", "old");
    sandbox.write("d/v1/doc/a", "");
    sandbox.write("d/v2/app", "new");
    sandbox.run(SIGN).succeeds();
    sandbox.shell("rm -r d/v2; ln -s v1 d/v2; ln -s d/v2 current; ln -s . d/self").succeeds();
    for name in ["./d/v2/app", "$PWD/d/v2/app", "d/v2/doc/../app", "current/app", "d/v1/../v2/app"]
    {
        sandbox.shell(&format!("$0 {VERIFY} {name}")).exits(1).mentions("checksum is not");
    }
    let from_inside = "cd d/v2 && $0 verify --pub ../../k.pub --manifest ../SUMS app";
    sandbox.shell(from_inside).exits(1).mentions("checksum is not");
    sandbox
        .run("verify --pub k.pub --manifest d/self/SUMS d/self/v1/app d/v2/../v1/doc/a")
        .succeeds();
}

#[test]
fn a_folder_above_the_list_stands_for_its_entries_too() {
    let sandbox = release();
    sandbox.shell("mkdir above; mv d above; rm above/d/a").succeeds();
    sandbox.run("verify --pub k.pub --manifest above/d/SUMS -r above").exits(1).mentions("missing");
}

#[test]
fn a_name_from_a_list_or_a_walk_is_shown_whatever_it_looks_like() {
    let sandbox = release();
    let name = format!("d/blobs/{FINGERPRINT}");
    sandbox.write(&name, "");
    sandbox.run(SIGN).succeeds();
    sandbox.shell("rm -r d/blobs").succeeds();
    for options in ["", "--json", &name] {
        sandbox.run(&format!("{VERIFY} {options}")).exits(1).mentions(&name);
    }
}

#[test]
fn strict_passes_no_text_and_names_what_it_cannot_check() {
    for name in ["SUMS.0123456789abcdef.sig", "SUMS.sig.old-7", "SUMS.old-1", ".qtesla-a1B2c3"] {
        let sandbox = release();
        sandbox.write(format!("d/{name}"), "echo hi\n".repeat(2592 / 8));
        sandbox.run(&format!("{VERIFY} --strict")).exits(1).mentions(&format!("{name}: FAILED"));
    }
    let sandbox = release();
    sandbox.write("d/SUMS.0123456789abcdef.sig", sandbox.read("m.sig"));
    sandbox.run(&format!("{VERIFY} --strict -q")).succeeds().tells("abcdef.sig: not checked");
}

#[test]
fn a_file_that_is_listed_twice_must_match_both_times() {
    let sandbox = release();
    sign_list(
        &sandbox,
        [sandbox.read("d/SUMS"), format!("{}  a\n", "0".repeat(64)).into()].concat(),
    );
    sandbox.run(VERIFY).exits(1).mentions("d/a: FAILED");
}

#[test]
fn a_hybrid_list_names_neither_itself_nor_its_signatures() {
    let sandbox = release();
    sandbox.run("keygen --out new --params ML-DSA-44").succeeds();
    sandbox.run("sign --key k.key d/a").succeeds();
    for _ in 0..2 {
        sandbox.shell("$0 sign --key k.key --key new.key --manifest d/SUMS d/* d/a").succeeds();
    }
    let list = String::from_utf8(sandbox.read("d/SUMS")).unwrap();
    assert_eq!(Vec::from_iter(list.lines().map(|line| &line[130..])), ["a", "a.sig", "b", "sub/c"]);

    let both = format!("{VERIFY} --pub new.pub --strict");
    let records = sandbox.run(&format!("{both} --json")).records();
    assert_eq!(records[1]["keys"][0], FINGERPRINT);
    assert_eq!(records[1]["keys"].as_array().unwrap().len(), 2);
    sandbox.write("d/SUMS.0123456789abcdef.sig", "not a signature, but a place to hide");
    sandbox.run(&both).exits(1).mentions("SUMS.0123456789abcdef.sig: FAILED");
}

#[test]
fn signing_a_list_loses_nothing() {
    let sandbox = release();
    let list = sandbox.read("d/SUMS");
    sandbox.run(&format!("{SIGN} --no-clobber")).succeeds().mentions("d/SUMS: skipped");
    sandbox.write("d/a", "changed");
    sandbox.run(&format!("{SIGN} --no-clobber")).fails("--no-clobber keeps it");
    sandbox.run(&format!("{SIGN} d/gone")).fails("d/gone: No such").tells("was not written");
    sandbox.run(&format!("{SIGN} m")).fails("m: this is outside the list's folder");
    sandbox.run(&format!("{SIGN} --out d/SUMS")).fails("cannot be one file");
    assert!(sandbox.read("d/SUMS") == list);

    sandbox.run("sign --key k.key --manifest k.pub m").fails("holds a key");
    sandbox.run("sign --key k.key --manifest d/a d/b").succeeds().tells("now d/a.old-1");
    assert_eq!(sandbox.read("d/a.old-1"), b"changed");
    sandbox.write("d/notes", "# only a heading\n");
    sandbox.run("sign --key k.key --manifest d/notes d/b").succeeds().tells("now d/notes.old-1");
}

#[test]
fn the_runs_own_output_is_not_listed() {
    let sandbox = release();
    sandbox.shell(&format!("$0 {SIGN} --json > d/log")).succeeds().tells("d/log: not listed");
    sandbox.run(VERIFY).succeeds();
}

#[test]
fn loops_pipes_and_devices_are_reported_and_never_waited_for() {
    let sandbox = release();
    symlink("..", sandbox.path("d/sub/up")).unwrap();
    symlink("self", sandbox.path("d/self")).unwrap();
    symlink("/dev/zero", sandbox.path("d/zero")).unwrap();
    sandbox.shell("mkfifo d/pipe").succeeds();
    for (words, status, verdict) in [
        (SIGN.into(), 2, "ERROR"),
        (format!("{VERIFY} --strict"), 1, "FAILED"),
        ("sign --key k.key --recursive d".into(), 2, "ERROR"),
        ("verify --pub k.pub --recursive d".into(), 2, "ERROR"),
        ("migrate --pub k.pub --key k.key d".into(), 2, "ERROR"),
    ] {
        let outcome = sandbox.run(&words);
        for name in ["sub/up", "self", "zero", "pipe"] {
            outcome.exits(status).mentions(&format!("d/{name}: {verdict}"));
        }
    }
    for words in ["sign --key k.key --manifest d/SUMS", "migrate --pub k.pub --key k.key"] {
        sandbox.run(&format!("{words} d/pipe")).fails("d/pipe: this is not a regular file");
    }
    sandbox.run("inspect --recursive d").fails("d/sub/up: this link loops back to d");
    sandbox.shell("rm d/a && mkfifo d/a").succeeds();
    sandbox.run(VERIFY).exits(1).mentions("d/a: FAILED, it is listed, but not a regular file");
}
