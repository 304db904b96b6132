//! What became of each name. `lib/types.ts` describes each field.

use qtesla_hybrid::{Ambiguity, Finding};
use serde::Serialize;

use crate::verdict::Signing;

#[derive(Serialize)]
pub struct Report {
    passed: bool,
    list: Option<FileReport>,
    files: Vec<FileReport>,
}

#[derive(Serialize)]
pub struct FileReport {
    pub name: String,
    pub outcome: Outcome,
    pub failed: bool,
    pub cause: Option<String>,
    pub signing: Option<Signing>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Invalid,
    Unsigned,
    Changed,
    Missing,
    Unlisted,
    Contradicted,
    Error,
    Signature,
    Unvouched,
    Absent,
}

impl Report {
    /// A list that passes shows nothing about any file.
    pub fn new(list: Option<FileReport>, files: Vec<FileReport>) -> Self {
        let is_any_checked = files.iter().any(|file| file.outcome == Outcome::Ok);
        let passed = is_any_checked && !list.iter().chain(&files).any(|file| file.failed);
        Self { passed, list, files }
    }
}

impl FileReport {
    pub fn new(name: String, outcome: Outcome) -> Self {
        use Outcome::{Absent, Ok, Signature, Unvouched};
        let failed = !matches!(outcome, Ok | Signature | Unvouched | Absent);
        let cause = outcome.words().map(String::from);
        Self { name, outcome, failed, cause, signing: None }
    }

    pub fn of_finding(name: String, finding: Finding) -> Self {
        let (outcome, detail) = match finding {
            Finding::Matches => (Outcome::Ok, None),
            Finding::Changed => (Outcome::Changed, None),
            Finding::Contradicted => (Outcome::Contradicted, None),
            Finding::Missing(similar) => (Outcome::Missing, similar.map(Ambiguity::explanation)),
            Finding::Unlisted(similar) => (Outcome::Unlisted, similar.map(Ambiguity::explanation)),
            Finding::NoUsableHash => {
                (Outcome::Error, Some("it is listed only under a weak hash, such as SHA-1 or MD5"))
            }
        };
        detail.into_iter().fold(Self::new(name, outcome), Self::because)
    }

    pub fn because(self, detail: &str) -> Self {
        Self { cause: self.cause.as_ref().map(|cause| format!("{cause}: {detail}")), ..self }
    }
}

impl Outcome {
    fn words(self) -> Option<&'static str> {
        Some(match self {
            Self::Ok => return None,
            Self::Invalid => "it is not signed as the trusted keys demand",
            Self::Unsigned => "it has no signature, and no signed list covers it",
            Self::Changed => "its checksum is not the listed one",
            Self::Missing => "it is listed, but missing",
            Self::Unlisted => "it is not in the signed list",
            Self::Contradicted => "it is listed twice, with different checksums",
            Self::Error => "it cannot be checked",
            Self::Signature => "it is another file's signature",
            Self::Unvouched => {
                "it looks like the list's old copy, or like a signature that did not count"
            }
            Self::Absent => "it is listed, but not among these files",
        })
    }
}
