//! The signature schemes that TLS 1.3 may use.

use std::ffi::c_int;

use qtesla::ParameterSet;
use qtesla_hybrid::Algorithm;

use crate::abi::constants::*;
use crate::abi::{Callback, Cookie, Host, Param};
use crate::names::{c_string, registered_name, security_bits};

/// IANA has assigned none, so these are from the range for private use. The hybrids have those of
/// Open Quantum Safe's release of 2020-08.
fn code_points() -> [(Algorithm, c_int); 4] {
    [
        (ParameterSet::P_III.into(), 0xffe3),
        (ParameterSet::P_I.into(), 0xffe1),
        (Algorithm::P384_QTESLA_P_III, 0xfe26),
        (Algorithm::P256_QTESLA_P_I, 0xfe23),
    ]
}

const NO_LIMIT: c_int = 0;

pub fn offer_signature_schemes(host: &Host, receiver: &Callback, cookie: Cookie) -> bool {
    code_points().into_iter().all(|(set, code_point)| {
        let name = c_string(set.name());
        let key_type = registered_name(host, set);
        let oid = c_string(&set.oid().unwrap_or_default());
        let bits = security_bits(set).into();
        let scheme = [
            Param::text(OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME, &name),
            Param::text(OSSL_CAPABILITY_TLS_SIGALG_NAME, &key_type),
            Param::text(OSSL_CAPABILITY_TLS_SIGALG_OID, &oid),
            Param::int(OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT, &code_point),
            Param::int(OSSL_CAPABILITY_TLS_SIGALG_SECURITY_BITS, &bits),
            Param::int(OSSL_CAPABILITY_TLS_SIGALG_MIN_TLS, &TLS1_3_VERSION),
            Param::int(OSSL_CAPABILITY_TLS_SIGALG_MAX_TLS, &NO_LIMIT),
        ];
        receiver.call(scheme, cookie)
    })
}
