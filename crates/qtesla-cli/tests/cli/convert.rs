//! `qtesla convert` and `qtesla inspect`

use serde_json::json;

use crate::sandbox::{FINGERPRINT, Sandbox, golden, stored};

const FORMATS: [&str; 3] = ["pem", "der", "raw"];

#[test]
fn any_format_becomes_any_other() {
    let sandbox = Sandbox::empty();
    for (from, option, to) in [("key", "", "key"), ("key", "--public", "pub"), ("pub", "", "pub")] {
        for input in FORMATS {
            sandbox.write("in", golden(&format!("{from}.{input}")));
            for format in FORMATS {
                let line = format!(
                    "umask 022; rm -f out; $0 convert in --out out --format {format} {option}"
                );
                sandbox.shell(&line).succeeds().mentions(&FINGERPRINT[..16]).tells_nothing();
                assert!(sandbox.read("out") == golden(&format!("{to}.{format}")), "{line}");
                assert_eq!(sandbox.mode("out"), if to == "key" { 0o600 } else { 0o644 });
            }
        }
    }
}

#[test]
fn it_works_as_a_filter() {
    let outcome = Sandbox::empty().run_with_input("convert - --out - --public", &golden("key.der"));
    assert!(outcome.succeeds().0.stdout == golden("pub.pem"));
}

#[test]
fn it_overwrites_only_with_force_and_never_drops_the_secret_in_place() {
    let sandbox = Sandbox::signed();
    sandbox.assert_unchanged_by(|| {
        sandbox.run("convert k.key --out m --format der").fails("m: the file already exists");
        sandbox.run("convert k.key --out ./k.key --public --force").fails("would lose it");
        sandbox
            .run("convert k.key --out new --params qTESLA-p-III")
            .fails("not a qTESLA-p-III key");
    });
    sandbox.run("convert k.key --out k.key --format der --force").succeeds();
    assert!(sandbox.read("k.key") == golden("key.der"));
}

#[test]
fn a_raw_key_that_loses_its_set_comes_with_a_note() {
    let sandbox = Sandbox::empty();
    sandbox.write("in", stored("golden/RingTesla-I.pub.pem"));
    sandbox.run("convert in --out raw --format raw").succeeds().tells("read it with --params");
    sandbox.run("convert raw --out back --params RingTesla-I").succeeds().tells_nothing();
    assert!(sandbox.read("back") == sandbox.read("in"));
}

#[test]
fn only_upgrade_changes_the_revision() {
    for name in ["qTESLA-p-I", "qTESLA-p-III"] {
        let sandbox = Sandbox::signed();
        let older = format!("{name}-r2");
        sandbox.write("old.key", stored(&format!("interop/1.65-{older}.key.pem")));
        sandbox.write("old.pub", stored(&format!("interop/1.65-{older}.pub.pem")));
        sandbox.run("convert old.key --out same.key").succeeds();
        assert_eq!(sandbox.inspect("same.key")["params"], older);
        sandbox.run(&format!("convert old.key --out x --params {name}")).fails(&older);
        sandbox.run("sign --key old.key m").succeeds();
        sandbox.run("verify --pub old.pub m").exits(1);

        sandbox
            .run("convert old.key --out new.key --upgrade")
            .succeeds()
            .tells(&format!("still {older}"));
        assert_eq!(sandbox.inspect("new.key")["params"], name);
        sandbox.run("sign --key new.key m").succeeds();
        sandbox.run("verify --pub old.pub m").succeeds();

        sandbox.run("convert same.key --out new.pub --upgrade --public").succeeds();
        assert!(sandbox.read("new.pub") == sandbox.read("old.pub"));
    }
}

#[test]
fn upgrade_takes_only_a_round_2_secret_key() {
    let sandbox = Sandbox::signed();
    sandbox.write("other.key", stored("golden/RingTesla-I.key.pem"));
    sandbox.assert_unchanged_by(|| {
        for (file, cause) in [
            ("k.key", "k.key: this is a qTESLA-p-I key; only an -r2 key"),
            ("other.key", "only an -r2 key"),
            ("k.pub --params qTESLA-p-I-r2", "k.pub: this is a public key"),
        ] {
            sandbox.run(&format!("convert {file} --out new --upgrade")).fails(cause);
        }
    });
}

#[test]
fn inspect_shows_these_facts_and_nothing_else() {
    let sandbox = Sandbox::signed();
    let reason = qtesla::ParameterSet::P_I.status_reason();
    sandbox.run("inspect k.key").succeeds().prints(&format!(
        "kind:        secret key\nset:         qTESLA-p-I\nstatus:      recommended ({reason})\n\
         fingerprint: {FINGERPRINT}\nformat:      pem\n"
    ));
    for (half, kind) in [("key", "secret"), ("pub", "public")] {
        for format in FORMATS {
            sandbox.write("in", golden(&format!("{half}.{format}")));
            let expected = json!({
                "kind": kind, "params": "qTESLA-p-I", "status": "recommended",
                "status_reason": reason, "fingerprint": FINGERPRINT, "format": format,
                "encrypted": false, "certificate": false, "revision_known": half == "key",
            });
            assert_eq!(sandbox.inspect("in"), expected);
        }
    }
}

#[test]
fn only_a_public_key_becomes_an_array_in_c() {
    let sandbox = Sandbox::empty();
    sandbox.write("k.key", golden("key.pem"));
    sandbox.write("k.pub", golden("pub.pem"));
    sandbox.run("keygen --params ML-DSA-44 --out m").succeeds();
    sandbox.assert_unchanged_by(|| {
        sandbox.run("convert k.key --format c --out key.h").fails("--public");
        sandbox.run("convert k.pub --format c --out k.pub --force").fails("read back");
        sandbox.run("convert m.pub --format c --out key.h").fails("only qTESLA");
    });
    sandbox.run("convert k.key --public --format c --out key.h").succeeds();
    let source = String::from_utf8(sandbox.read("key.h")).unwrap();
    let bytes = source.split("0x").skip(1).map(|rest| u8::from_str_radix(&rest[..2], 16).unwrap());
    assert!(Vec::from_iter(bytes) == golden("pub.raw"));
    assert!(sandbox.run("convert k.pub --format c --out -").succeeds().stdout() == source);
}
