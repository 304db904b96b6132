//! Lists as others publish them, and what writing one does to the files around it.

use std::fs;

use crate::manifest::{SIGN, VERIFY, release, sign_list, stdout_of};
use crate::sandbox::{Sandbox, golden};

#[test]
fn a_weak_hash_is_passed_over_beside_a_strong_one_and_never_passes_alone() {
    let sandbox = release();
    for weak in ["sha1sum", "md5sum", "sha1sum --tag", "sha224sum", "b2sum --tag"] {
        sign_list(&sandbox, stdout_of(&sandbox, &format!("cd d; {weak} a b; sha256sum a")));
        sandbox.run(&format!("{VERIFY} d/a")).succeeds();
        for files in ["", "d/b", "--ignore-missing"] {
            sandbox.run(&format!("{VERIFY} {files}")).fails("d/b: it is listed only under");
        }
    }
    sign_list(&sandbox, stdout_of(&sandbox, "cd d; sha1sum a; sha256sum b | sed s/b$/a/"));
    sandbox.run(VERIFY).exits(1);
}

#[test]
fn a_name_that_another_system_spells_differently_is_explained() {
    for (listed, present, cause) in [
        ("sub\\x", "sub/x", "backslash"),
        (".\\x", "x", "backslash"),
        ("re\u{301}sume\u{301}", "r\u{e9}sum\u{e9}", "Unicode"),
        ("r\u{e9}sum\u{e9}", "re\u{301}sume\u{301}", "Unicode"),
        ("x ", "x", "spaces"),
    ] {
        let sandbox = release();
        let list = String::from_utf8(sandbox.read("d/SUMS")).unwrap();
        sign_list(&sandbox, format!("{list}{}  {listed}\n", &list[..128]));
        sandbox.run(VERIFY).exits(1).never_shows(cause);
        sandbox.write(format!("d/{present}"), "a");
        for options in [String::new(), "--ignore-missing".into(), format!("d/{present}")] {
            sandbox.run(&format!("{VERIFY} {options}")).exits(1).mentions(cause);
        }
    }
}

#[test]
fn a_list_has_the_hash_that_its_name_promises() {
    for (name, bits) in
        [("SHA256SUMS", 256), ("app.sha384", 384), ("sha-256.txt", 256), ("SUMS", 512)]
    {
        let sandbox = Sandbox::signed();
        let signed = sandbox.run(&format!("sign --json --key k.key --manifest {name} m"));
        let checksum = &signed.succeeds().records()[0][format!("sha{bits}")];
        let theirs = sandbox.shell(&format!("sha{bits}sum m"));
        theirs.prints(&format!("{}  m\n", checksum.as_str().unwrap()));
        assert!(sandbox.read(name) == theirs.0.stdout);
    }
    Sandbox::signed().run("sign --key k.key --manifest MD5SUMS m").fails("promises a hash");
}

#[test]
fn a_list_never_publishes_the_key_that_signs_it() {
    let sandbox = release();
    let list = sandbox.read("d/SUMS");
    for ending in ["key.pem", "key.der", "key.raw"] {
        sandbox.write("d/copy", golden(ending));
        sandbox.run(SIGN).fails("d/copy: this holds a secret");
    }
    sandbox.write("d/copy", [golden("pub.pem").repeat(5), golden("key.pem")].concat());
    sandbox.run(SIGN).fails("d/copy: this holds a secret");
    sandbox.write("d/copy", golden("pbkdf2.pem"));
    sandbox.write("d/twin", golden("pbkdf2.pem"));
    sandbox.write("d/pass", "golden passphrase");
    let outcome = sandbox.run("sign --key d/copy --passphrase-file d/pass --manifest d/SUMS ./d");
    outcome.fails("d/copy: this holds a secret").tells("d/pass: this holds a secret");
    outcome.tells("error: ./d/twin");
    assert!(sandbox.read("d/SUMS") == list);

    sandbox.run("keygen --out d/other --params Ed25519").succeeds();
    sandbox.run(SIGN).succeeds().tells("warning: d/other.key: this holds a secret key");
    sandbox.run("sign --add --key d/other.key --manifest d/SUMS").fails("must not be published");
}

#[test]
fn an_old_list_is_destroyed_only_by_the_key_that_signed_it() {
    let sandbox = release();
    sandbox.run("keygen --out bob --params qTESLA-p-I").succeeds();
    sandbox.write("d/a", "second");
    sandbox.run(&format!("{SIGN} -q")).succeeds().tells_nothing();
    let old = ["d/SUMS", "d/SUMS.sig"].map(|name| sandbox.read(name));

    sandbox.write("d/a", "third");
    for _ in 0..2 {
        sandbox.run("sign --key bob.key --manifest d/SUMS d").succeeds();
        assert!(["d/SUMS.old-1", "d/SUMS.sig.old-1"].map(|name| sandbox.read(name)) == old);
        sandbox.run("verify --pub bob.pub --manifest d/SUMS --strict").succeeds();
    }
    sandbox.shell("rm d/*.old-1").succeeds();
    sandbox.run("verify -q --pub bob.pub --manifest d/SUMS --strict").succeeds().tells_nothing();
}

#[test]
fn a_link_to_another_release_s_list_does_not_outdate_it() {
    let sandbox = release();
    let old = sandbox.read("d/SUMS");
    sandbox.shell("ln -s SUMS d/LATEST; ln -s SUMS.sig d/LATEST.sig").succeeds();
    sandbox.run("sign --key k.key --manifest d/LATEST d/a").succeeds().tells("d/SUMS.sig.old-1");
    assert!(sandbox.read("d/SUMS.old-1") == old);
}

#[test]
fn a_signed_file_that_is_no_list_is_kept_with_its_signature() {
    let sandbox = Sandbox::signed();
    sandbox.write("other", "");
    sandbox.run("sign --key k.key --manifest m other").succeeds();
    sandbox.run("verify --pub k.pub --sig m.sig.old-1 m.old-1").succeeds();
}

#[test]
fn whatever_was_in_the_way_the_signed_folder_passes_strictly() {
    for name in ["SUMS", "SUMS.sig", "SUMS.old-1", "SUMS.sig.old-1", "SUMS.0123456789abcdef.sig"] {
        let sandbox = release();
        sandbox.write(format!("d/{name}"), "notes");
        for _ in 0..2 {
            sandbox.run(SIGN).succeeds();
            sandbox.run(&format!("{VERIFY} --strict")).succeeds().tells("totals: 5 ok");
        }
    }
}

#[test]
fn a_leftover_of_a_killed_run_is_not_signed() {
    let sandbox = release();
    sandbox.write("d/.qtesla-a1B2c3", golden("key.pem"));
    for words in [SIGN, "sign --key k.key -r d"] {
        sandbox.run(words).succeeds().tells("a1B2c3: left out").never_shows("a1B2c3.sig");
    }
    assert!(!String::from_utf8(sandbox.read("d/SUMS")).unwrap().contains("a1B2c3"));
}

#[test]
fn rivals_for_one_list_leave_one_whole_pair() {
    let sandbox = release();
    for _ in 0..30 {
        let sign =
            |files| sandbox.command(&format!("sign --key k.key --manifest d/SUMS {files}")).spawn();
        for rival in ["d", "d/a", "d/b", "d/sub"].map(sign) {
            assert!(rival.unwrap().wait_with_output().unwrap().status.success());
        }
        sandbox.run(VERIFY).succeeds();
        assert_eq!(fs::read_dir(sandbox.path("d")).unwrap().count(), 5);
    }
}
