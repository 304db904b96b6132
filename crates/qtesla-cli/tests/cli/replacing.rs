//! What becomes of a file that has an output's name.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::{STANDARD_SCHEMES, Sandbox, golden};

#[test]
fn a_signature_of_any_other_scheme_is_moved_aside() {
    for scheme in STANDARD_SCHEMES {
        let sandbox = Sandbox::with_standard_keys();
        let sign = format!("sign --quiet --key {scheme}.key m");
        sandbox.run(&sign).succeeds().tells("m.sig held something else, which is now m.sig.old-1");
        sandbox.run(&sign).succeeds().tells_nothing();

        let others = STANDARD_SCHEMES.iter().filter(|other| **other != scheme);
        for (number, other) in (2..).zip(others) {
            let old = sandbox.read(&format!("{other}.sig"));
            sandbox.write("m.sig", &old);
            sandbox.run(&sign).succeeds();
            assert!(sandbox.read(&format!("m.sig.old-{number}")) == old, "{scheme} on {other}");
        }
        sandbox.run("verify --pub k.pub --sig m.sig.old-1 m").succeeds();
        sandbox.run(&format!("verify --pub {scheme}.pub m")).succeeds();
    }
}

#[test]
fn only_an_empty_file_is_replaced_without_evidence_or_force() {
    for len in [0, 1, 800, 2592, 2593, 14880, 2 << 20] {
        for force in ["", "--force"] {
            let sandbox = Sandbox::signed();
            sandbox.shell("cat m.sig m > whole").succeeds();
            for (out, words) in [
                ("signature", "sign --key k.key m --out"),
                ("list", "sign --key k.key m --manifest"),
                ("message", "verify --pub k.pub --attached whole --out"),
            ] {
                sandbox.write(out, vec![0x81; len]);
                sandbox.run(&format!("{words} {out} {force}")).succeeds();
                let aside = fs::read(sandbox.path(format!("{out}.old-1"))).ok();
                let is_kept = len > 0 && force.is_empty();
                assert!(aside == is_kept.then(|| vec![0x81; len]), "{out} {len} {force}");
            }
            sandbox.run("verify --pub k.pub --sig signature m").succeeds();
        }
    }
}

#[test]
fn force_displaces_no_key() {
    let sandbox = Sandbox::signed();
    sandbox.shell("cat m.sig m > whole").succeeds();
    sandbox.write("ring", golden("pub.pem").repeat(60));
    sandbox.write("raw", golden("key.raw"));
    sandbox.assert_unchanged_by(|| {
        for key in ["ring", "raw"] {
            for words in [
                "sign --key k.key m --out",
                "sign --key k.key m --manifest",
                "verify --pub k.pub --attached whole --out",
            ] {
                sandbox.run(&format!("{words} {key} --force")).fails("holds a key");
            }
        }
    });
}

#[test]
fn a_signature_is_replaced_only_if_the_key_made_it_for_these_bytes() {
    let sandbox = Sandbox::signed();
    sandbox.run("keygen --out bob --params qTESLA-p-I").succeeds();
    sandbox.run("sign --key k.key m").succeeds().tells_nothing();
    let ours = sandbox.read("m.sig");
    assert!(ours != golden("sig"));

    sandbox.run("sign --key bob.key m").succeeds().tells("m.sig.old-1");
    assert!(sandbox.read("m.sig.old-1") == ours);
    let of_first_edition = sandbox.read("m.sig");
    sandbox.write("m", "second edition");
    sandbox.run("sign --key bob.key m").succeeds().tells("m.sig.old-2");
    assert!(sandbox.read("m.sig.old-2") == of_first_edition);
}

#[test]
fn a_file_under_two_names_moves_none_of_its_own_signatures_aside() {
    let sandbox = Sandbox::signed();
    sandbox.write("d/v1/a", "a");
    symlink("v1", sandbox.path("d/latest")).unwrap();
    sandbox.run("sign -q --key k.key -r d ./d/v1/a").succeeds().tells_nothing();
    assert_eq!(fs::read_dir(sandbox.path("d/v1")).unwrap().count(), 2);
}

#[test]
fn rivals_for_one_signature_destroy_none_of_each_other_s() {
    let sandbox = Sandbox::empty();
    let pairs = ["a", "b", "c", "d"];
    for pair in pairs {
        sandbox.run(&format!("keygen --out {pair} --params Ed25519")).succeeds();
    }
    for round in 0..20 {
        sandbox.write(format!("{round}/m"), "m");
        let sign = |pair| sandbox.command(&format!("sign --key {pair}.key {round}/m")).spawn();
        for rival in pairs.map(sign) {
            assert!(rival.unwrap().wait_with_output().unwrap().status.success());
        }
        let files = fs::read_dir(sandbox.path(round.to_string())).unwrap();
        let contents =
            HashSet::<_>::from_iter(files.map(|file| fs::read(file.unwrap().path()).unwrap()));
        assert_eq!(contents.len(), 1 + pairs.len());
    }
}

#[test]
fn moving_aside_takes_no_name_that_is_in_use() {
    let sandbox = Sandbox::signed();
    sandbox.write("m.sig", "third");
    sandbox.write("m.sig.old-1", "first");
    symlink("nowhere", sandbox.path("m.sig.old-2")).unwrap();
    sandbox.run("sign --key k.key m").succeeds().tells("m.sig.old-3");
    assert_eq!(sandbox.read("m.sig.old-1"), b"first");
    assert_eq!(sandbox.read("m.sig.old-3"), b"third");

    let longest = "n".repeat(255);
    sandbox.write(&longest, "no room for an ending");
    sandbox.assert_unchanged_by(|| {
        sandbox.run(&format!("sign --key k.key --out {longest} m")).fails("name too long");
    });
}

#[test]
fn a_signature_as_long_as_a_raw_key_is_not_taken_for_one() {
    let sandbox = Sandbox::signed();
    sandbox.write("set.toml", "base = 'qTESLA-p-I'\nB = 8388607");
    let options = "--quiet --allow-insecure --params set.toml";
    sandbox.run(&format!("keygen --out wide {options}")).succeeds();
    let sign = format!("sign --key wide.key --out new.sig m {options}");
    sandbox.run(&sign).succeeds();
    assert_eq!(sandbox.read("new.sig").len(), 3104);
    sandbox.run(&sign).succeeds().tells_nothing();

    for set in ["qTESLA-III", "RingTesla-I"] {
        let words = format!("keygen --out {set} --params {set} --format raw --allow-insecure");
        sandbox.run(&words).succeeds();
        sandbox.write("new.sig", sandbox.read(&format!("{set}.pub")));
        sandbox.assert_unchanged_by(|| {
            sandbox.run(&sign).fails("holds a key");
        });
    }
}

#[test]
fn an_opened_message_moves_aside_what_may_be_a_custom_key() {
    let sandbox = Sandbox::signed();
    sandbox.write("opened", [0x7f; 5224]);
    sandbox.shell("cat m.sig m | $0 verify --pub k.pub --attached --out opened -").succeeds();
    assert!(sandbox.read("opened.old-1") == [0x7f; 5224]);
    assert_eq!(sandbox.read("opened"), sandbox.read("m"));
}

#[test]
fn no_clobber_keeps_every_file_and_succeeds_only_if_all_are_signed() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.run("keygen --out other --params qTESLA-p-I").succeeds();
    sandbox.write("new", "not signed yet");
    sandbox
        .run("sign --no-clobber --key k.key m new")
        .succeeds()
        .prints("m: skipped, already signed in m.sig\nnew: signed, new.sig\n");
    assert!(sandbox.read("m.sig") == golden("sig"));

    sandbox.write("new", "changed");
    sandbox.assert_unchanged_by(|| {
        for words in ["--key other.key m", "--key ML-DSA-65.key m", "--key k.key new"] {
            sandbox.run(&format!("sign --no-clobber {words}")).fails("--no-clobber keeps it");
        }
    });

    sandbox.run("sign --key k.key --key other.key m").succeeds();
    let added = sandbox.run("sign --no-clobber --key k.key --key Ed25519.key m");
    added.succeeds().mentions("m: signed").never_shows("m.da93be801055d15f.sig");
    sandbox.run("verify --pub k.pub --pub Ed25519.pub m").succeeds();
}

#[test]
fn a_dangling_link_is_followed() {
    let sandbox = Sandbox::signed();
    fs::create_dir(sandbox.path("store")).unwrap();
    sandbox.shell("cat m.sig m > whole").succeeds();
    for (link, words) in [
        ("whole.sig", "sign --key k.key whole"),
        ("opened", "verify --pub k.pub --attached --out opened whole"),
        ("copy", "convert k.pub --out copy --force"),
        ("new.key", "keygen --out new --force"),
    ] {
        symlink(format!("store/{link}.next"), sandbox.path(link)).unwrap();
        symlink(link, sandbox.path(format!("store/{link}.next"))).unwrap();
        sandbox.run(words).succeeds();
        assert!(sandbox.path(link).is_symlink(), "{words}");
        assert!(sandbox.path("store").join(link).is_file(), "{words}");
    }

    symlink("loop", sandbox.path("loop")).unwrap();
    sandbox.run("sign --key k.key --out loop m").fails("levels of symbolic links");
    assert!(sandbox.path("loop").is_symlink());
}

#[test]
fn a_replaced_file_keeps_its_permissions_unless_it_becomes_a_secret_key() {
    let sandbox = Sandbox::signed();
    sandbox.shell("cat m.sig m > whole; : > opened").succeeds();
    for mode in [0o600, 0o664, 0o444] {
        for (words, file, expected) in [
            ("sign --key k.key m", "m.sig", mode),
            ("verify --pub - --attached --out opened whole < k.pub", "opened", mode),
            ("convert k.pub --out k.pub --force", "k.pub", mode),
            ("convert k.key --out k.key --force", "k.key", 0o600),
        ] {
            sandbox.set_mode(file, mode);
            sandbox.shell(&format!("umask 027; $0 {words}")).succeeds();
            assert_eq!(sandbox.mode(file), expected, "{words}");
        }
    }
    sandbox.set_mode("k.key", 0o644);
    sandbox.run("keygen --out k --force").succeeds();
    assert_eq!([sandbox.mode("k.key"), sandbox.mode("k.pub")], [0o600, 0o444]);
}
