//! Help, completions and the global options.

use crate::sandbox::Sandbox;

const COMMANDS: [&str; 10] = [
    "keygen",
    "sign",
    "verify",
    "migrate",
    "inspect",
    "convert",
    "params",
    "kat",
    "bench",
    "completions",
];

#[test]
fn help_gives_the_commands_the_exit_status_and_the_caveat() {
    let sandbox = Sandbox::empty();
    let help = sandbox.run("--help");
    help.succeeds().mentions("Exit status").mentions("ML-DSA");
    for command in COMMANDS {
        let own = sandbox.run(&format!("{command} --help")).succeeds().stdout();
        help.mentions(&format!("\n  {command:11}  {}", &own[..16]));
    }
    sandbox.run("--version").prints(&format!("qtesla {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_manual_covers_every_option() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cli.md"));
    let options = |text: &str| {
        let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
        Vec::from_iter(words.filter(|word| word.starts_with("--")).map(String::from))
    };
    let documented = options(&manual.unwrap());
    for command in COMMANDS {
        let help = Sandbox::empty().run(&format!("{command} --help")).succeeds().stdout();
        for option in options(&help) {
            assert!(documented.contains(&option), "docs/cli.md lacks {command} {option}");
        }
    }
}

#[test]
fn a_usage_error_exits_2() {
    for (words, cause) in [
        ("", "Usage"),
        ("sing", "sign"),
        ("sign m", "--key"),
        ("verify --pub k.pub", "<FILE>"),
        ("keygen --out k --format jwk", "pem, der, raw"),
        ("params --threads many", "--threads"),
        ("params --backend sse2", "portable"),
    ] {
        Sandbox::empty().run(words).fails(cause).prints("");
    }
}

#[test]
fn global_options_go_before_or_after_the_command() {
    let sandbox = Sandbox::signed();
    let options = "--threads 2 --backend portable --allow-insecure --quiet";
    sandbox.run(&format!("{options} verify --pub k.pub m")).succeeds().prints("");
    sandbox.run(&format!("verify --pub k.pub m {options}")).succeeds().prints("");
}

#[test]
fn a_back_end_that_the_cpu_lacks_is_an_error() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    let outcome = Sandbox::signed().run(&format!("verify --pub k.pub m --backend {foreign}"));
    outcome.fails(&format!("cannot run the {foreign} back end; it has portable"));
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = Sandbox::empty().run(&format!("completions {shell}"));
        script.succeeds().mentions("keygen").mentions("allow-insecure").mentions("upgrade");
    }
}

#[test]
fn an_option_that_needs_another_is_never_silently_dropped() {
    let sandbox = Sandbox::signed();
    sandbox.write("report", "notes");
    sandbox.write("policy", "[[signer]]\nkeys = ['k.pub']");
    sandbox.shell("cat m.sig m > whole; $0 sign --key k.key --manifest SUMS m").succeeds();
    sandbox.assert_unchanged_by(|| {
        for words in [
            "verify --trusted k.pub --out report m",
            "verify --policy policy --out report m",
            "verify --pub k.pub --sig m.sig --out report m",
            "verify --pub k.pub --manifest SUMS --out report",
            "verify --pub k.pub --attached --strict whole",
            "verify --pub k.pub --attached --ignore-missing whole",
            "verify --pub k.pub --out report --strict m",
            "verify --pub k.pub --force m",
            "verify --trusted k.pub --force m",
            "verify --pub k.pub --policy policy m",
            "sign --key k.key --manifest SUMS",
            "convert k.key --public --out new --new-passphrase-file report",
        ] {
            sandbox.run(words).exits(2).prints("");
        }
    });
}
