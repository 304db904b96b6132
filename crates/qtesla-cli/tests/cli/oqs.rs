//! Open Quantum Safe's files, in `vectors/oqs/`, and its hybrids as keys of our own.

use crate::sandbox::{Sandbox, stored};

/// The fork's name, and ours in the final revision.
const NAMES: [(&str, &str); 4] = [
    ("qteslapi", "qTESLA-p-I"),
    ("qteslapiii", "qTESLA-p-III"),
    ("p256_qteslapi", "p256_qteslapi"),
    ("p384_qteslapiii", "p384_qteslapiii"),
];
const RELEASES: [(&str, &str); 2] = [("2020-08", ""), ("2019-10", "-r2")];

/// Holds `m`, its signature `m.sig`, and the files with the `endings` under those names.
fn unpacked(release: &str, name: &str, endings: &[&str]) -> Sandbox {
    let sandbox = Sandbox::empty();
    let file = |ending| stored(&format!("oqs/{release}/{name}.{ending}"));
    sandbox.write("m", stored("oqs/message.txt"));
    sandbox.write("m.sig", file("sig"));
    endings.iter().for_each(|ending| sandbox.write(ending, file(ending)));
    sandbox
}

#[test]
fn each_signature_verifies_under_its_certificate_and_migrates() {
    for (release, revision) in RELEASES {
        for (theirs, ours) in NAMES {
            let (sandbox, ours) =
                (unpacked(release, theirs, &["crt"]), format!("{ours}{revision}"));
            let facts = sandbox.inspect("crt");
            assert_eq!([&facts["params"], &facts["signature_algorithm"]], [&ours; 2]);
            assert!(
                sandbox.inspect("m.sig")["candidates"].as_array().unwrap().contains(&ours.into())
            );
            sandbox.run("verify --pub crt --sig m.sig crt").exits(1);
            sandbox.run("keygen --params ML-DSA-44 --out new").succeeds();
            sandbox.run("migrate --pub crt --key new.key m").succeeds();
            sandbox.run("verify --pub crt --pub new.pub m").succeeds();
        }
    }
}

#[test]
fn their_secret_keys_sign_and_a_hybrid_is_written_as_they_wrote_it() {
    for (release, _) in RELEASES {
        for name in ["qteslapi", "p256_qteslapi"] {
            let sandbox = unpacked(release, name, &["key", "crt"]);
            sandbox.run("sign --key key crt").succeeds();
            sandbox.run("verify --pub crt crt").succeeds();
            sandbox.run("convert key --out copy").succeeds();
            assert_eq!(sandbox.read("copy") == sandbox.read("key"), name != "qteslapi");
        }
    }
    let sandbox = unpacked("2020-08", "p256_qteslapi", &["key", "pub"]);
    sandbox.run("convert key --public --out copy").succeeds();
    assert!(sandbox.read("copy") == sandbox.read("pub"));
}

#[test]
fn a_round_2_hybrid_upgrades_and_its_old_signatures_are_explained() {
    let sandbox = unpacked("2019-10", "p256_qteslapi", &["key"]);
    sandbox.run("convert key --upgrade --out new.key").succeeds();
    sandbox.run("convert new.key --public --out new.pub").succeeds();
    assert_eq!(sandbox.inspect("new.pub")["params"], "p256_qteslapi");
    sandbox.run("verify --pub new.pub m").exits(1).mentions("--params p256_qteslapi-r2");
    sandbox.run("verify --pub new.pub m --params p256_qteslapi-r2").succeeds();
    sandbox
        .run("verify --pub new.pub m --accept-round2")
        .succeeds()
        .prints("m: OK, as a round-2 signature of p256_qteslapi-r2\n");
}

#[test]
fn no_option_gives_out_a_half() {
    let sandbox = unpacked("2020-08", "p256_qteslapi", &["key", "crt"]);
    sandbox.run("convert key --format raw --out half").fails("hybrid");
    for half in ["qTESLA-p-I", "ECDSA-P-256"] {
        sandbox
            .run(&format!("convert key --params {half} --out half"))
            .fails("a p256_qteslapi key");
    }
    sandbox.run("verify --pub crt --attached --out half m").fails("only for qTESLA");
    assert_eq!(sandbox.names(), ["crt", "key", "m", "m.sig"]);
}

#[test]
fn a_byte_more_or_less_is_named_as_the_cause() {
    let sandbox = unpacked("2020-08", "p256_qteslapi", &["crt"]);
    let whole = sandbox.read("m.sig");
    for changed in [[&whole[..], b"\n"].concat(), whole[..whole.len() - 1].into()] {
        sandbox.write("m.sig", changed);
        sandbox.run("verify --pub crt m").exits(1).mentions("cut short, or have bytes after it");
    }
}

#[test]
fn what_is_not_supported_is_named() {
    let sandbox = unpacked("2020-08", "p256_qteslapi", &["cms"]);
    sandbox.write("rsa.pub", stored("oqs/2020-08/rsa3072_qteslapi.pub"));
    sandbox.run("verify --pub rsa.pub m").fails("rsa3072_qteslapi");
    sandbox.run("inspect cms").fails("CMS").never_shows("damaged");
}

#[test]
fn the_stored_hybrid_opens() {
    let sandbox = Sandbox::empty();
    for name in ["key.pem", "pub.pem", "sig"] {
        sandbox.write(name, stored(&format!("golden/p256_qteslapi.{name}")));
    }
    sandbox.write("m", stored("golden/message.txt"));
    sandbox.run("verify --pub pub.pem --sig sig m").succeeds();
    sandbox.run("sign --key key.pem m").succeeds();
    sandbox.run("verify --pub pub.pem m").succeeds();
}
