//! Why a file's signatures do not meet a policy.

use qtesla_hybrid::{Algorithm, Fault, Objection, Refusal};

use super::names::{key_ids, key_name, shown, signature_lengths, signer_names, with_article};
use crate::trust::Trust;

/// How a front end is told to accept a signature of this round-2 set, such as `--accept-round2`.
pub type Round2Option = fn(Algorithm) -> String;

/// Who has signed, and which signatures are missing or bad.
pub fn refusal(refusal: &Refusal, trust: &Trust, option: Round2Option) -> String {
    let mut causes = match trust.is_short_form() {
        true => against_keys(refusal, trust, option),
        false => against_signers(refusal, trust, option),
    };
    if !refusal.other_keys.is_empty() {
        causes
            .push(format!("there are signatures by other keys: {}", key_ids(&refusal.other_keys)));
    }
    causes.join("; ")
}

fn against_keys(refusal: &Refusal, trust: &Trust, option: Round2Option) -> Vec<String> {
    let keys = || trust.policy().keys();
    let is_alternative = |key| trust.file_of_alternative(key).is_some();
    let (alternatives, required): (Vec<_>, Vec<_>) =
        refusal.objections.iter().partition(|objection| is_alternative(&objection.key));
    let word = |objection: &Objection| match keys().count() {
        1 => fault(objection, option),
        _ => with_key(objection, option),
    };
    let mut causes = Vec::from_iter(required.into_iter().map(word));
    match alternatives[..] {
        _ if alternatives.len() < keys().filter(|key| is_alternative(key)).count() => {}
        [] => {}
        [objection] => causes.push(word(objection)),
        _ => {
            let older = alternatives.iter().find(|objection| objection.fault == Fault::Round2);
            let hint = older.map(|objection| round2_hint(objection.key.algorithm(), option));
            causes.push(format!("no trusted key has signed it{}", hint.unwrap_or_default()));
        }
    }
    causes
}

fn against_signers(refusal: &Refusal, trust: &Trust, option: Round2Option) -> Vec<String> {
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
                _ => with_key(objection, option),
            };
            causes.push(format!("{}: {cause}", signer_names([&signer.name])));
        }
    }
    causes
}

fn with_key(objection: &Objection, option: Round2Option) -> String {
    let file = objection.file.as_ref().map(|file| format!(", {}", shown(file.as_ref())));
    format!(
        "{}{}: {}",
        key_name(&objection.key),
        file.unwrap_or_default(),
        fault(objection, option)
    )
}

/// What is wrong with one key's signature.
pub fn fault(objection: &Objection, option: Round2Option) -> String {
    let Objection { key, file, fault, other_makers, .. } = objection;
    let (algorithm, invalid) = (key.algorithm(), qtesla::Error::InvalidSignature);
    let mut cause = match *fault {
        Fault::Missing => "the signature is missing".into(),
        Fault::Form(form) => {
            format!("{} is {form}", shown(file.as_deref().unwrap_or_default().as_ref()))
        }
        Fault::Invalid => invalid.to_string(),
        Fault::Taken => return format!("{invalid}, since it is another key's"),
        Fault::Round2 => format!("{invalid}{}", round2_hint(algorithm, option)),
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
fn round2_hint(algorithm: Algorithm, option: Round2Option) -> String {
    let older = algorithm.round2().unwrap_or(algorithm);
    format!("; it would under the older revision, with {}", option(older))
}
