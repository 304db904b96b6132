//! A policy's verdict, as plain data. `lib/types.ts` describes each field.

use qtesla_hybrid::{Algorithm, Fault, KeyId, Objection, ValidSignature, Verdict};
use serde::Serialize;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Signing {
    signers: Vec<String>,
    signatures: Vec<Valid>,
    problems: Vec<Problem>,
    other_keys: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Valid {
    fingerprint: String,
    file: String,
    is_round2: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    fingerprint: String,
    file: Option<String>,
    fault: &'static str,
    cause: String,
}

impl Signing {
    /// `other_keys` have signatures that the policy was not shown.
    pub fn of(verdict: Verdict, other_keys: &[KeyId]) -> Result<Self, Self> {
        match verdict {
            Verdict::Accepted(approval) => Ok(Self {
                signers: approval.signers,
                signatures: approval.signatures.iter().map(Valid::of).collect(),
                ..Self::default()
            }),
            Verdict::Refused(refusal) => Err(Self {
                signers: refusal.signers,
                signatures: Vec::new(),
                problems: refusal.objections.iter().map(Problem::of).collect(),
                other_keys: other_keys.iter().map(KeyId::to_string).collect(),
            }),
        }
    }

    /// The names of the signatures that counted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.signatures.iter().map(|valid| &*valid.file)
    }
}

impl Valid {
    fn of(ValidSignature { key, file, is_round2, .. }: &ValidSignature) -> Self {
        let (fingerprint, file) = (key.fingerprint().to_string(), file.display().to_string());
        Self { fingerprint, file, is_round2: *is_round2 }
    }
}

impl Problem {
    fn of(Objection { key, file, fault, other_makers, .. }: &Objection) -> Self {
        let algorithm = key.algorithm();
        let (fault, mut cause) = match fault {
            Fault::Missing | Fault::Taken => ("missing", "the signature is missing".into()),
            Fault::Invalid => ("invalid", "the signature does not verify".into()),
            Fault::Form(form) => ("malformed", format!("the signature is {form}")),
            Fault::Length(_) => {
                ("malformed", format!("the signature does not have the length of {algorithm}'s"))
            }
            Fault::Round2 => (
                "round2",
                "the signature verifies only under the round-2 revision, which does not bind a \
                 signature to its key"
                    .into(),
            ),
        };
        if fault != "missing" && !other_makers.is_empty() {
            let makers = Vec::from_iter(other_makers.iter().map(Algorithm::name)).join(" or ");
            cause += &format!("; its length is that of {makers}, so this may be the wrong key");
        }
        let file =
            file.as_ref().filter(|_| fault != "missing").map(|file| file.display().to_string());
        Self { fingerprint: key.fingerprint().to_string(), file, fault, cause }
    }
}
