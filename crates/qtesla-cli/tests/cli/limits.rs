//! Input past a limit is refused with status 2, in little memory.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use crate::manifest::{SIGN, VERIFY, release};
use crate::sandbox::{Outcome, Sandbox};

fn under_a_cap(sandbox: &Sandbox, line: &str) -> Outcome {
    sandbox.shell(&format!("ulimit -c 0; ulimit -d 400000; {line}"))
}

#[test]
fn too_many_names_are_refused_before_they_are_kept() {
    let sandbox = Sandbox::signed();
    sandbox.write("names", "m\n".repeat(4_000_001));
    for command in ["verify --pub k.pub", "sign --key k.key", "inspect"] {
        under_a_cap(&sandbox, &format!("$0 {command} --files-from names")).fails("over 4,000,000");
    }
}

#[test]
fn an_endless_or_huge_file_is_refused() {
    let sandbox = release();
    File::create(sandbox.path("huge")).unwrap().set_len(1 << 40).unwrap();
    for file in ["huge", "/dev/zero"] {
        for (words, limit) in [
            ("verify m --policy", "1 MiB"),
            ("verify m --trusted", "32 MiB"),
            ("verify --pub k.pub --files-from", "256 MiB"),
            ("verify --pub k.pub --sig m.sig --manifest", "256 MiB"),
        ] {
            under_a_cap(&sandbox, &format!("$0 {words} {file}"))
                .fails(&format!("limit is {limit}"));
        }
    }
}

/// 2^30 names lead to the last folder.
#[test]
fn a_diamond_of_links_is_no_endless_walk() {
    let sandbox = release();
    sandbox.write("d/30/a", "a");
    for level in 0..30 {
        fs::create_dir(sandbox.path(format!("d/{level}"))).unwrap();
        for side in ["left", "right"] {
            symlink(format!("../{}", level + 1), sandbox.path(format!("d/{level}/{side}")))
                .unwrap();
        }
    }
    for words in [SIGN, &format!("{VERIFY} --strict")] {
        under_a_cap(&sandbox, &format!("$0 {words}")).fails("over 64 times");
    }
    sandbox.run("keygen --out new --params Ed25519").succeeds();
    for words in [
        "sign --key k.key -r d/0",
        "verify --pub k.pub -r d/0",
        "migrate --pub k.pub --key new.key d/0",
        "inspect -r d/0",
    ] {
        under_a_cap(&sandbox, &format!("$0 {words}")).succeeds();
    }
    sandbox.run("verify --pub k.pub --pub new.pub d/30/a").succeeds();
}
