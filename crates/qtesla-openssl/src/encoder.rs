//! Writing keys as PEM, DER or a description.

use std::ffi::c_int;

use qtesla::SysRng;
use qtesla::keyfile::Format;
use qtesla::keyfile::envelope::{Cipher, encrypt_with};

use crate::abi::constants::*;
use crate::abi::{Bio, Cookie, Param, Params, Prompt, Schema, Selection, Table, free, table};
use crate::catalogue::Offer;
use crate::ciphers;
use crate::context::{Context, Provider};
use crate::decoder::does_selection;
use crate::failure::{Reason, Result};
use crate::keys::KeyObject;

/// Where a caller names no structure, OpenSSL takes the last offer that fits. So the one that
/// demands a cipher comes first.
pub const OFFERS: [Offer; 7] = [
    (c"provider=qtesla,output=pem,structure=EncryptedPrivateKeyInfo", sealed_key::<PEM>()),
    (c"provider=qtesla,output=der,structure=EncryptedPrivateKeyInfo", sealed_key::<DER>()),
    (c"provider=qtesla,output=pem,structure=PrivateKeyInfo", secret_key::<PEM>()),
    (c"provider=qtesla,output=der,structure=PrivateKeyInfo", secret_key::<DER>()),
    (c"provider=qtesla,output=pem,structure=SubjectPublicKeyInfo", public_key::<PEM>()),
    (c"provider=qtesla,output=der,structure=SubjectPublicKeyInfo", public_key::<DER>()),
    (c"provider=qtesla,output=text", DESCRIBER),
];

const PEM: bool = true;
const DER: bool = false;

const DESCRIBER: Table = table! {
    OSSL_FUNC_ENCODER_NEWCTX => new,
    OSSL_FUNC_ENCODER_FREECTX => free::<Encoder>,
    OSSL_FUNC_ENCODER_ENCODE => describe,
};

const fn sealed_key<const IS_PEM: bool>() -> Table {
    functions::<true, true, IS_PEM>()
}

const fn secret_key<const IS_PEM: bool>() -> Table {
    functions::<true, false, IS_PEM>()
}

const fn public_key<const IS_PEM: bool>() -> Table {
    functions::<false, false, IS_PEM>()
}

const fn functions<const SECRET: bool, const NEEDS_CIPHER: bool, const IS_PEM: bool>() -> Table {
    table! {
        OSSL_FUNC_ENCODER_NEWCTX => new,
        OSSL_FUNC_ENCODER_FREECTX => free::<Encoder>,
        OSSL_FUNC_ENCODER_SET_CTX_PARAMS => set_params,
        OSSL_FUNC_ENCODER_SETTABLE_CTX_PARAMS => settable_params,
        OSSL_FUNC_ENCODER_DOES_SELECTION => does_selection::<SECRET>,
        OSSL_FUNC_ENCODER_ENCODE => encode::<SECRET, NEEDS_CIPHER, IS_PEM>,
    }
}

struct Encoder {
    context: Context,
    /// A refused request stays refused, so that a caller who goes on gets no key in the clear.
    cipher: Result<Option<Cipher>>,
}

extern "C" fn new(provider: &Provider) -> Box<Encoder> {
    Box::new(Encoder { context: provider.context, cipher: Ok(None) })
}

extern "C" fn settable_params(_: &Provider) -> Schema {
    const LIST: &[Param] = &[Param::any_text(OSSL_ENCODER_PARAM_CIPHER), Param::END];
    const { Schema::new(LIST) }
}

extern "C" fn set_params(encoder: &mut Encoder, params: Params) -> c_int {
    encoder.context.run(|| {
        let Some(request) = params.text(OSSL_ENCODER_PARAM_CIPHER).transpose() else {
            return Ok(());
        };
        encoder.cipher = request.and_then(|name| name.map(ciphers::named).transpose());
        encoder.cipher.clone().map(drop)
    })
}

extern "C" fn encode<const SECRET: bool, const NEEDS_CIPHER: bool, const IS_PEM: bool>(
    encoder: &Encoder,
    output: Bio,
    object: Option<&KeyObject>,
    _: Params,
    _: Selection,
    prompt: Prompt,
    cookie: Cookie,
) -> c_int {
    let format = if IS_PEM { Format::Pem } else { Format::Der };
    encoder.context.run(|| {
        let object = own_key(object)?;
        let file = if !SECRET {
            object.public()?.encode_public(format)?.into()
        } else if let Some(cipher) = encoder.cipher.clone()? {
            let plain = object.secret()?.encode_secret(Format::Der, None)?;
            encrypt_with(cipher, &plain, format, &prompt.ask(cookie)?, &mut SysRng)?
        } else if NEEDS_CIPHER {
            return Err(Reason::BadArgument.because("an EncryptedPrivateKeyInfo needs a cipher"));
        } else {
            object.secret()?.encode_secret(format, None)?
        };
        encoder.context.host.write_all(output, &file)
    })
}

/// Like `qtesla inspect`, this shows no secret.
extern "C" fn describe(
    encoder: &Encoder,
    output: Bio,
    object: Option<&KeyObject>,
    _: Params,
    selection: Selection,
    _: Prompt,
    _: Cookie,
) -> c_int {
    encoder.context.run(|| {
        let object = own_key(object)?;
        let kind = if selection.secret() && object.secret().is_ok() { "Private" } else { "Public" };
        let set = object.set;
        let fingerprint = object.public()?.fingerprint();
        let status = set.status().expect("each has a qTESLA half");
        let text = format!("{set} {kind}-Key:\nstatus: {status}\nfingerprint: {fingerprint}\n");
        encoder.context.host.write_all(output, text.as_bytes())
    })
}

/// There is no object when OpenSSL chains one encoder after another.
fn own_key(object: Option<&KeyObject>) -> Result<&KeyObject> {
    object.ok_or_else(|| Reason::BadArgument.because("only this provider's keys can be encoded"))
}
