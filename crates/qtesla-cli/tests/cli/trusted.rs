//! Any one of several keys, and the two revisions.

use std::fs;

use crate::sandbox::{FINGERPRINT, Sandbox, golden, need, stored};

/// `keys/` holds `k.pub` and the public halves of `a` and `b`. The key `stranger` is not in it.
fn with_ring() -> Sandbox {
    let sandbox = Sandbox::signed();
    for (name, params) in [("a", "qTESLA-p-I"), ("b", "ML-DSA-44"), ("stranger", "qTESLA-p-I")] {
        sandbox.run(&format!("keygen --out {name} --params {params}")).succeeds();
    }
    for name in ["k.pub", "a.pub", "b.pub"] {
        sandbox.write(format!("keys/{name}"), sandbox.read(name));
    }
    sandbox
}

#[test]
fn the_result_names_the_key_that_signed() {
    let sandbox = with_ring();
    sandbox.write(
        "all.pem",
        ["a.pub", "b.pub", "k.pub", "k.pub"].map(|name| sandbox.read(name)).concat(),
    );
    for signer in ["k", "a", "b"] {
        sandbox.run(&format!("sign --key {signer}.key m")).succeeds();
        let fingerprint = &sandbox.inspect(&format!("{signer}.pub"))["fingerprint"];
        for trusted in ["keys", "all.pem", "a.pub --trusted b.pub --trusted k.pub"] {
            let records = sandbox.run(&format!("verify --json --trusted {trusted} m")).records();
            assert_eq!(records[0]["keys"], serde_json::json!([fingerprint]));
        }
        let short = &fingerprint.as_str().unwrap()[..16];
        let outcome = sandbox.run("verify --trusted keys m");
        outcome.succeeds().mentions(&format!("key {short} in keys/{signer}.pub"));
    }
    sandbox.run("sign --key stranger.key m").succeeds();
    sandbox
        .run("verify --trusted keys m")
        .exits(1)
        .prints("m: FAILED, no trusted key has signed it\n");
    fs::remove_file(sandbox.path("m.sig")).unwrap();
    sandbox.run("verify --trusted keys m").fails("m.sig: No such file");
}

#[test]
fn a_pub_key_must_still_sign_beside_a_trusted_one() {
    let sandbox = with_ring();
    let both = "verify --trusted keys --pub stranger.pub m";
    sandbox.run(both).exits(1);
    sandbox.run("sign --key stranger.key m").succeeds();
    sandbox.run(both).exits(1).mentions("no trusted key");
    sandbox.run("sign --key stranger.key --key b.key m").succeeds();
    sandbox.run(both).succeeds();
    sandbox.run("verify --pub k.pub --pub a.pub m").exits(1);
}

#[test]
fn a_folder_trusts_only_its_usable_public_keys_and_certificates() {
    let sandbox = with_ring();
    sandbox.write("keys/README", "Our keys.");
    sandbox.write("keys/stranger.key", sandbox.read("stranger.key"));
    sandbox.write("keys/gated.pub", stored("golden/RingTesla-I.pub.pem"));
    sandbox.write("keys/cert.pem", stored("interop/1.70-qTESLA-p-I.cert.pem"));
    sandbox.write("keys/retired/stranger.pub", sandbox.read("stranger.pub"));
    sandbox.write("keys/zeros.der", [0; 14880]);
    sandbox.shell("mkfifo keys/pipe.pub").succeeds();
    sandbox.write("issuer.key", stored("interop/1.70-qTESLA-p-I.key.pem"));

    let outcome = sandbox.run("--quiet verify --trusted keys m");
    for skipped in [
        "README",
        "stranger.key",
        "pipe",
        "zeros.der: in a folder, a raw key",
        "gated.pub: RingTesla-I is withdrawn",
    ] {
        outcome.succeeds().tells(&format!("warning: not trusted: keys/{skipped}"));
    }
    for (signer, status) in [("issuer", 0), ("stranger", 1)] {
        sandbox.run(&format!("sign --key {signer}.key m")).succeeds();
        sandbox.run("verify --trusted keys m").exits(status);
    }
    sandbox.write("m.sig", stored("golden/RingTesla-I.sig"));
    sandbox.run("verify --trusted keys m").exits(1);
    sandbox.run("verify --trusted keys --allow-insecure m").succeeds().tells("is withdrawn");
    sandbox.run("verify --trusted keys/gated.pub m").fails("--allow-insecure");
}

#[test]
fn a_raw_key_counts_and_params_must_fit_some_key() {
    let sandbox = with_ring();
    sandbox.write("raw/k.pub", golden("pub.raw"));
    sandbox.run("verify --trusted raw m").succeeds().tells_nothing();
    sandbox.run("verify --trusted keys --params qTESLA-p-I m").succeeds();
    sandbox.run("verify --trusted b.pub --params qTESLA-p-I m").fails("not a qTESLA-p-I key");
}

#[test]
fn an_empty_or_huge_ring_is_refused() {
    let sandbox = Sandbox::signed();
    sandbox.write("none/README", "");
    sandbox.run("verify --trusted none m").fails("no public key here");
    (0..1000).for_each(|number| sandbox.write(format!("none/{number}"), ""));
    sandbox.run("verify --trusted none m").fails("over 1000 entries").never_shows("not trusted");

    sandbox.run("keygen --out small --params Ed25519").succeeds();
    sandbox.write("many.pem", sandbox.read("small.pub").repeat(257));
    sandbox.run("verify --trusted many.pem m").fails("over 256 trusted keys");
}

#[test]
fn round_2_is_accepted_only_when_asked_for_and_is_named() {
    let sandbox = Sandbox::signed();
    sandbox.write("old.key", &golden("key.raw")[..5184]);
    sandbox.write("old", "archive");
    sandbox.run("sign --key old.key old").succeeds();
    for keys in ["--pub k.pub", "--trusted k.pub"] {
        sandbox.run(&format!("verify {keys} old")).exits(1).mentions("--accept-round2");
        let accepting = format!("verify {keys} --accept-round2 m old");
        sandbox.run(&accepting).succeeds().mentions("as a round-2 signature of qTESLA-p-I-r2");
        let records = sandbox.run(&format!("{accepting} --json")).records();
        assert_eq!([&records[0]["round2"], &records[1]["round2"]], [false, true]);
        assert_eq!(records[1]["keys"][0], FINGERPRINT);
    }
    sandbox.write("old", "changed");
    sandbox.run("verify --pub k.pub --accept-round2 old").exits(1);
}

#[test]
fn a_withdrawn_key_is_not_trusted_through_what_is_left_of_it() {
    let old = String::from_utf8(golden("pub.pem")).unwrap();
    let renamed = [".k.pub", "#k.pub#", "k.pub~", "k.pub.bak", "k.pub.revoked", ".qtesla-a1B2c3"];
    let disabled = ["#", "> ", "; ", "REM ", "old = \""].map(|lead| format!("{lead}{old}"));
    let leftovers = renamed.map(|name| (name, old.clone()));
    let sandbox = with_ring();
    for (name, text) in leftovers.into_iter().chain(disabled.map(|text| ("k.pub", text))) {
        let _ = fs::remove_dir_all(sandbox.path("keys"));
        sandbox.write("keys/a.pub", sandbox.read("a.pub"));
        sandbox.write(format!("keys/{name}"), &text);
        sandbox.run("verify --trusted keys m").exits(1).tells(&format!("not trusted: keys/{name}"));
        if name == "k.pub" {
            sandbox.write("ring", [sandbox.read("a.pub"), text.into()].concat());
            sandbox.run("verify --trusted ring m").exits(1).tells("not trusted: ring");
        }
    }
    for (name, ending) in [("K.PEM", "pub.pem"), ("k.der", "pub.der"), ("k.pub.raw", "pub.raw")] {
        sandbox.write(format!("{name}-folder/{name}"), golden(ending));
        sandbox.run(&format!("verify --trusted {name}-folder m")).succeeds();
    }
    sandbox.write("joined", [sandbox.read("a.pub").trim_ascii_end(), old.as_bytes()].concat());
    sandbox.run("verify --trusted joined m").succeeds();
}

#[test]
fn a_certificate_that_forbids_signing_is_trusted_in_no_way() {
    need("openssl");
    let sandbox = Sandbox::with_standard_keys();
    sandbox.write("m.sig", sandbox.read("Ed25519.sig"));
    sandbox.write("policy", "[[signer]]\nkeys = ['cert.pem']");
    for (usage, settings, is_allowed) in [
        ("keyCertSign", "", false),
        ("critical,keyCertSign,cRLSign", "", false),
        ("digitalSignature", "-addreject codeSigning", false),
        ("digitalSignature", "-addtrust serverAuth -addreject anyExtendedKeyUsage", false),
        ("digitalSignature,keyCertSign", "-addreject serverAuth -setalias ours", true),
        ("nonRepudiation", "", true),
    ] {
        let request =
            format!("openssl req -x509 -key Ed25519.key -subj /CN=a -addext keyUsage={usage}");
        sandbox.shell(&format!("{request} | openssl x509 {settings} -out cert.pem")).succeeds();
        for keys in ["--pub cert.pem", "--trusted cert.pem", "--policy policy"] {
            let outcome = sandbox.run(&format!("verify {keys} m"));
            if is_allowed {
                outcome.succeeds()
            } else {
                outcome.fails("forbids signing")
            };
        }
        sandbox.run("convert cert.pem --public --out -").succeeds();
    }
}

#[test]
fn one_signature_meets_one_demand() {
    let sandbox = with_ring();
    sandbox.run("verify --pub k.pub --trusted keys m").exits(1).mentions("no trusted key");
    sandbox.run("verify --pub k.pub --trusted k.pub m").fails("the same key as k.pub");
    sandbox.run("sign --add --key a.key m").succeeds();
    sandbox.run("verify --pub k.pub --trusted keys m").succeeds().mentions("keys/a.pub");
}

#[test]
fn a_wrong_key_beside_other_signatures_is_called_that() {
    let sandbox = with_ring();
    sandbox.shell("rm m.sig; $0 sign --key k.key --key b.key m").succeeds();
    for keys in ["--pub stranger.pub", "--trusted stranger.pub"] {
        let outcome = sandbox.run(&format!("verify {keys} m"));
        outcome.fails("only by other keys").tells(&FINGERPRINT[..16]).never_shows("No such file");
    }
}

#[test]
fn a_bundle_may_be_longer_than_a_key_file() {
    let sandbox = Sandbox::signed();
    let bundle = [stored("golden/qTESLA-p-III.pub.pem").repeat(25), golden("pub.pem")].concat();
    sandbox.write("d/ring.pem", bundle);
    for trusted in ["d", "d/ring.pem"] {
        sandbox.run(&format!("verify --trusted {trusted} m")).succeeds();
    }
    assert_eq!(sandbox.run("inspect --json -r d").succeeds().records().len(), 26);
}
