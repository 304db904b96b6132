//! Policies, and single messages under them.

use std::rc::Rc;

use js_sys::{Promise, Uint8Array};
use qtesla_hybrid::{Key, MessageHasher, Policy, SignatureFile};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::error::{Result, promise, to_js};
use crate::key::NativeKey;
use crate::reading::Pieces;
use crate::verdict::Signing;

/// wasm-bindgen can pass several objects only by consuming them, so keys are lent one at a time.
#[wasm_bindgen]
#[derive(Default)]
pub struct NativeKeys(Vec<Key>);

#[wasm_bindgen]
pub struct NativePolicy(pub(crate) Rc<Policy>);

#[derive(Serialize)]
struct PolicyFacts<'a> {
    threshold: usize,
    signers: Vec<SignerFacts<'a>>,
}

#[derive(Serialize)]
struct SignerFacts<'a> {
    name: &'a str,
    fingerprints: Vec<String>,
}

#[derive(Serialize)]
struct Judged {
    passed: bool,
    signing: Signing,
}

#[wasm_bindgen]
impl NativeKeys {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(&mut self, key: &NativeKey) {
        self.0.push(key.key.clone());
    }
}

#[wasm_bindgen]
impl NativePolicy {
    #[wasm_bindgen(js_name = allOf)]
    pub fn all_of(keys: NativeKeys, accepts_round2: bool) -> Result<Self> {
        Ok(Self(Policy::all_of(keys.0)?.accept_round2(accepts_round2).into()))
    }

    #[wasm_bindgen(js_name = anyOf)]
    pub fn any_of(keys: NativeKeys, accepts_round2: bool) -> Result<Self> {
        Ok(Self(Policy::any_of(keys.0)?.accept_round2(accepts_round2).into()))
    }

    /// The paths of the keys that a policy file names, each once.
    #[wasm_bindgen(js_name = keyPaths)]
    pub fn key_paths(file: &[u8]) -> Result<Vec<String>> {
        Ok(Policy::key_paths(file)?)
    }

    /// `keys` are in the order of [`Self::key_paths`].
    #[wasm_bindgen(js_name = fromToml)]
    pub fn from_toml(file: &[u8], keys: NativeKeys, accepts_round2: bool) -> Result<Self> {
        let mut keys = keys.0.into_iter();
        let next = |_: &str| Result::<_>::Ok(keys.next().expect("there is one for each path"));
        Ok(Self(Policy::from_toml(file, next)?.accept_round2(accepts_round2).into()))
    }

    pub fn facts(&self) -> JsValue {
        let signers = self.0.signers().iter().map(|signer| SignerFacts {
            name: &signer.name,
            fingerprints: signer.keys.iter().map(|key| key.fingerprint().to_string()).collect(),
        });
        to_js(&PolicyFacts { threshold: self.0.threshold(), signers: signers.collect() })
    }

    pub fn verify(
        &self,
        signatures: Vec<Uint8Array>,
        message: Pieces,
        context: Option<Vec<u8>>,
    ) -> Promise {
        let policy = self.0.clone();
        let most = SignatureFile::most_bytes(policy.keys()) as u32;
        let file = |(number, bytes): (usize, &Uint8Array)| SignatureFile {
            name: number.to_string().into(),
            key: None,
            bytes: bytes.subarray(0, most).to_vec(),
        };
        let files = Vec::from_iter(signatures.iter().enumerate().map(file));
        promise(async move {
            let digest = message
                .digest(MessageHasher::with_optional_context(policy.keys(), context.as_deref())?)
                .await?;
            let signing = Signing::of(policy.verify_batch(&[(&digest, &files)]).remove(0), &[]);
            Ok(to_js(&Judged { passed: signing.is_ok(), signing: signing.unwrap_or_else(|it| it) }))
        })
    }
}
