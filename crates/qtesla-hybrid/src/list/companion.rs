//! The files that lie beside a list, and that no list covers.

use super::name::Name;
use crate::signature_file::SignatureFile;

/// What a name says that a file is to a list. Only the file's contents can confirm it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Companion {
    /// The list itself.
    List,
    /// An earlier list that was moved aside.
    OldList,
    /// A signature of the list, or one that was moved aside.
    Signature,
}

impl Companion {
    /// What `name` is to the list whose file is called `list`, in the same folder.
    pub fn of(name: &Name, list: &[u8]) -> Option<Self> {
        let current = SignatureFile::without_old_ending(name.as_bytes());
        if name.as_bytes() == list {
            Some(Self::List)
        } else if current == list {
            Some(Self::OldList)
        } else {
            let mut subjects = SignatureFile::subjects(current);
            subjects.any(|(subject, _)| subject == list).then_some(Self::Signature)
        }
    }
}
