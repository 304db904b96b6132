//! Loading and unloading the provider, and what it says about itself.

use std::ffi::{CStr, c_int};
use std::mem::MaybeUninit;

use crate::abi::constants::*;
use crate::abi::{
    Callback, Cookie, Dispatch, Handle, Host, Param, Requests, Schema, Table, Text, free, table,
};
use crate::catalogue::Algorithm;
use crate::context::{Context, Provider, attempt};
use crate::failure::{Item, REASON_STRINGS};
use crate::{algorithms, names, tls};

const FUNCTIONS: Table = table! {
    OSSL_FUNC_PROVIDER_TEARDOWN => free::<Provider>,
    OSSL_FUNC_PROVIDER_GETTABLE_PARAMS => gettable_params,
    OSSL_FUNC_PROVIDER_GET_PARAMS => get_params,
    OSSL_FUNC_PROVIDER_QUERY_OPERATION => query_operation,
    OSSL_FUNC_PROVIDER_GET_REASON_STRINGS => get_reason_strings,
    OSSL_FUNC_PROVIDER_GET_CAPABILITIES => get_capabilities,
};

/// The module's one exported symbol.
#[unsafe(export_name = "OSSL_provider_init")]
unsafe extern "C" fn init(
    handle: Handle,
    lent: *const Dispatch,
    offered: &mut MaybeUninit<*const Dispatch>,
    provider: &mut MaybeUninit<Box<Provider>>,
) -> c_int {
    // SAFETY: OpenSSL passed the two together.
    let Some(host) = (unsafe { Host::new(handle, lent) }) else { return 0 };
    let loaded = attempt(host, || {
        let context = Context::new(host)?;
        for set in names::sets() {
            names::register(&host, set)?;
        }
        provider.write(Box::new(Provider { context, catalogue: algorithms::catalogue(&host) }));
        offered.write(FUNCTIONS.as_ptr());
        Ok(())
    });
    loaded.is_some().into()
}

extern "C" fn gettable_params(_: &Provider) -> Schema {
    const LIST: &[Param] = &[
        Param::any_text_pointer(OSSL_PROV_PARAM_NAME),
        Param::any_text_pointer(OSSL_PROV_PARAM_VERSION),
        Param::any_int(OSSL_PROV_PARAM_STATUS),
        Param::END,
    ];
    const { Schema::new(LIST) }
}

extern "C" fn get_params(provider: &Provider, mut requests: Requests) -> c_int {
    const VERSION: &CStr =
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
            Ok(version) => version,
            Err(_) => unreachable!(),
        };
    provider.context.run(|| {
        requests.text(OSSL_PROV_PARAM_NAME, c"qTESLA provider")?;
        requests.text(OSSL_PROV_PARAM_VERSION, VERSION)?;
        requests.int(OSSL_PROV_PARAM_STATUS, 1)
    })
}

extern "C" fn query_operation(
    provider: &Provider,
    operation: c_int,
    no_cache: &mut MaybeUninit<c_int>,
) -> *const Algorithm {
    no_cache.write(0);
    provider.catalogue.list(operation)
}

extern "C" fn get_reason_strings(_: &Provider) -> *const Item {
    REASON_STRINGS.as_ptr()
}

/// libssl gives up if a provider fails here, so any other capability is an empty list.
extern "C" fn get_capabilities(
    provider: &Provider,
    capability: Text,
    receiver: Callback,
    cookie: Cookie,
) -> c_int {
    let wanted = capability.get().to_bytes().eq_ignore_ascii_case(b"TLS-SIGALG");
    let host = provider.context.host;
    let offer = || Ok(!wanted || tls::offer_signature_schemes(&host, &receiver, cookie));
    attempt(host, offer).unwrap_or(false).into()
}
