//! Reading keys from DER. OpenSSL's own decoders remove PEM and encryption first.

use std::ffi::c_int;

use qtesla::pkcs8::der::Decode;
use qtesla::pkcs8::{ObjectIdentifier, PrivateKeyInfoRef};
use qtesla::spki::SubjectPublicKeyInfoRef;
use qtesla_hybrid::Reader;
use zeroize::Zeroizing;

use crate::abi::constants::*;
use crate::abi::{Bio, Callback, Cookie, Host, Param, Prompt, Selection, Table, free, table};
use crate::catalogue::Offer;
use crate::context::{Provider, attempt};
use crate::keys::{self, KeyObject};
use crate::names::{c_string, identifiers};

pub const fn offers<const SET: usize>() -> [Offer; 2] {
    [
        (c"provider=qtesla,input=der,structure=PrivateKeyInfo", functions::<SET, true>()),
        (c"provider=qtesla,input=der,structure=SubjectPublicKeyInfo", functions::<SET, false>()),
    ]
}

/// A decoder's state is an empty key of its set.
const fn functions<const SET: usize, const SECRET: bool>() -> Table {
    table! {
        OSSL_FUNC_DECODER_NEWCTX => keys::new::<SET>,
        OSSL_FUNC_DECODER_FREECTX => free::<KeyObject>,
        OSSL_FUNC_DECODER_DOES_SELECTION => does_selection::<SECRET>,
        OSSL_FUNC_DECODER_DECODE => decode::<SECRET>,
        OSSL_FUNC_DECODER_EXPORT_OBJECT => export_object,
    }
}

/// The most private part that is selected decides the structure.
pub extern "C" fn does_selection<const SECRET: bool>(_: &Provider, selection: Selection) -> c_int {
    (selection.is_open() || selection.either_half() && selection.secret() == SECRET).into()
}

/// Success without a call to `receiver` leaves the input to the next decoder.
extern "C" fn decode<const SECRET: bool>(
    empty: &KeyObject,
    input: Bio,
    _: Selection,
    receiver: Callback,
    cookie: Cookie,
    _: Prompt,
    _: Cookie,
) -> c_int {
    let context = empty.context;
    let is_ours = |oid: ObjectIdentifier| {
        identifiers(empty.set).any(|(dotted, _)| ObjectIdentifier::new(&dotted) == Ok(oid))
    };
    let outcome = attempt(context.host, || {
        let der = read_sequence(&context.host, input);
        let Some(der) = der.filter(|der| algorithm(der, SECRET).is_some_and(is_ours)) else {
            return Ok(true);
        };
        // Its length can show a secret key to be of round 2, and so not of this decoder's set.
        let object = KeyObject::holding(context, Reader::new(&context.config()).open(&der)?.key()?);
        let name = c_string(object.set.name());
        let description = [
            Param::int(OSSL_OBJECT_PARAM_TYPE, &OSSL_OBJECT_PKEY),
            Param::text(OSSL_OBJECT_PARAM_DATA_TYPE, &name),
            Param::reference(&object),
        ];
        Ok(receiver.call(description, cookie))
    });
    outcome.unwrap_or(false).into()
}

/// For when another provider manages keys of the same name.
extern "C" fn export_object(
    _: &KeyObject,
    reference: Option<&KeyObject>,
    _size: usize,
    receiver: Callback,
    cookie: Cookie,
) -> c_int {
    keys::export(reference, Selection::ALL, receiver, cookie)
}

/// Reads one SEQUENCE and no further. Every qTESLA key has a length of two bytes.
fn read_sequence(host: &Host, input: Bio) -> Option<Zeroizing<Vec<u8>>> {
    let mut header = [0; 4];
    let (true, [0x30, 0x82, high, low]) = (host.read_exact(input, &mut header), header) else {
        return None;
    };
    let mut der = Zeroizing::new(vec![0; 4 + usize::from(u16::from_be_bytes([high, low]))]);
    der[..4].copy_from_slice(&header);
    host.read_exact(input, &mut der[4..]).then_some(der)
}

fn algorithm(der: &[u8], secret: bool) -> Option<ObjectIdentifier> {
    if secret {
        Some(PrivateKeyInfoRef::from_der(der).ok()?.algorithm.oid)
    } else {
        Some(SubjectPublicKeyInfoRef::from_der(der).ok()?.algorithm.oid)
    }
}
