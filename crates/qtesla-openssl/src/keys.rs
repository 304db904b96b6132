//! Key management: what stands behind an `EVP_PKEY`.

use std::ffi::{CStr, c_int};
use std::iter::zip;
use std::sync::Arc;

use qtesla::{Error, KeyKind};
use qtesla_hybrid::{Algorithm, Key};
use zeroize::Zeroizing;

use crate::abi::constants::*;
use crate::abi::{
    Callback, Cookie, Param, Params, Requests, Schema, Selection, Table, free, table,
};
use crate::context::{Context, Provider, attempt};
use crate::failure::{Reason, Result};
use crate::names::{security_bits, sets};

pub const fn functions<const SET: usize>() -> Table {
    table! {
        OSSL_FUNC_KEYMGMT_NEW => new::<SET>,
        OSSL_FUNC_KEYMGMT_GEN_INIT => gen_init::<SET>,
        OSSL_FUNC_KEYMGMT_GEN_SET_PARAMS => gen_set_params,
        OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS => gen_settable_params,
        OSSL_FUNC_KEYMGMT_GEN => generate,
        OSSL_FUNC_KEYMGMT_GEN_CLEANUP => free::<Generator>,
        OSSL_FUNC_KEYMGMT_LOAD => load,
        OSSL_FUNC_KEYMGMT_FREE => free::<KeyObject>,
        OSSL_FUNC_KEYMGMT_GET_PARAMS => get_params,
        OSSL_FUNC_KEYMGMT_GETTABLE_PARAMS => gettable_params,
        OSSL_FUNC_KEYMGMT_SET_PARAMS => set_params,
        OSSL_FUNC_KEYMGMT_SETTABLE_PARAMS => settable_params,
        OSSL_FUNC_KEYMGMT_HAS => has,
        OSSL_FUNC_KEYMGMT_VALIDATE => validate,
        OSSL_FUNC_KEYMGMT_MATCH => matches,
        OSSL_FUNC_KEYMGMT_IMPORT => import,
        OSSL_FUNC_KEYMGMT_IMPORT_TYPES => raw_key_types,
        OSSL_FUNC_KEYMGMT_EXPORT => export,
        OSSL_FUNC_KEYMGMT_EXPORT_TYPES => raw_key_types,
        OSSL_FUNC_KEYMGMT_DUP => duplicate,
    }
}

/// A key of one set. OpenSSL also makes empty ones, and fills them later. An `EVP_PKEY` that has
/// been given only a type has none, so the functions that query a key also take null.
#[derive(Clone)]
pub struct KeyObject {
    pub context: Context,
    pub set: Algorithm,
    pub key: Option<Arc<Key>>,
}

impl KeyObject {
    pub fn holding(context: Context, key: Key) -> Self {
        Self { context, set: key.algorithm(), key: Some(Arc::new(key)) }
    }

    /// A key of either kind.
    pub fn public(&self) -> Result<&Key> {
        self.key.as_deref().ok_or_else(|| Reason::BadKey.because("the key is empty"))
    }

    pub fn secret(&self) -> Result<&Key> {
        let key = self.key.as_deref().filter(|key| key.kind() == KeyKind::Secret);
        key.ok_or_else(|| Reason::BadKey.because("a secret key is needed"))
    }

    /// Nothing if the key lacks that half.
    fn raw(&self, kind: KeyKind) -> Option<Zeroizing<Vec<u8>>> {
        self.key.as_deref()?.to_raw(kind).ok()
    }
}

const RAW_KEYS: [(&CStr, KeyKind); 2] =
    [(OSSL_PKEY_PARAM_PUB_KEY, KeyKind::Public), (OSSL_PKEY_PARAM_PRIV_KEY, KeyKind::Secret)];

pub extern "C" fn new<const SET: usize>(provider: &Provider) -> Option<Box<KeyObject>> {
    let set = sets().nth(SET)?;
    Some(Box::new(KeyObject { context: provider.context, set, key: None }))
}

/// The empty key to start from, and the parts to make.
struct Generator(KeyObject, Selection);

extern "C" fn gen_init<const SET: usize>(
    provider: &Provider,
    selection: Selection,
    _: Params,
) -> Option<Box<Generator>> {
    Some(Box::new(Generator(*new::<SET>(provider)?, selection)))
}

/// `EVP_PKEY_Q_keygen` needs this to exist. Unknown parameters are ignored, as OpenSSL has it,
/// but ignoring these two would make another key than the caller meant.
extern "C" fn gen_set_params(Generator(empty, _): &Generator, params: Params) -> c_int {
    empty.context.run(|| {
        match [OSSL_PKEY_PARAM_GROUP_NAME, OSSL_PKEY_PARAM_ML_DSA_SEED]
            .into_iter()
            .find(|name| params.has(name))
        {
            Some(name) => Err(Reason::BadArgument.because(format!("qTESLA takes no {name:?}"))),
            None => Ok(()),
        }
    })
}

extern "C" fn gen_settable_params(_: Option<&Generator>, _: &Provider) -> Schema {
    Schema::EMPTY
}

extern "C" fn generate(
    Generator(empty, selection): &Generator,
    _progress: Option<extern "C" fn()>,
    _: Cookie,
) -> Option<Box<KeyObject>> {
    attempt(empty.context.host, || {
        // A set is its own parameters, so asking for those alone gives an empty key.
        if !selection.either_half() {
            return Ok(Box::new(empty.clone()));
        }
        let key = Key::generate(empty.set, &empty.context.config())?;
        Ok(Box::new(KeyObject::holding(empty.context, key)))
    })
}

/// OpenSSL passes on the reference that our decoder made, which is the decoder's own object.
extern "C" fn load(reference: Option<&KeyObject>, _size: usize) -> Option<Box<KeyObject>> {
    reference.cloned().map(Box::new)
}

extern "C" fn duplicate(
    object: Option<&KeyObject>,
    selection: Selection,
) -> Option<Box<KeyObject>> {
    let object = object?;
    let key = match &object.key {
        Some(key) if selection.secret() => Some(Arc::clone(key)),
        Some(key) if selection.public() => Some(Arc::new(key.public_half())),
        _ => None,
    };
    Some(Box::new(KeyObject { key, ..*object }))
}

extern "C" fn has(object: Option<&KeyObject>, selection: Selection) -> c_int {
    let has_all = |object: &KeyObject| {
        (!selection.secret() || object.secret().is_ok())
            && (!selection.public() || object.key.is_some())
    };
    object.is_some_and(has_all).into()
}

/// A key is checked in full when it is loaded, so only its presence is in question.
extern "C" fn validate(object: Option<&KeyObject>, selection: Selection, _depth: c_int) -> c_int {
    has(object, selection)
}

extern "C" fn matches(
    one: Option<&KeyObject>,
    other: Option<&KeyObject>,
    selection: Selection,
) -> c_int {
    let (Some(one), Some(other)) = (one, other) else { return 0 };
    let fingerprint = |object: &KeyObject| object.key.as_deref().map(Key::fingerprint);
    let same_pair = || one.key.is_some() && fingerprint(one) == fingerprint(other);
    (one.set == other.set && (!selection.either_half() || same_pair())).into()
}

extern "C" fn gettable_params(_: &Provider) -> Schema {
    const LIST: &[Param] = &[
        Param::any_int(OSSL_PKEY_PARAM_BITS),
        Param::any_int(OSSL_PKEY_PARAM_SECURITY_BITS),
        Param::any_int(OSSL_PKEY_PARAM_MAX_SIZE),
        Param::any_text(OSSL_PKEY_PARAM_MANDATORY_DIGEST),
        Param::any_bytes(OSSL_PKEY_PARAM_PUB_KEY),
        Param::any_bytes(OSSL_PKEY_PARAM_PRIV_KEY),
        Param::END,
    ];
    const { Schema::new(LIST) }
}

extern "C" fn get_params(object: Option<&KeyObject>, mut requests: Requests) -> c_int {
    let Some(object) = object else { return 0 };
    object.context.run(|| {
        requests.int(OSSL_PKEY_PARAM_BITS, 8 * object.set.public_key_bytes().unwrap_or(0))?;
        requests.int(OSSL_PKEY_PARAM_SECURITY_BITS, security_bits(object.set).into())?;
        requests.int(OSSL_PKEY_PARAM_MAX_SIZE, *object.set.signature_bytes().end())?;
        // An empty name tells callers to pass the message itself.
        requests.text(OSSL_PKEY_PARAM_MANDATORY_DIGEST, c"")?;
        for (name, kind) in RAW_KEYS {
            if let Some(bytes) = requests.has(name).then(|| object.raw(kind)).flatten() {
                requests.bytes(name, &bytes)?;
            }
        }
        Ok(())
    })
}

/// A key never changes, so it knows no parameter.
extern "C" fn set_params(_: Option<&KeyObject>, _: Params) -> c_int {
    1
}

extern "C" fn settable_params(_: &Provider) -> Schema {
    Schema::EMPTY
}

extern "C" fn raw_key_types(selection: Selection) -> Schema {
    const BOTH: &[Param] = &[
        Param::any_bytes(OSSL_PKEY_PARAM_PUB_KEY),
        Param::any_bytes(OSSL_PKEY_PARAM_PRIV_KEY),
        Param::END,
    ];
    if selection.either_half() { Schema::new(BOTH) } else { Schema::EMPTY }
}

extern "C" fn import(object: &mut KeyObject, selection: Selection, params: Params) -> c_int {
    object.context.run(|| {
        if !selection.either_half() {
            return Ok(());
        }
        let public = params.bytes(OSSL_PKEY_PARAM_PUB_KEY)?;
        let config = object.context.config();
        let key = match (
            params.bytes(OSSL_PKEY_PARAM_PRIV_KEY)?.filter(|_| selection.secret()),
            public,
        ) {
            (Some(bytes), _) => Key::from_raw(object.set, KeyKind::Secret, bytes, &config)?,
            (_, Some(bytes)) => Key::from_raw(object.set, KeyKind::Public, bytes, &config)?,
            _ => return Err(Reason::BadArgument.because("neither \"pub\" nor \"priv\" was given")),
        };
        let own = key.to_raw(KeyKind::Public)?;
        if public.is_some_and(|bytes| bytes != *own) {
            return Err(Error::SecretKeyInconsistent.into());
        }
        object.key = Some(Arc::new(key));
        Ok(())
    })
}

pub extern "C" fn export(
    object: Option<&KeyObject>,
    selection: Selection,
    receiver: Callback,
    cookie: Cookie,
) -> c_int {
    let Some(object) = object else { return 0 };
    let selected = zip(RAW_KEYS, [selection.public(), selection.secret()]).filter(|(_, is)| *is);
    let raw =
        Vec::from_iter(selected.filter_map(|((name, kind), _)| Some((name, object.raw(kind)?))));
    receiver.call(raw.iter().map(|(name, bytes)| Param::bytes(name, bytes)), cookie).into()
}
