//! Keys of every scheme. A secret comes in as an owned buffer, so that our copy can be wiped.

use js_sys::{Promise, Uint8Array};
use qtesla_hybrid::qtesla::keyfile::Format;
use qtesla_hybrid::qtesla::{Config, KeyKind, VerifyingKey};
use qtesla_hybrid::{Algorithm, Certificate, Key, MessageHasher, Reader};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use zeroize::Zeroizing;

use crate::error::{Failure, Result, promise, to_js};
use crate::reading::Pieces;

#[wasm_bindgen]
pub struct NativeKey {
    pub(crate) key: Key,
    certificate: Option<Certificate>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AlgorithmFacts {
    name: &'static str,
    status: String,
    status_reason: &'static str,
    needs_opt_in: bool,
}

#[derive(Serialize)]
struct KeyFacts {
    algorithm: AlgorithmFacts,
    fingerprint: String,
}

#[derive(Serialize)]
struct CertificateFacts<'a> {
    subject: &'a str,
    expires: &'a str,
}

#[wasm_bindgen]
pub fn algorithms() -> JsValue {
    to_js(&Vec::from_iter(Algorithm::all().map(AlgorithmFacts::of)))
}

#[wasm_bindgen(js_name = holdsSecretKey)]
pub fn holds_secret_key(file: Vec<u8>) -> bool {
    Reader::holds_secret_key(&Zeroizing::new(file))
}

/// Whether the signature is valid under a raw qTESLA key. Loading the key explains a `false`.
#[wasm_bindgen(js_name = isValidOnce)]
pub fn is_valid_once(
    name: &str,
    key: &[u8],
    signature: &[u8],
    message: &[u8],
    insecure: bool,
) -> bool {
    let config = config(insecure, false);
    name.parse()
        .is_ok_and(|set| VerifyingKey::verify_once(set, key, message, signature, &config).is_ok())
}

#[wasm_bindgen]
impl NativeKey {
    pub fn generate(
        name: &str,
        seed: Option<Vec<u8>>,
        insecure: bool,
        checks: bool,
    ) -> Result<Self> {
        let seed = seed.map(Zeroizing::new);
        let (algorithm, config) = (name.parse()?, config(insecure, checks));
        let key = match seed.as_ref().map(|seed| seed[..].try_into()) {
            None => Key::generate(algorithm, &config)?,
            Some(Ok(seed)) => Key::from_seed(algorithm, seed, &config)?,
            Some(Err(_)) => return Err(Failure::new("a seed has 32 bytes")),
        };
        Ok(Self { key, certificate: None })
    }

    #[wasm_bindgen(js_name = loadPublic)]
    pub fn load_public(file: Vec<u8>, name: Option<String>, insecure: bool) -> Result<Self> {
        let (file, config) = (Zeroizing::new(file), config(insecure, false));
        let opened = reader(&config, name)?.open_sole(&file)?;
        opened.check_offered()?;
        Ok(Self {
            key: opened.key()?,
            certificate: opened.certificate().and_then(Certificate::parse),
        })
    }

    #[wasm_bindgen(js_name = loadSecret)]
    pub fn load_secret(
        file: Vec<u8>,
        password: Option<Vec<u8>>,
        name: Option<String>,
        insecure: bool,
        checks: bool,
    ) -> Result<Self> {
        let (file, password) = (Zeroizing::new(file), password.map(Zeroizing::new));
        let config = config(insecure, checks);
        let opened = reader(&config, name)?.kind(KeyKind::Secret).open(&file)?;
        let key = password.map_or_else(|| opened.key(), |password| opened.decrypt(&password))?;
        Ok(Self { key, certificate: None })
    }

    pub fn facts(&self) -> JsValue {
        let algorithm = AlgorithmFacts::of(self.key.algorithm());
        to_js(&KeyFacts { algorithm, fingerprint: self.key.fingerprint().to_string() })
    }

    pub fn certificate(&self) -> JsValue {
        let certificate = self.certificate.as_ref();
        to_js(
            &certificate.map(|it| CertificateFacts { subject: &it.subject, expires: &it.expires }),
        )
    }

    #[wasm_bindgen(js_name = publicHalf)]
    pub fn public_half(&self) -> Self {
        Self { key: self.key.public_half(), certificate: None }
    }

    #[wasm_bindgen(js_name = encodePublic)]
    pub fn encode_public(&self, format: &str) -> Result<Vec<u8>> {
        Ok(self.key.encode_public(parse_format(format)?)?)
    }

    #[wasm_bindgen(js_name = encodeSecret)]
    pub fn encode_secret(&self, format: &str, password: Option<Vec<u8>>) -> Result<Uint8Array> {
        let password = password.map(Zeroizing::new);
        let file =
            self.key.encode_secret(parse_format(format)?, password.as_ref().map(|it| &it[..]))?;
        Ok(file[..].into())
    }

    pub fn sign(&self, message: Pieces, context: Option<Vec<u8>>) -> Promise {
        let key = self.key.clone();
        promise(async move {
            let digest = message
                .digest(MessageHasher::with_optional_context([&key], context.as_deref())?)
                .await?;
            Ok(Uint8Array::from(&key.sign_batch(&[&digest]).remove(0)?[..]).into())
        })
    }
}

impl AlgorithmFacts {
    fn of(algorithm: Algorithm) -> Self {
        let status = algorithm.status().map_or("standard".into(), |status| status.to_string());
        let needs_opt_in = algorithm.check_permitted(&Config::new()).is_err();
        Self {
            name: algorithm.name(),
            status,
            status_reason: algorithm.status_reason(),
            needs_opt_in,
        }
    }
}

fn config(allows_insecure: bool, checks: bool) -> Config {
    Config::new().allow_insecure(allows_insecure).verify_after_signing(checks)
}

fn reader(config: &Config, algorithm: Option<String>) -> Result<Reader<'_>> {
    let algorithm = algorithm.map(|name| name.parse::<Algorithm>()).transpose()?;
    Ok(algorithm.into_iter().fold(Reader::new(config), Reader::algorithm))
}

fn parse_format(name: &str) -> Result<Format> {
    match name {
        "pem" => Ok(Format::Pem),
        "der" => Ok(Format::Der),
        "raw" => Ok(Format::Raw),
        _ => Err(Failure::new(r#"the format must be "pem", "der" or "raw""#)),
    }
}
