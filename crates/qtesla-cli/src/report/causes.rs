//! Why a file did not pass, in words.

use std::path::{Path, PathBuf};

use qtesla_hybrid::{Algorithm, Ambiguity, Fault, KeyId, Objection, Refusal, SignatureFile};
use qtesla_release::{LeftOut, Mismatch, Trust};

use super::failure::Failure;
use super::names::{escaped, key_name, shown, signature_lengths, with_article};

pub fn refusal(refusal: &Refusal, trust: &Trust) -> String {
    let mut causes = match trust.is_short_form() {
        true => against_keys(refusal, trust),
        false => against_signers(refusal, trust),
    };
    if !refusal.other_keys.is_empty() {
        causes.push(format!("there are signatures by other keys: {}", ids(&refusal.other_keys)));
    }
    causes.join("; ")
}

fn against_keys(refusal: &Refusal, trust: &Trust) -> Vec<String> {
    let keys = || trust.policy().keys();
    let is_alternative = |key| trust.file_of_alternative(key).is_some();
    let (alternatives, required): (Vec<_>, Vec<_>) =
        refusal.objections.iter().partition(|objection| is_alternative(&objection.key));
    let word = |objection: &Objection| match keys().count() {
        1 => fault(objection),
        _ => with_key(objection),
    };
    let mut causes = Vec::from_iter(required.into_iter().map(word));
    match alternatives[..] {
        _ if alternatives.len() < keys().filter(|key| is_alternative(key)).count() => {}
        [] => {}
        [objection] => causes.push(word(objection)),
        _ => {
            let older = alternatives.iter().find(|objection| objection.fault == Fault::Round2);
            let hint = older.map(|objection| round2_hint(objection.key.algorithm()));
            causes.push(format!("no trusted key has signed it{}", hint.unwrap_or_default()));
        }
    }
    causes
}

fn against_signers(refusal: &Refusal, trust: &Trust) -> Vec<String> {
    let needed = trust.policy().threshold();
    let mut causes = vec![match &refusal.signers[..] {
        [] if needed == 1 => "no signer has signed it".into(),
        [] => format!("no signer has signed it, and {needed} are needed"),
        names => format!("only {} signed it, and {needed} signers are needed", signer_names(names)),
    }];
    for signer in trust.policy().signers() {
        let is_own =
            |objection: &&Objection| signer.keys.iter().any(|key| key.id() == objection.key.id());
        for objection in refusal.objections.iter().filter(is_own) {
            let cause = match objection.fault {
                Fault::Missing | Fault::Taken => {
                    format!("the signature of {} is missing", key_name(&objection.key))
                }
                _ => with_key(objection),
            };
            causes.push(format!("{}: {cause}", signer_names([&signer.name])));
        }
    }
    causes
}

fn with_key(objection: &Objection) -> String {
    let file = objection.file.as_ref().map(|file| format!(", {}", shown(file.as_ref())));
    format!("{}{}: {}", key_name(&objection.key), file.unwrap_or_default(), fault(objection))
}

fn fault(Objection { key, file, fault, other_makers, .. }: &Objection) -> String {
    let (algorithm, invalid) = (key.algorithm(), qtesla::Error::InvalidSignature);
    let mut cause = match *fault {
        Fault::Missing => "the signature is missing".into(),
        Fault::Form(form) => {
            format!("{} is {form}", shown(file.as_deref().unwrap_or_default().as_ref()))
        }
        Fault::Invalid => invalid.to_string(),
        Fault::Taken => return format!("{invalid}, since it is another key's"),
        Fault::Round2 => format!("{invalid}{}", round2_hint(algorithm)),
        Fault::Length(len) => {
            let is_longer = len > *algorithm.signature_bytes().end();
            format!(
                "{} signature has {} bytes, but {} {}",
                with_article(algorithm),
                signature_lengths(algorithm),
                shown(file.as_deref().unwrap_or_default().as_ref()),
                if is_longer { "is longer".into() } else { format!("has {len}") }
            )
        }
    };
    if !other_makers.is_empty() {
        let makers = Vec::from_iter(other_makers.iter().map(Algorithm::name)).join(" or ");
        cause += &format!("; its length is that of {makers}, so this may be the wrong key");
    }
    cause
}

/// For a refusal that may come from the signer's choice of hash, which no signature shows.
pub fn other_hash(refusal: &Refusal) -> Option<&'static str> {
    let is_possible = |objection: &Objection| {
        objection.key.algorithm() == Algorithm::ECDSA_P384 && objection.fault == Fault::Invalid
    };
    refusal.objections.iter().any(is_possible).then_some(
        "an ECDSA-P-384 signature must be over SHA-384, and `openssl dgst` takes SHA-256 unless it is \
         given -sha384",
    )
}

/// A public key does not show its revision, so an old signature fails for no visible reason.
fn round2_hint(algorithm: Algorithm) -> String {
    let older = algorithm.parameter_set().and_then(|set| set.round2());
    let older = older.map_or(algorithm, Algorithm::from);
    format!("; it would under the older revision, with --params {older} or --accept-round2")
}

/// For a `file` that lacks the files of the signatures that it needs.
pub fn no_signature(file: &Path, refusal: &Refusal, trust: &Trust) -> Failure {
    let is_required = |objection: &&Objection| {
        objection.fault == Fault::Missing
            && trust.is_short_form()
            && trust.file_of_alternative(&objection.key).is_none()
    };
    let key = refusal.objections.iter().find(is_required).map(|objection| &objection.key);
    if !refusal.other_keys.is_empty() {
        let wanted = key.map_or("a trusted key".into(), key_name);
        let others = ids(&refusal.other_keys);
        let cause = format!("it has no signature by {wanted}, only by other keys: {others}");
        return Failure::new(format!("{}: {cause}", shown(file)))
            .help("this may be the wrong key; `qtesla inspect` shows a key's fingerprint");
    }
    let name = |key: Option<KeyId>| {
        let mut path = file.as_os_str().to_owned();
        path.push(SignatureFile::ending(key));
        shown(&PathBuf::from(path))
    };
    let (usual, help) = match key {
        Some(key) => {
            let [own, plain] = [Some(key.id()), None].map(name);
            let [usual, other] =
                if trust.policy().keys().count() > 1 { [own, plain] } else { [plain, own] };
            (usual, format!("the signature of {} is not in {other} either", key_name(key)))
        }
        None => (name(None), "nor is there one under a trusted key's short fingerprint".into()),
    };
    let other_cause = match file.extension().is_some_and(|ending| ending == "sig") {
        true => "if this is itself a signature, the file that it signs is missing",
        false => "if a signed list covers the file, name that with --manifest",
    };
    Failure::new(format!("{usual}: No such file or directory"))
        .help(format!("{help}; {other_cause}"))
}

pub fn mismatch(mismatch: Mismatch, file: &Path, list: &Path) -> String {
    let hint = |ambiguity: Option<Ambiguity>| match ambiguity {
        None => "",
        Some(Ambiguity::Backslashes) => {
            "; the list and the folder differ by a backslash, which parts folders only on Windows"
        }
        Some(Ambiguity::Accents) => {
            "; the list and the folder spell an accent in different Unicode forms, composed and decomposed"
        }
        Some(Ambiguity::Spaces) => "; the spaces at the end of a line count as part of the name",
        Some(Ambiguity::LineEnds) => "; a list's lines must end in LF or CRLF, not in CR alone",
    };
    match mismatch {
        Mismatch::Changed => "its checksum is not the listed one".into(),
        Mismatch::Missing(ambiguity) => format!("it is listed, but missing{}", hint(ambiguity)),
        Mismatch::Unlisted(None) if file.is_dir() && !file.is_symlink() => {
            format!("it is not listed in {}; --recursive takes the files in a folder", shown(list))
        }
        Mismatch::Unlisted(ambiguity) => {
            format!("it is not listed in {}{}", shown(list), hint(ambiguity))
        }
        Mismatch::Contradicted => "it is listed twice, with different checksums".into(),
        Mismatch::NotRegular => "it is listed, but not a regular file".into(),
        Mismatch::AllMissing => "it is signed, but none of its files is there to be checked".into(),
        Mismatch::FilesDiffer => "not every file matches it, so it was not signed".into(),
    }
}

/// For the reasons that deserve a warning with the file's name.
pub fn left_out_alone(reason: LeftOut) -> Option<&'static str> {
    match reason {
        LeftOut::Unvouched => Some(
            "not checked; it looks like the list's old copy, or like a signature that did not count",
        ),
        LeftOut::Leftover => Some("left out, since a killed run left it behind; delete it"),
        LeftOut::OwnOutput => Some("not listed, since this run writes to it"),
        _ => None,
    }
}

pub fn left_out_count(reason: LeftOut, count: usize) -> String {
    match (reason, count) {
        (LeftOut::NotAsked, _) => {
            format!("listed files that were not named, and so not checked: {count}")
        }
        (LeftOut::Absent, _) => {
            format!("listed files that are missing, and so not checked: {count}")
        }
        (LeftOut::Repeat, _) => {
            format!("further names for the same files, which were skipped: {count}")
        }
        (_, 1) => "skipped 1 signature file".into(),
        _ => format!("skipped {count} signature files"),
    }
}

pub fn signer_names<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let quoted = names
        .into_iter()
        .map(|name| format!("\"{}\"", escaped(name.as_bytes(), &[]).replace('"', "\\\"")));
    Vec::from_iter(quoted).join(" and ")
}

fn ids(keys: &[KeyId]) -> String {
    Vec::from_iter(keys.iter().map(KeyId::to_string)).join(", ")
}
