//! What a call throws, and how its values leave.

use js_sys::Promise;
use serde::Serialize;
use wasm_bindgen::{JsError, JsValue};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

pub enum Failure {
    Library(qtesla_hybrid::Error),
    /// The caller's own exception, as from a stream. It reaches the caller unchanged.
    Thrown(JsValue),
}

impl Failure {
    pub fn new(cause: &str) -> Self {
        Self::Thrown(JsError::new(cause).into())
    }
}

impl From<qtesla_hybrid::Error> for Failure {
    fn from(error: qtesla_hybrid::Error) -> Self {
        Self::Library(error)
    }
}

impl From<JsValue> for Failure {
    fn from(exception: JsValue) -> Self {
        Self::Thrown(exception)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Library(error) => JsError::new(&format!("{error}{}", way_out(&error))).into(),
            Failure::Thrown(exception) => exception,
        }
    }
}

fn way_out(error: &qtesla_hybrid::Error) -> &'static str {
    use qtesla_hybrid::qtesla::Error::{AmbiguousKey, OptInRequired, PassphraseRequired};
    match error {
        qtesla_hybrid::Error::Core(OptInRequired { .. }) => {
            "; the option `allowInsecure` permits it"
        }
        qtesla_hybrid::Error::Core(PassphraseRequired) => "; give it as the option `password`",
        qtesla_hybrid::Error::Core(AmbiguousKey { .. }) => "; name one with the option `algorithm`",
        _ => "",
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    value.serialize(&serializer).expect("it is plain data")
}

/// `work` owns its keys, so JavaScript may free its handles meanwhile.
pub fn promise(work: impl Future<Output = Result<JsValue>> + 'static) -> Promise {
    wasm_bindgen_futures::future_to_promise(async { Ok(work.await?) })
}
