//! The stock `openssl` program, of version 3 or later.

use crate::passphrases;
use crate::sandbox::{Outcome, Sandbox, golden, need};

fn sandbox_with_openssl() -> Sandbox {
    need("openssl");
    passphrases::sandbox()
}

#[track_caller]
fn openssl(sandbox: &Sandbox, words: &str) -> String {
    Outcome::of(&mut sandbox.program("openssl", words)).succeeds().stdout()
}

/// `openssl pkcs8` would decrypt it and then stop at the unknown algorithm, so this goes by steps.
#[test]
fn openssl_decrypts_our_keys() {
    let sandbox = sandbox_with_openssl();
    sandbox.write("pass", "sesame");
    sandbox.run("convert k.key --out ours --encrypt --passphrase-file pass").succeeds();

    let outline = openssl(&sandbox, "asn1parse -in ours");
    let values = outline.lines().filter(|line| line.contains("prim:") && !line.contains("NULL"));
    let values = Vec::from_iter(values.map(|line| line.rsplit(':').next().unwrap().trim()));
    let ["PBES2", "PBKDF2", salt, "0927C0", "hmacWithSHA256", "aes-256-cbc", iv, data] = values[..]
    else {
        panic!("{outline}")
    };
    let options = format!("digest:SHA256 pass:sesame hexsalt:{salt} iter:600000");
    let options = options.replace(' ', " -kdfopt ");
    let key =
        openssl(&sandbox, &format!("kdf -keylen 32 -kdfopt {options} PBKDF2")).replace(':', "");
    sandbox.write("data", hex::decode(data).unwrap());
    openssl(&sandbox, &format!("enc -d -aes-256-cbc -K {key} -iv {iv} -in data -out plain"));
    assert!(sandbox.read("plain") == golden("key.der"));
}

/// OpenSSL cannot encrypt a qTESLA key, so this takes another scheme's.
#[test]
fn we_decrypt_what_openssl_encrypts() {
    let sandbox = sandbox_with_openssl();
    openssl(&sandbox, "genpkey -algorithm ed25519 -out plain");
    for scheme in [
        "",
        "-scrypt",
        "-v2 aes-128-cbc -v2prf hmacWithSHA512",
        "-v2 aes256 -v2prf hmacWithSHA512-224",
        "-v2 aes256 -v2prf hmacWithSHA512-256",
        "-outform der",
    ] {
        openssl(
            &sandbox,
            &format!("pkcs8 -topk8 -in plain -passout file:pass -out theirs {scheme}"),
        );
        let opened = sandbox.inspect("theirs --passphrase-file pass");
        assert_eq!(opened["fingerprint"], sandbox.inspect("plain")["fingerprint"]);
        sandbox.run("inspect theirs --passphrase-file m").fails("wrong passphrase");
    }
}

#[test]
fn real_rsa_keys_are_named_in_every_form() {
    let sandbox = sandbox_with_openssl();
    openssl(&sandbox, "genrsa -out rsa 2048");
    for form in ["", "-traditional", "-outform der", "-pubout", "-pubout -outform der"] {
        openssl(&sandbox, &format!("rsa -in rsa -out theirs {form}"));
        sandbox.run("sign --key theirs m").fails("theirs: this is an RSA");
    }
}

#[test]
fn other_curves_are_refused_with_the_ones_that_work() {
    let sandbox = sandbox_with_openssl();
    for words in [
        "genpkey -algorithm ed448",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-521",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:secp256k1",
        "ecparam -genkey -name secp521r1",
    ] {
        openssl(&sandbox, &format!("{words} -out theirs"));
        let outcome = sandbox.run("sign --key theirs m");
        outcome.fails("not a qTESLA key").tells("ECDSA-P-256");
    }
    openssl(&sandbox, "ecparam -genkey -name prime256v1 -out theirs");
    sandbox.run("sign --key theirs m").succeeds();
}

#[test]
fn a_compressed_point_is_the_same_key() {
    let sandbox = sandbox_with_openssl();
    sandbox.run("keygen --out ec --params ECDSA-P-256").succeeds();
    openssl(&sandbox, "ec -pubin -in ec.pub -conv_form compressed -out short.pub");
    assert!(sandbox.read("short.pub").len() < sandbox.read("ec.pub").len());
    sandbox.run("verify --pub ec.pub --pub short.pub m").fails("the same key as ec.pub");
}

#[test]
fn weak_encryption_draws_a_warning_until_its_advice_is_taken() {
    let sandbox = sandbox_with_openssl();
    openssl(&sandbox, "genpkey -algorithm ed25519 -out plain");
    for (options, weak) in [("-v2 des3", "3DES"), ("-v2 aes256 -v2prf hmacWithSHA1", "HMAC-SHA1")] {
        openssl(&sandbox, &format!("pkcs8 -topk8 {options} -in plain -passout file:pass -out old"));
        let run = |words| sandbox.run(&format!("{words} --passphrase-file pass --quiet"));
        let sign = "sign --key old --out old.sig m";
        run(sign).succeeds().tells(&format!("uses {weak},")).tells("`qtesla convert --encrypt`");
        run("convert old --encrypt --out old --force").succeeds().tells_nothing();
        run(sign).succeeds().tells_nothing();
    }
}

#[test]
fn other_programs_signatures_are_moved_aside_and_their_keys_refused() {
    let sandbox = sandbox_with_openssl();
    let armoured = |label| format!("-----BEGIN {label}-----\n\niQEz\n-----END {label}-----\n");
    sandbox.write("pgp.sig", armoured("PGP SIGNATURE"));
    sandbox.write("pgp.key", armoured("PGP PRIVATE KEY BLOCK"));
    for words in [
        "ecparam -genkey -name secp521r1 -out ec.key",
        "dgst -sign ec.key -out ec.sig m",
        "base64 -in ec.sig -out base64.sig",
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=a -keyout rsa.key -out rsa.crt",
        "rsa -in rsa.key -traditional -outform der -out rsa.der",
        "pkcs12 -export -inkey rsa.key -in rsa.crt -passout file:pass -out rsa.p12",
        "cms -sign -in m -signer rsa.crt -inkey rsa.key -outform pem -out cms.sig",
    ] {
        openssl(&sandbox, words);
    }
    let sign_over = |name| sandbox.run(&format!("sign --key k.key --out {name} m"));
    for name in ["pgp.sig", "ec.sig", "base64.sig", "cms.sig"] {
        let old = sandbox.read(name);
        sign_over(name).succeeds();
        assert!(sandbox.read(&format!("{name}.old-1")) == old, "{name}");
    }
    sandbox.assert_unchanged_by(|| {
        for name in ["pgp.key", "ec.key", "rsa.key", "rsa.der", "rsa.crt", "rsa.p12"] {
            sign_over(name).fails("holds a key");
        }
    });
}
