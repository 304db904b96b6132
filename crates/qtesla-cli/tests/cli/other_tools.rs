//! Sound files as other tools write them: each is read, or named for what it is.

use qtesla::pkcs8::der::pem;

use crate::sandbox::{SEED, STANDARD_SCHEMES, Sandbox};

fn der(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    pem::decode_vec(&sandbox.read(name)).unwrap().1
}

#[test]
fn a_signature_in_base64_or_hex_verifies() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.write("k.sig", sandbox.read("m.sig"));
    for scheme in STANDARD_SCHEMES.into_iter().chain(["k"]) {
        for spell in [
            "base64",
            "base64 | tr -d '\\n='",
            "base64 | tr +/ -_",
            "od -An -v -tx1",
            "base64 | iconv -t UTF-16",
        ] {
            sandbox.shell(&format!("cat {scheme}.sig | {spell} > m.sig")).succeeds();
            sandbox.run(&format!("verify -p {scheme}.pub m")).succeeds();
            sandbox.run(&format!("verify -p {scheme}.pub -s m.sig k.pub")).exits(1);
        }
        assert_eq!(sandbox.inspect("m.sig")["kind"], "signature");
    }
}

#[test]
fn a_walk_takes_text_for_a_signature_only_if_it_spells_one() {
    let sandbox = Sandbox::signed();
    sandbox.shell("mkdir d && cp m d && base64 m.sig > d/m.sig").succeeds();
    sandbox.run("verify -p k.pub -r d").succeeds();
    sandbox.assert_unchanged_by(|| _ = sandbox.run("sign -k k.key --no-clobber -r d").succeeds());
    sandbox.shell("base64 k.pub > d/m.0123456789abcdef.sig").succeeds();
    sandbox.run("verify -p k.pub -r d").exits(2);
}

#[test]
fn a_signature_in_another_form_is_named() {
    let sandbox = Sandbox::with_standard_keys();
    for (contents, form) in [
        (&b"-----BEGIN PGP SIGNATURE-----\n\niQ==\n"[..], "gpg --verify"),
        (b"-----BEGIN SSH SIGNATURE-----\n", "ssh-keygen -Y verify"),
        (b"untrusted comment: verify with k.pub\nRWQ=\n", "signify or minisign"),
        (b"{\"base64Signature\": \"MEU=\"}", "JSON"),
        (b"<html>404</html>", "is text, but not a signature"),
        (&[0x85; 64], "bare r and s"),
    ] {
        sandbox.write("m.sig", contents);
        sandbox.run("verify -p ECDSA-P-256.pub m").exits(1).mentions(form);
    }
    sandbox.shell("openssl dgst -sign ECDSA-P-384.key -out m.sig m").succeeds();
    sandbox.run("verify -p ECDSA-P-384.pub m").exits(1).tells("-sha384");
}

#[test]
fn a_bare_ml_dsa_key_is_named_and_then_read() {
    let sandbox = Sandbox::with_standard_keys();
    for (scheme, len) in [("ML-DSA-44", 1312), ("ML-DSA-65", 1952), ("ML-DSA-87", 2592)] {
        let public = der(&sandbox, &format!("{scheme}.pub"));
        sandbox.write("bare.pub", &public[public.len() - len..]);
        let verify = format!("verify -p bare.pub -s {scheme}.sig m");
        sandbox.run(&verify).fails(&format!("--params {scheme}")).never_shows("damaged");
        sandbox.run(&format!("{verify} --params {scheme}")).succeeds();

        sandbox.write("bare.pub", vec![0; len]);
        sandbox.run(&format!("{verify} --params {scheme}")).exits(2);
    }
}

#[test]
fn a_key_in_another_text_form_is_named_and_not_called_truncated() {
    let sandbox = Sandbox::empty();
    for (contents, form) in [
        ("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 user@example.org\n", "OpenSSH"),
        ("ecdsa-sha2-nistp256 AAAAE2VjZHNh\n", "OpenSSH"),
        ("untrusted comment: signify public key\nRWQ=\n", "signify or minisign"),
        ("{\"kty\": \"OKP\", \"crv\": \"Ed25519\"}", "JWK"),
        ("11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=\n", "Base64"),
        ("Not found.\n", "it is text"),
    ] {
        sandbox.write("k.pub", contents);
        sandbox.run("inspect k.pub").fails(form).never_shows("truncated");
    }
}

#[test]
fn an_ecdsa_secret_may_have_a_sign_byte_and_a_point_may_not_be_compact() {
    let sandbox = Sandbox::with_standard_keys();
    let fingerprint = |fields: &str| {
        let fields = format!("020101{fields}{}a00a06082a8648ce3d030107", "a5".repeat(32));
        sandbox.write("k", hex::decode(format!("30{:02x}{fields}", fields.len() / 2)).unwrap());
        sandbox.inspect("k")["fingerprint"].clone()
    };
    assert_eq!(fingerprint("042100"), fingerprint("0420"));

    let public = der(&sandbox, "ECDSA-P-256.pub");
    for (first, status) in [(2, 0), (5, 2)] {
        let parts = [&[0x30, 0x39], &public[2..23], &[3, 0x22, 0, first], &public[27..59]];
        sandbox.write("k", parts.concat());
        sandbox.run("inspect k").exits(status);
    }
}

#[test]
fn what_openssl_wrote_is_never_called_damaged() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox
        .shell("cp ECDSA-P-256.key ec && openssl req -x509 -key ec -subj /CN=a -out crt")
        .succeeds();
    for (words, way_out) in [
        ("ec -in ec -conv_form hybrid", "-ec_conv_form uncompressed"),
        ("ec -in ec -conv_form hybrid -pubout", "-ec_conv_form uncompressed"),
        ("ec -in ec -param_enc explicit -pubout", "-ec_param_enc named_curve"),
        ("ecparam -name secp256k1 -genkey -noout", "1.3.132.0.10"),
        ("req -new -key ec -subj /CN=a -outform der", "a certificate request"),
        ("cms -sign -in m -signer crt -inkey ec -outform der", "CMS"),
        ("cms -sign -stream -nodetach -in m -signer crt -inkey ec -outform der", "CMS"),
        ("pkcs8 -topk8 -in ec -v2 camellia-256-cbc -passout pass:x", "openssl pkcs8"),
    ] {
        sandbox.shell(&format!("openssl {words} -out made")).succeeds();
        sandbox.run("convert made --public --out -").fails(way_out).never_shows("damaged");
    }
}

#[test]
fn a_short_bare_key_is_read_once_its_scheme_is_named() {
    let sandbox = Sandbox::with_standard_keys();
    for (scheme, len) in [("Ed25519", 32), ("ECDSA-P-256", 65)] {
        let public = der(&sandbox, &format!("{scheme}.pub"));
        sandbox.write("bare", &public[public.len() - len..]);
        sandbox.run(&format!("verify -p bare -s {scheme}.sig m --params {scheme}")).succeeds();
    }
    sandbox.write("seed", hex::decode(SEED).unwrap());
    for scheme in ["Ed25519", "ML-DSA-65"] {
        sandbox.run(&format!("keygen --force -o new --seed {SEED} --params {scheme}")).succeeds();
        sandbox.run(&format!("sign --force -k seed m --params {scheme}")).succeeds();
        sandbox.run("verify -p new.pub m").succeeds();
    }
}
