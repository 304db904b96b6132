//! Messages that JavaScript hands over in pieces.

use js_sys::Uint8Array;
use qtesla_hybrid::{Checksum, Checksummer, Hash, MessageDigest, MessageHasher};
use wasm_bindgen::prelude::*;

use crate::error::Result;

/// The module's memory never shrinks, so a long piece comes in by parts.
const PART: u32 = 1 << 16;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "AsyncIterator<Uint8Array>")]
    pub type Pieces;

    #[wasm_bindgen(method, catch)]
    async fn next(this: &Pieces) -> Result<JsValue, JsValue>;

    type Step;

    #[wasm_bindgen(method, getter)]
    fn value(this: &Step) -> Option<Uint8Array>;
}

impl Pieces {
    pub async fn for_each(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        while let Some(piece) = self.next().await?.unchecked_into::<Step>().value() {
            for start in (0..piece.length()).step_by(PART as usize) {
                take(&piece.subarray(start, start.saturating_add(PART)).to_vec())?;
            }
        }
        Ok(())
    }

    pub async fn digest(&self, mut hasher: MessageHasher) -> Result<MessageDigest> {
        self.for_each(|piece| Ok(hasher.update(piece)?)).await?;
        Ok(hasher.finish())
    }

    pub async fn checksums(&self, hashes: impl IntoIterator<Item = Hash>) -> Result<Vec<Checksum>> {
        let mut checksummer = Checksummer::new(hashes);
        let take = |piece: &[u8]| {
            checksummer.update(piece);
            Ok(())
        };
        self.for_each(take).await?;
        Ok(checksummer.finish())
    }
}
