//! Releases whose files JavaScript holds.

mod checking;
mod folder;
mod report;

use js_sys::{Promise, Uint8Array};
use qtesla_hybrid::{ChecksumList, Hash, MessageHasher, Name};
use wasm_bindgen::prelude::*;

use crate::error::{Failure, promise, to_js};
use crate::policy::NativePolicy;
use checking::Checking;
use folder::{Files, Folder};

/// With neither `finds_list` nor a `list`, each file must have its own signatures.
#[wasm_bindgen(js_name = verifyRelease)]
pub fn verify_release(
    policy: &NativePolicy,
    files: Files,
    list: Option<String>,
    finds_list: bool,
    is_strict: bool,
    ignores_missing: bool,
    context: Option<Vec<u8>>,
) -> Promise {
    let policy = policy.0.clone();
    promise(async move {
        let (policy, context) = (&*policy, context.as_deref());
        MessageHasher::with_optional_context(policy.keys(), context)?;
        let folder = &Folder::new(&files)?;
        let checking = Checking { folder, policy, context, is_strict, ignores_missing };
        let named = list.map(|path| Name::new(path.as_bytes())).transpose()?;
        let list = if finds_list { folder.likeliest_list().await? } else { named.as_ref() };
        let Some(list) = list else {
            return Ok(to_js(&checking.each_file().await?));
        };
        let entry = folder.entries.get(list);
        let entry = entry.ok_or_else(|| Failure::new("the list is not among the files"))?;
        Ok(to_js(&checking.by_list(list, entry).await?))
    })
}

#[wasm_bindgen(js_name = writeList)]
pub fn write_list(files: Files, hash: String) -> Promise {
    promise(async move {
        let hash = match &*hash {
            "SHA-256" => Hash::Sha256,
            "SHA-384" => Hash::Sha384,
            "SHA-512" => Hash::Sha512,
            _ => return Err(Failure::new(r#"the hash must be "SHA-256", "SHA-384" or "SHA-512""#)),
        };
        let mut entries = Vec::new();
        for (name, index) in files.by_name()? {
            entries.push((name, files.open(index, None).checksums([hash]).await?.remove(0)));
        }
        let list = ChecksumList::write(entries.iter().map(|(name, checksum)| (name, checksum)));
        Ok(Uint8Array::from(&list[..]).into())
    })
}
