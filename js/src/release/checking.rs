//! Giving each name of a folder its outcome. `tests/releases` holds these equal to the command's.

use bstr::ByteSlice;
use qtesla_hybrid::{ChecksumList, Companion, Finding, MessageHasher, Name, Policy, SignatureFile};

use super::folder::{Entry, Folder, text};
use super::report::{FileReport, Outcome, Report};
use crate::error::{Failure, Result};
use crate::verdict::Signing;

pub struct Checking<'a> {
    pub folder: &'a Folder<'a>,
    pub policy: &'a Policy,
    pub context: Option<&'a [u8]>,
    pub is_strict: bool,
    pub ignores_missing: bool,
}

impl Checking<'_> {
    /// Every file must have its own signatures.
    pub async fn each_file(&self) -> Result<Report> {
        let mut files = Vec::new();
        for (name, entry) in &self.folder.entries {
            let current = SignatureFile::without_old_ending(name.as_bytes());
            let is_signature = !self.folder.is_signed(name)
                && SignatureFile::subjects(current).any(|(subject, _)| self.folder.has(subject))
                && self.folder.is_signature_like(entry, self.policy).await?;
            let report = match is_signature {
                true => Ok(FileReport::new(text(name), Outcome::Signature)),
                false => self.signed(name, entry, None).await.map(|(report, _)| report),
            };
            let mut report = settled(name, report)?;
            let mut subjects = SignatureFile::subjects(current).map(|(subject, _)| subject);
            if report.outcome == Outcome::Unsigned
                && !subjects.any(|it| self.folder.has(it))
                && let Some((subject, _)) = SignatureFile::subjects(current).last()
            {
                let subject = subject.to_str_lossy();
                report.cause =
                    Some(format!("it is named as a signature of {subject}, which is missing"));
            }
            files.push(report);
        }
        Ok(Report::new(None, files))
    }

    /// Only if the list's signatures hold are its bytes parsed.
    pub async fn by_list(&self, name: &Name, entry: &Entry) -> Result<Report> {
        let mut signed = None;
        let report = async {
            let contents = self.folder.read_list(entry).await?;
            let (report, signatures) = self.signed(name, entry, Some(&contents)).await?;
            if report.outcome == Outcome::Ok {
                signed = Some((ChecksumList::parse(&contents)?, signatures));
            }
            Ok(report)
        };
        let report = settled(name, report.await)?;
        let files = match signed {
            Some((list, signatures)) => self.against(&list, name, &signatures).await?,
            None => Vec::new(),
        };
        Ok(Report::new(Some(report), files))
    }

    /// Also gives the names of the signatures that counted.
    async fn signed(
        &self,
        name: &Name,
        entry: &Entry,
        contents: Option<&[u8]>,
    ) -> Result<(FileReport, Vec<String>)> {
        let (signatures, other_keys) = self.folder.signatures(name, self.policy).await?;
        let keys = Vec::from_iter(self.policy.keys_for(&signatures));
        let mut hasher = MessageHasher::with_optional_context(keys.iter().copied(), self.context)?;
        hasher.reserve(entry.size)?;
        let digest = match contents {
            _ if keys.is_empty() => MessageHasher::new([]).finish(),
            Some(contents) => hasher.update(contents).map(|()| hasher.finish())?,
            None => self.folder.open(entry).digest(hasher).await?,
        };
        let verdict = self.policy.verify_batch(&[(&digest, &signatures)]).remove(0);
        let (outcome, signing) = match Signing::of(verdict, &other_keys) {
            Ok(signing) => (Outcome::Ok, signing),
            Err(signing) if signatures.is_empty() && other_keys.is_empty() => {
                (Outcome::Unsigned, signing)
            }
            Err(signing) => (Outcome::Invalid, signing),
        };
        let counted = signing.files().map(String::from).collect();
        Ok((FileReport { signing: Some(signing), ..FileReport::new(text(name), outcome) }, counted))
    }

    async fn against(
        &self,
        list: &ChecksumList,
        list_path: &Name,
        counted: &[String],
    ) -> Result<Vec<FileReport>> {
        let list_path = list_path.as_bytes();
        let (home, list_name) = list_path.split_at(list_path.rfind("/").map_or(0, |at| at + 1));
        let path_of = |name: &Name| {
            Name::new(&[home, name.as_bytes()].concat()).expect("two names join to a name")
        };
        let exists = |name: &Name| self.folder.entries.contains_key(&path_of(name));

        let mut files = Vec::new();
        for name in list.names() {
            let path = path_of(name);
            let Some(entry) = self.folder.entries.get(&path) else {
                files.push(match list.judge(name, None, exists) {
                    Finding::Missing(None) if self.ignores_missing => {
                        FileReport::new(text(&path), Outcome::Absent)
                    }
                    finding => FileReport::of_finding(text(&path), finding),
                });
                continue;
            };
            let checksums = self.folder.open(entry).checksums(list.hashes(name)).await?;
            let finding = list.judge(name, Some(&checksums), exists);
            files.push(FileReport::of_finding(text(&path), finding));
        }

        for (path, entry) in self.folder.entries.iter().filter(|_| self.is_strict) {
            let name = path.as_bytes().strip_prefix(home).and_then(|name| Name::new(name).ok());
            let is_listed = name.as_ref().is_some_and(|name| list.position(name).is_some());
            let role = name.as_ref().and_then(|name| Companion::of(name, list_name));
            if is_listed || role == Some(Companion::List) || counted.contains(&text(path)) {
                continue;
            }
            let report = match (role, name) {
                (Some(role), _) if self.fits(role, entry).await? => {
                    FileReport::new(text(path), Outcome::Unvouched)
                }
                (_, Some(name)) => {
                    FileReport::of_finding(text(path), list.judge(&name, None, exists))
                }
                (_, None) => FileReport::new(text(path), Outcome::Unlisted),
            };
            files.push(report);
        }
        Ok(files)
    }

    async fn fits(&self, role: Companion, entry: &Entry) -> Result<bool> {
        if role == Companion::Signature {
            return self.folder.is_signature_like(entry, self.policy).await;
        }
        let contents = self.folder.read_list(entry).await;
        Ok(contents.is_ok_and(|text| text.is_empty() || ChecksumList::parse(&text).is_ok()))
    }
}

/// The library's refusal of a file is that file's outcome. The caller's exception ends the run.
fn settled(name: &Name, report: Result<FileReport>) -> Result<FileReport> {
    let Err(Failure::Library(error)) = report else { return report };
    Ok(FileReport::new(text(name), Outcome::Error).because(&error.to_string()))
}
