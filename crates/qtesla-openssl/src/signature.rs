//! Signing and verifying. Each of OpenSSL's three interfaces takes the message itself.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr;

use qtesla::pkcs8::der::Encode;
use qtesla::pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};
use qtesla::{Error, KeyKind};
use qtesla_hybrid::{Key, MessageDigest, MessageHasher};

use crate::abi::constants::*;
use crate::abi::{Input, Param, Params, Requests, Schema, Table, Text, free, table};
use crate::context::{Context, Provider};
use crate::failure::{Failure, Reason, Result};
use crate::keys::KeyObject;

pub const FUNCTIONS: Table = table! {
    OSSL_FUNC_SIGNATURE_NEWCTX => new,
    OSSL_FUNC_SIGNATURE_FREECTX => free::<Operation>,
    OSSL_FUNC_SIGNATURE_DUPCTX => duplicate,
    OSSL_FUNC_SIGNATURE_GET_CTX_PARAMS => get_params,
    OSSL_FUNC_SIGNATURE_GETTABLE_CTX_PARAMS => gettable_params,
    OSSL_FUNC_SIGNATURE_SET_CTX_PARAMS => set_params,
    OSSL_FUNC_SIGNATURE_SETTABLE_CTX_PARAMS => settable_params,

    // EVP_PKEY_sign and EVP_PKEY_verify
    OSSL_FUNC_SIGNATURE_SIGN_INIT => init::<true>,
    OSSL_FUNC_SIGNATURE_SIGN => sign,
    OSSL_FUNC_SIGNATURE_VERIFY_INIT => init::<false>,
    OSSL_FUNC_SIGNATURE_VERIFY => verify,

    // EVP_DigestSign and EVP_DigestVerify
    OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT => digest_init::<true>,
    OSSL_FUNC_SIGNATURE_DIGEST_SIGN_UPDATE => update,
    OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL => sign_final,
    OSSL_FUNC_SIGNATURE_DIGEST_SIGN => sign,
    OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_INIT => digest_init::<false>,
    OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_UPDATE => update,
    OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_FINAL => verify_final,
    OSSL_FUNC_SIGNATURE_DIGEST_VERIFY => verify,

    // EVP_PKEY_sign_message and EVP_PKEY_verify_message, which releases before 3.4 ignore
    OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT => init::<true>,
    OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_UPDATE => update,
    OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_FINAL => sign_final,
    OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT => init::<false>,
    OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_UPDATE => update,
    OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_FINAL => verify_stored,
};

#[derive(Clone)]
struct Operation {
    context: Context,
    /// The key and the message so far, once started.
    started: Option<(KeyObject, MessageHasher)>,
    /// What `EVP_PKEY_CTX_set_signature` gave.
    signature: Vec<u8>,
}

fn not_started() -> Failure {
    Reason::BadArgument.because("the operation was given no key")
}

fn no_digest() -> Failure {
    Reason::BadArgument.because("qTESLA signs the message itself, so name no digest")
}

impl Operation {
    fn started(&self) -> Result<&(KeyObject, MessageHasher)> {
        self.started.as_ref().ok_or_else(not_started)
    }

    /// Without a key, this starts again with the last one.
    fn start(&mut self, key: Option<&KeyObject>, signing: bool, params: &Params) -> Result {
        let last = self.started.take().map(|(key, _)| key);
        let key = key.cloned().or(last).ok_or_else(not_started)?;
        key.set.check_permitted(&key.context.config())?;
        if signing {
            key.secret()?;
        }
        self.signature.clear();
        self.set(params)?;
        let hasher = MessageHasher::new([key.public()?]);
        self.started = Some((key, hasher));
        Ok(())
    }

    /// Ignoring a digest or a context would sign something other than what the caller meant.
    fn set(&mut self, params: &Params) -> Result {
        if params.text(OSSL_SIGNATURE_PARAM_DIGEST)?.flatten().is_some_and(|name| !name.is_empty())
        {
            return Err(no_digest());
        }
        if params
            .bytes(OSSL_SIGNATURE_PARAM_CONTEXT_STRING)?
            .is_some_and(|context| !context.is_empty())
        {
            return Err(Reason::BadArgument.because("qTESLA has no context string"));
        }
        if let Some(signature) = params.bytes(OSSL_SIGNATURE_PARAM_SIGNATURE)? {
            self.signature = signature.to_vec();
        }
        Ok(())
    }

    /// The digest of the message so far and then `rest`. The operation can be used again.
    fn digest(&self, rest: &[u8]) -> Result<MessageDigest> {
        let mut hasher = self.started()?.1.clone();
        hasher.update(rest)?;
        Ok(hasher.finish())
    }

    fn verify(&self, rest: &[u8], signature: &[u8]) -> Result {
        let (object, _) = self.started()?;
        let digest = self.digest(rest)?;
        let key = object.public()?;
        let verdict = |key: &Key| key.verify_batch(&[(&digest, signature)]).remove(0);
        let Err(error) = verdict(key) else { return Ok(()) };
        // A secret key shows its revision, and a public key does not.
        let older = (key.kind() == KeyKind::Public).then(|| key.as_round2()).flatten();
        match older.filter(|older| verdict(older).is_ok()).map(|older| older.algorithm()) {
            Some(_) if object.context.accept_round2 => Ok(()),
            Some(older) => Err(Reason::BadSignature.because(format!(
                "{error}; it would as {older}, the older revision, with `accept-round2 = yes`"
            ))),
            None => Err(error.into()),
        }
    }
}

extern "C" fn new(provider: &Provider, _properties: Text) -> Box<Operation> {
    Box::new(Operation { context: provider.context, started: None, signature: Vec::new() })
}

extern "C" fn duplicate(operation: &Operation) -> Box<Operation> {
    Box::new(operation.clone())
}

extern "C" fn init<const SIGNING: bool>(
    operation: &mut Operation,
    key: Option<&KeyObject>,
    params: Params,
) -> c_int {
    operation.context.run(|| operation.start(key, SIGNING, &params))
}

extern "C" fn digest_init<const SIGNING: bool>(
    operation: &mut Operation,
    digest: Text,
    key: Option<&KeyObject>,
    params: Params,
) -> c_int {
    operation.context.run(|| {
        if !digest.get().is_empty() {
            operation.started = None;
            return Err(no_digest());
        }
        operation.start(key, SIGNING, &params)
    })
}

unsafe extern "C" fn update(operation: &mut Operation, piece: Input, len: usize) -> c_int {
    operation.context.run(|| {
        // SAFETY: that is its length.
        let piece = unsafe { piece.bytes(len) }?;
        operation.started.as_mut().ok_or_else(not_started)?.1.update(piece)?;
        Ok(())
    })
}

/// A null `out` asks for the length, which for a hybrid is that of its longest signature.
///
/// # Safety
/// `out` is null or has `size` writable bytes.
unsafe fn write_signature(
    operation: &Operation,
    rest: &[u8],
    out: *mut u8,
    size: usize,
    len: Option<&mut MaybeUninit<usize>>,
) -> Result {
    let key = operation.started()?.0.secret()?;
    let needed = *key.algorithm().signature_bytes().end();
    let len = len.ok_or_else(|| Reason::BadArgument.because("the length has nowhere to go"))?;
    len.write(needed);
    if out.is_null() {
        return Ok(());
    }
    if size < needed {
        let detail = format!("a signature needs {needed} bytes, but there is room for {size}");
        return Err(Reason::BadArgument.because(detail));
    }
    let signature = key.sign_batch(&[&operation.digest(rest)?]).remove(0)?;
    assert!(signature.len() <= size, "no signature is longer than its algorithm says");
    // SAFETY: it fits, and is in our own memory.
    unsafe { ptr::copy_nonoverlapping(signature.as_ptr(), out, signature.len()) };
    len.write(signature.len());
    Ok(())
}

unsafe extern "C" fn sign(
    operation: &Operation,
    out: *mut u8,
    len: Option<&mut MaybeUninit<usize>>,
    size: usize,
    message: Input,
    message_len: usize,
) -> c_int {
    // Callers who only ask for the length may pass a message's length without the message.
    let message_len = if out.is_null() { 0 } else { message_len };
    // SAFETY: those are the sizes of the two buffers, or less.
    operation
        .context
        .run(|| unsafe { write_signature(operation, message.bytes(message_len)?, out, size, len) })
}

unsafe extern "C" fn sign_final(
    operation: &Operation,
    out: *mut u8,
    len: Option<&mut MaybeUninit<usize>>,
    size: usize,
) -> c_int {
    // SAFETY: that is the buffer's size.
    operation.context.run(|| unsafe { write_signature(operation, &[], out, size, len) })
}

unsafe extern "C" fn verify(
    operation: &Operation,
    signature: Input,
    len: usize,
    message: Input,
    message_len: usize,
) -> c_int {
    operation.context.run(|| {
        // SAFETY: those are their lengths.
        let (message, signature) = unsafe { (message.bytes(message_len)?, signature.bytes(len)?) };
        operation.verify(message, signature)
    })
}

unsafe extern "C" fn verify_final(operation: &Operation, signature: Input, len: usize) -> c_int {
    // SAFETY: that is its length.
    operation.context.run(|| operation.verify(&[], unsafe { signature.bytes(len) }?))
}

extern "C" fn verify_stored(operation: &Operation) -> c_int {
    operation.context.run(|| operation.verify(&[], &operation.signature))
}

extern "C" fn gettable_params(_: Option<&Operation>, _: &Provider) -> Schema {
    const LIST: &[Param] = &[Param::any_bytes(OSSL_SIGNATURE_PARAM_ALGORITHM_ID), Param::END];
    const { Schema::new(LIST) }
}

/// X.509 asks for the `AlgorithmIdentifier` to put beside a signature.
extern "C" fn get_params(operation: &Operation, mut requests: Requests) -> c_int {
    operation.context.run(|| {
        let oid = operation.started()?.0.set.oid().and_then(|oid| ObjectIdentifier::new(&oid).ok());
        let der =
            oid.and_then(|oid| AlgorithmIdentifierRef { oid, parameters: None }.to_der().ok());
        requests.bytes(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, &der.ok_or(Error::NoIdentifier)?)
    })
}

extern "C" fn settable_params(_: Option<&Operation>, _: &Provider) -> Schema {
    const LIST: &[Param] = &[Param::any_bytes(OSSL_SIGNATURE_PARAM_SIGNATURE), Param::END];
    const { Schema::new(LIST) }
}

extern "C" fn set_params(operation: &mut Operation, params: Params) -> c_int {
    operation.context.run(|| operation.set(&params))
}
