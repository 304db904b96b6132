//! `inspect` on signatures, certificates and many files.

use serde_json::json;

use crate::sandbox::{STANDARD_SCHEMES, Sandbox, golden, need, stored};

#[test]
fn a_signature_is_told_by_its_length() {
    let sandbox = Sandbox::with_standard_keys();
    let facts = sandbox.inspect("m.sig");
    assert_eq!(facts["kind"], "signature");
    assert_eq!(facts["candidates"], json!(["qTESLA-p-I", "qTESLA-p-I-r2"]));
    for scheme in STANDARD_SCHEMES {
        assert_eq!(sandbox.inspect(&format!("{scheme}.sig"))["candidates"], json!([scheme]));
    }
    // It has the length of a raw qTESLA-I public key.
    sandbox.run("keygen --allow-insecure --out r --params RingTesla-II").succeeds();
    sandbox.run("sign --allow-insecure --key r.key --out r.sig m").succeeds();
    assert_eq!(sandbox.inspect("r.sig")["params"], "RingTesla-II");
}

#[test]
fn a_file_that_cannot_tell_its_revision_says_so() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.write("old.pub", stored("interop/1.65-qTESLA-p-I-r2.pub.pem"));
    sandbox.write("old.key", stored("interop/1.65-qTESLA-p-I-r2.key.pem"));
    for (words, is_known) in [
        ("old.pub", false),
        ("k.pub", false),
        ("old.pub --params qTESLA-p-I-r2", true),
        ("old.key", true),
        ("k.key", true),
        ("ML-DSA-44.pub", true),
    ] {
        assert_eq!(sandbox.inspect(words)["revision_known"], is_known, "{words}");
    }
    sandbox.run("inspect old.pub").succeeds().mentions("could also hold a qTESLA-p-I-r2 key");
}

#[test]
fn a_certificate_shows_what_openssl_shows() {
    need("openssl");
    let sandbox = Sandbox::empty();
    sandbox.write("bc.pem", stored("interop/1.70-qTESLA-p-III.cert.pem"));
    let request = "openssl req -x509 -noenc -keyout key -days 30";
    sandbox
        .shell(&format!("{request} -newkey rsa:2048 -out rsa.pem -subj /O=Us/CN=rsa"))
        .succeeds();
    sandbox
        .shell(&format!("{request} -newkey ed25519 -out ed.pem -subj \"$(printf '/CN=a\\033b')\""))
        .succeeds();

    for (name, kind, algorithm) in [
        ("bc.pem", "public", "qTESLA-p-III"),
        ("rsa.pem", "certificate", "sha256WithRSAEncryption"),
        ("ed.pem", "public", "Ed25519"),
    ] {
        let show = "openssl x509 -noout -subject -enddate -nameopt rfc2253 -dateopt iso_8601 -in";
        let theirs = sandbox.shell(&format!("{show} {name}")).stdout();
        let facts = sandbox.inspect(name);
        let [subject, expires] = ["subject", "expires"].map(|field| facts[field].as_str().unwrap());
        let ours = format!("subject={subject}\nnotAfter={}\n", expires.replace('T', " "));
        assert!(ours.eq_ignore_ascii_case(&theirs), "{ours}{theirs}");
        assert_eq!([&facts["kind"], &facts["signature_algorithm"]], [kind, algorithm]);
        sandbox.run(&format!("inspect {name}")).succeeds().never_shows("\x1b");
    }
}

#[test]
fn many_files_get_a_line_each_and_no_prompt() {
    let sandbox = Sandbox::signed();
    sandbox.write("sealed", golden("pbkdf2.pem"));
    let outcome = sandbox.run("inspect --json k.pub m m.sig sealed");
    let records = outcome.fails("m: this is not a key").records();
    let kinds = Vec::from_iter(records.iter().map(|record| &record["kind"]));
    assert_eq!(kinds, ["public", "error", "signature", "secret"]);
    assert_eq!((&records[3]["file"], &records[3]["params"]), (&json!("sealed"), &json!(null)));

    sandbox.write("large", vec![0; 2 << 20]);
    let outcome = sandbox.run("inspect --recursive .");
    outcome
        .succeeds()
        .mentions("file:        ./m.sig\nkind:        signature")
        .tells("not shown: 2");
}

#[test]
fn a_walk_misses_no_key_in_a_bundle_and_no_damaged_one() {
    let sandbox = Sandbox::empty();
    let certificate = |set| stored(&format!("interop/1.70-qTESLA-{set}.cert.pem"));
    sandbox
        .write("d/bundle", [certificate("p-III"), golden("key.pem"), certificate("p-I")].concat());
    sandbox.write("d/cut", &golden("pub.pem")[..500]);
    sandbox.write("d/ring", [golden("pub.pem"), stored("golden/RingTesla-I.pub.pem")].concat());
    let records =
        sandbox.run("inspect --json -r d").fails("d/cut: the PEM file is truncated").records();
    let shown = |record: &serde_json::Value| {
        ["file", "kind", "params"].map(|field| record[field].as_str().unwrap_or("-")).join(" ")
    };
    let expected = [
        "d/bundle secret qTESLA-p-I",
        "d/bundle public qTESLA-p-III",
        "d/bundle public qTESLA-p-I",
        "d/cut error -",
        "d/ring public qTESLA-p-I",
        "d/ring public RingTesla-I",
    ];
    assert_eq!(Vec::from_iter(records.iter().map(shown)), expected);
    sandbox.run("inspect d/bundle").succeeds().tells("--recursive shows every key");
}

#[test]
fn every_secret_key_of_a_bundle_is_shown_even_beside_a_damaged_block() {
    let sandbox = Sandbox::empty();
    let damaged = [&golden("pub.pem")[..500], b"\n"].concat();
    let blocks =
        [golden("key.pem"), damaged, stored("golden/qTESLA-p-III.key.pem"), golden("pbkdf2.pem")];
    sandbox.write("d/keys", blocks.concat());
    let records = sandbox.run("inspect --json -r d").fails("truncated").records();
    let kinds = Vec::from_iter(records.iter().map(|record| &record["kind"]));
    assert_eq!(kinds, ["secret", "secret", "secret", "error"]);
}

#[test]
fn text_is_neither_a_raw_key_nor_a_signature_and_a_guess_is_called_one() {
    let sandbox = Sandbox::empty();
    for len in [64, 800, 1056, 2592] {
        sandbox.write(format!("d/{len}"), "Text.\r\n ".repeat(len / 8));
    }
    sandbox.run("inspect -r d").succeeds().prints("").tells("not shown: 4");
    sandbox.write("raw", golden("pub.raw"));
    sandbox.run("inspect raw").succeeds().mentions("going by its length");
}
