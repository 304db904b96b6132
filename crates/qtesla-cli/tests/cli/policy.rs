//! `--policy`, and signing in turn.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::sandbox::{Sandbox, golden, stored};

const TWO_OF_THREE: &str = "threshold = 2
[[signer]]
name = 'first'
keys = ['../k.pub', '../ML-DSA-44.pub']
[[signer]]
name = 'second'
keys = ['../Ed25519.pub']
[[signer]]
name = 'third'
keys = ['../ECDSA-P-256.pub']";
const VERIFY: &str = "verify --policy conf/policy.toml";

fn with_policy() -> Sandbox {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.write("conf/policy.toml", TWO_OF_THREE);
    sandbox.write("d/a", "a");
    sandbox
}

#[test]
fn maintainers_who_sign_a_list_in_turn_meet_the_threshold() {
    let sandbox = with_policy();
    let verify = || sandbox.run(&format!("{VERIFY} --manifest d/SUMS --strict --json"));
    sandbox.run("sign --key k.key --manifest d/SUMS d").succeeds();
    let pair = || ["d/SUMS", "d/SUMS.sig"].map(|name| sandbox.read(name));
    let first = pair();
    sandbox.run("sign --add --key Ed25519.key --manifest d/SUMS d").succeeds();
    verify().exits(1).mentions("the signature of ML-DSA-44 key").never_shows("qTESLA");

    sandbox.run("sign --add --key ML-DSA-44.key --manifest d/SUMS").succeeds();
    for record in &verify().succeeds().records()[..2] {
        assert_eq!(record["signers"], json!(["first", "second"]));
        assert_eq!(record["keys"].as_array().unwrap().len(), 3);
    }
    assert!(pair() == first);
}

#[test]
fn a_list_gets_no_further_signature_unless_its_files_match() {
    for change in ["echo b > d/a", "rm d/a", "echo b > d/b"] {
        let sandbox = with_policy();
        sandbox.shell(&format!("$0 sign --key k.key --manifest d/SUMS d; {change}")).succeeds();
        let outcome = sandbox.run("sign --add --key Ed25519.key --manifest d/SUMS d");
        outcome.exits(1).mentions("d/SUMS: FAILED");
        sandbox.shell("ls d/SUMS*").prints("d/SUMS\nd/SUMS.sig\n");
    }
    with_policy().run("sign --add --key k.key --manifest d/SUMS d").fails("d/SUMS: No such file");
}

#[test]
fn too_few_give_1_and_no_signature_at_all_gives_2() {
    let sandbox = with_policy();
    let verify = || sandbox.run(&format!("{VERIFY} d/a"));
    verify().fails("d/a.sig: No such file");
    sandbox.run("sign --add --key ML-DSA-87.key d/a").succeeds();
    verify().exits(1).mentions("by other keys");
    sandbox.run("sign --add --key Ed25519.key d/a").succeeds();
    verify().exits(1).mentions("only \"second\" signed it");
    sandbox.run("sign --key Ed25519.key d/a").succeeds();
    verify().exits(1).never_shows("does not verify");
    sandbox.run("sign --key ECDSA-P-256.key d/a").succeeds();
    verify().succeeds().prints("d/a: OK, signed by \"second\" and \"third\"\n");

    sandbox.shell("$0 sign --force --key ECDSA-P-256.key --out d/a.sig m").succeeds();
    verify().exits(1).mentions("d/a.sig: the signature does not verify");
    sandbox.run(&format!("{VERIFY} --sig d/a.sig d/a")).fails("--sig is for a single key");
}

#[test]
fn a_migration_follows_a_policy() {
    let sandbox = with_policy();
    let migrate = || sandbox.run("migrate --json --policy conf/policy.toml --key ML-DSA-65.key d");
    sandbox.run("sign --key Ed25519.key d/a").succeeds();
    migrate().exits(1);
    sandbox.run("verify --pub ML-DSA-65.pub d/a").exits(1);
    sandbox.run("sign --add --key ECDSA-P-256.key d/a").succeeds();
    assert_eq!(migrate().succeeds().records()[0]["signers"], json!(["second", "third"]));
    sandbox.run("verify --pub ML-DSA-65.pub d/a").succeeds();

    sandbox.run("keygen --allow-insecure --out weak --params qTESLA-I-s").succeeds();
    sandbox.write("weak.toml", "[[signer]]\nkeys = ['weak.pub']");
    sandbox.run("migrate --allow-insecure --policy weak.toml --key k.key d").fails("vouch for");
}

#[test]
fn a_policy_that_does_not_demand_what_it_seems_to_is_refused() {
    let sandbox = Sandbox::with_standard_keys();
    sandbox.write("raw.pub", golden("pub.raw"));
    sandbox.write("two.pem", [golden("pub.pem"), sandbox.read("Ed25519.pub")].concat());
    let certificate = |set| stored(&format!("interop/1.70-qTESLA-{set}.cert.pem"));
    sandbox.write("chain.pem", [certificate("p-I"), certificate("p-III")].concat());
    sandbox.write("mixed.pem", [golden("pub.pem"), certificate("p-III")].concat());
    sandbox.write("gated.pub", stored("golden/RingTesla-I.pub.pem"));
    let signer = |keys: &str| format!("[[signer]]\nname = 'a'\nkeys = [{keys}]\n");
    let one = signer("'k.pub'");
    for (policy, cause) in [
        (String::new(), "no signer"),
        (format!("treshold = 1\n{one}"), "line 1: unknown field `treshold`"),
        (format!("{one}threshold = 1"), "line 4: unknown field `threshold`"),
        (format!("threshold = 0\n{one}"), "from 1 to the number of signers"),
        (format!("threshold = -1\n{one}"), "from 1 to the number of signers"),
        (format!("threshold = 2\n{one}"), "from 1 to the number of signers"),
        (format!("threshold = 2\n{one}{}", signer("'raw.pub'")), "could count twice"),
        (signer(""), "has no key"),
        (signer("'k.pub', 'raw.pub'"), "twice"),
        (signer("'two.pem'"), "two.pem: the file holds several keys"),
        (signer("'chain.pem'"), "several keys"),
        (signer("'mixed.pem'"), "several keys"),
        (signer("'k.key'"), "k.key: this is a secret key"),
        (signer("'gone.pub'"), "gone.pub: No such file"),
        (signer("'gated.pub'"), "--allow-insecure"),
        (one.repeat(257), "over 256"),
        (signer(&String::from_iter((0..257).map(|n| format!("'{n}',")))), "over 256"),
    ] {
        sandbox.write("policy", policy);
        sandbox.run("verify --policy policy m").fails(cause).prints("");
    }
    sandbox.write("policy", format!("{one}{}", signer("'raw.pub', 'Ed25519.pub'")));
    sandbox.run("verify --policy policy m").succeeds();
}

#[test]
fn a_policy_reads_however_it_was_saved_and_wherever_it_is_linked() {
    let sandbox = Sandbox::signed();
    let text = "\u{feff}[[signer]]\r\nname = \"a\\u001b[2J\\nm: OK\"\r\nkeys = [\"../k.pub\"]\r\n";
    sandbox.write("conf/narrow", text);
    sandbox.write("conf/wide", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    symlink("conf/narrow", sandbox.path("link")).unwrap();
    for policy in ["conf/narrow", "conf/wide", "link"] {
        let outcome = sandbox.run(&format!("verify --policy {policy} m"));
        outcome.succeeds().prints("m: OK, signed by \"a\\u{1b}[2J\\nm: OK\"\n");
    }
}

#[test]
fn a_secret_in_a_policy_is_not_repeated() {
    let sandbox = Sandbox::with_standard_keys();
    let key = String::from_utf8(sandbox.read("Ed25519.key")).unwrap();
    let digits = key.lines().nth(1).unwrap();
    for policy in [
        key.clone(),
        format!("[[signer]]\nkeys = ['''{key}''']"),
        format!("[[signer]]\nkeys = '{digits}'"),
        format!("threshold = '{digits}'"),
    ] {
        sandbox.write("policy", policy);
        sandbox.run("verify --policy policy m").exits(2).never_shows(&digits[30..44]);
    }
}

#[test]
fn the_golden_policy_holds() {
    let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/../../vectors/golden");
    let mut command = Sandbox::empty().command("verify --policy policy.toml --manifest SHA256SUMS");
    let outcome = crate::sandbox::Outcome::of(command.current_dir(golden));
    outcome.succeeds().mentions("signed by \"category 1\" and \"category 3\"");
}
