//! OpenSSL's constants, under the names that its headers give them.
//!
//! `tests/constants.sh` compares each with the headers. It reads one definition a line.

use std::ffi::{CStr, c_int, c_uint};

pub const OSSL_OP_KEYMGMT: c_int = 10;
pub const OSSL_OP_SIGNATURE: c_int = 12;
pub const OSSL_OP_ENCODER: c_int = 20;
pub const OSSL_OP_DECODER: c_int = 21;

pub const OSSL_FUNC_CORE_GET_PARAMS: c_int = 2;
pub const OSSL_FUNC_CORE_NEW_ERROR: c_int = 5;
pub const OSSL_FUNC_CORE_SET_ERROR_DEBUG: c_int = 6;
pub const OSSL_FUNC_CORE_VSET_ERROR: c_int = 7;
pub const OSSL_FUNC_CORE_SET_ERROR_MARK: c_int = 8;
pub const OSSL_FUNC_CORE_POP_ERROR_TO_MARK: c_int = 10;
pub const OSSL_FUNC_CORE_OBJ_ADD_SIGID: c_int = 11;
pub const OSSL_FUNC_CORE_OBJ_CREATE: c_int = 12;
pub const OSSL_FUNC_BIO_READ_EX: c_int = 42;
pub const OSSL_FUNC_BIO_WRITE_EX: c_int = 43;

pub const OSSL_FUNC_PROVIDER_TEARDOWN: c_int = 1024;
pub const OSSL_FUNC_PROVIDER_GETTABLE_PARAMS: c_int = 1025;
pub const OSSL_FUNC_PROVIDER_GET_PARAMS: c_int = 1026;
pub const OSSL_FUNC_PROVIDER_QUERY_OPERATION: c_int = 1027;
pub const OSSL_FUNC_PROVIDER_GET_REASON_STRINGS: c_int = 1029;
pub const OSSL_FUNC_PROVIDER_GET_CAPABILITIES: c_int = 1030;

pub const OSSL_FUNC_KEYMGMT_NEW: c_int = 1;
pub const OSSL_FUNC_KEYMGMT_GEN_INIT: c_int = 2;
pub const OSSL_FUNC_KEYMGMT_GEN_SET_PARAMS: c_int = 4;
pub const OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS: c_int = 5;
pub const OSSL_FUNC_KEYMGMT_GEN: c_int = 6;
pub const OSSL_FUNC_KEYMGMT_GEN_CLEANUP: c_int = 7;
pub const OSSL_FUNC_KEYMGMT_LOAD: c_int = 8;
pub const OSSL_FUNC_KEYMGMT_FREE: c_int = 10;
pub const OSSL_FUNC_KEYMGMT_GET_PARAMS: c_int = 11;
pub const OSSL_FUNC_KEYMGMT_GETTABLE_PARAMS: c_int = 12;
pub const OSSL_FUNC_KEYMGMT_SET_PARAMS: c_int = 13;
pub const OSSL_FUNC_KEYMGMT_SETTABLE_PARAMS: c_int = 14;
pub const OSSL_FUNC_KEYMGMT_HAS: c_int = 21;
pub const OSSL_FUNC_KEYMGMT_VALIDATE: c_int = 22;
pub const OSSL_FUNC_KEYMGMT_MATCH: c_int = 23;
pub const OSSL_FUNC_KEYMGMT_IMPORT: c_int = 40;
pub const OSSL_FUNC_KEYMGMT_IMPORT_TYPES: c_int = 41;
pub const OSSL_FUNC_KEYMGMT_EXPORT: c_int = 42;
pub const OSSL_FUNC_KEYMGMT_EXPORT_TYPES: c_int = 43;
pub const OSSL_FUNC_KEYMGMT_DUP: c_int = 44;

pub const OSSL_FUNC_SIGNATURE_NEWCTX: c_int = 1;
pub const OSSL_FUNC_SIGNATURE_SIGN_INIT: c_int = 2;
pub const OSSL_FUNC_SIGNATURE_SIGN: c_int = 3;
pub const OSSL_FUNC_SIGNATURE_VERIFY_INIT: c_int = 4;
pub const OSSL_FUNC_SIGNATURE_VERIFY: c_int = 5;
pub const OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT: c_int = 8;
pub const OSSL_FUNC_SIGNATURE_DIGEST_SIGN_UPDATE: c_int = 9;
pub const OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL: c_int = 10;
pub const OSSL_FUNC_SIGNATURE_DIGEST_SIGN: c_int = 11;
pub const OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_INIT: c_int = 12;
pub const OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_UPDATE: c_int = 13;
pub const OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_FINAL: c_int = 14;
pub const OSSL_FUNC_SIGNATURE_DIGEST_VERIFY: c_int = 15;
pub const OSSL_FUNC_SIGNATURE_FREECTX: c_int = 16;
pub const OSSL_FUNC_SIGNATURE_DUPCTX: c_int = 17;
pub const OSSL_FUNC_SIGNATURE_GET_CTX_PARAMS: c_int = 18;
pub const OSSL_FUNC_SIGNATURE_GETTABLE_CTX_PARAMS: c_int = 19;
pub const OSSL_FUNC_SIGNATURE_SET_CTX_PARAMS: c_int = 20;
pub const OSSL_FUNC_SIGNATURE_SETTABLE_CTX_PARAMS: c_int = 21;

pub const OSSL_FUNC_ENCODER_NEWCTX: c_int = 1;
pub const OSSL_FUNC_ENCODER_FREECTX: c_int = 2;
pub const OSSL_FUNC_ENCODER_SET_CTX_PARAMS: c_int = 5;
pub const OSSL_FUNC_ENCODER_SETTABLE_CTX_PARAMS: c_int = 6;
pub const OSSL_FUNC_ENCODER_DOES_SELECTION: c_int = 10;
pub const OSSL_FUNC_ENCODER_ENCODE: c_int = 11;

pub const OSSL_FUNC_DECODER_NEWCTX: c_int = 1;
pub const OSSL_FUNC_DECODER_FREECTX: c_int = 2;
pub const OSSL_FUNC_DECODER_DOES_SELECTION: c_int = 10;
pub const OSSL_FUNC_DECODER_DECODE: c_int = 11;
pub const OSSL_FUNC_DECODER_EXPORT_OBJECT: c_int = 20;

pub const OSSL_KEYMGMT_SELECT_PRIVATE_KEY: c_int = 0x01;
pub const OSSL_KEYMGMT_SELECT_PUBLIC_KEY: c_int = 0x02;
pub const OSSL_KEYMGMT_SELECT_ALL: c_int = 0x87;

pub const OSSL_PARAM_INTEGER: c_uint = 1;
pub const OSSL_PARAM_UNSIGNED_INTEGER: c_uint = 2;
pub const OSSL_PARAM_REAL: c_uint = 3;
pub const OSSL_PARAM_UTF8_STRING: c_uint = 4;
pub const OSSL_PARAM_OCTET_STRING: c_uint = 5;
pub const OSSL_PARAM_UTF8_PTR: c_uint = 6;

pub const OSSL_OBJECT_PKEY: c_int = 2;
pub const TLS1_3_VERSION: c_int = 0x0304;

pub const OSSL_PROV_PARAM_NAME: &CStr = c"name";
pub const OSSL_PROV_PARAM_VERSION: &CStr = c"version";
pub const OSSL_PROV_PARAM_STATUS: &CStr = c"status";
pub const OSSL_PKEY_PARAM_PUB_KEY: &CStr = c"pub";
pub const OSSL_PKEY_PARAM_PRIV_KEY: &CStr = c"priv";
pub const OSSL_PKEY_PARAM_GROUP_NAME: &CStr = c"group";
pub const OSSL_PKEY_PARAM_BITS: &CStr = c"bits";
pub const OSSL_PKEY_PARAM_SECURITY_BITS: &CStr = c"security-bits";
pub const OSSL_PKEY_PARAM_MAX_SIZE: &CStr = c"max-size";
pub const OSSL_PKEY_PARAM_MANDATORY_DIGEST: &CStr = c"mandatory-digest";
pub const OSSL_SIGNATURE_PARAM_ALGORITHM_ID: &CStr = c"algorithm-id";
pub const OSSL_SIGNATURE_PARAM_DIGEST: &CStr = c"digest";
pub const OSSL_ENCODER_PARAM_CIPHER: &CStr = c"cipher";
pub const OSSL_OBJECT_PARAM_TYPE: &CStr = c"type";
pub const OSSL_OBJECT_PARAM_DATA_TYPE: &CStr = c"data-type";
pub const OSSL_OBJECT_PARAM_REFERENCE: &CStr = c"reference";

// The headers of release 3.0 lack the rest.

pub const OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT: c_int = 27;
pub const OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_UPDATE: c_int = 28;
pub const OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_FINAL: c_int = 29;
pub const OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT: c_int = 30;
pub const OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_UPDATE: c_int = 31;
pub const OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_FINAL: c_int = 32;

pub const OSSL_PKEY_PARAM_ML_DSA_SEED: &CStr = c"seed";
pub const OSSL_SIGNATURE_PARAM_CONTEXT_STRING: &CStr = c"context-string";
pub const OSSL_SIGNATURE_PARAM_SIGNATURE: &CStr = c"signature";
pub const OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME: &CStr = c"tls-sigalg-iana-name";
pub const OSSL_CAPABILITY_TLS_SIGALG_NAME: &CStr = c"tls-sigalg-name";
pub const OSSL_CAPABILITY_TLS_SIGALG_OID: &CStr = c"tls-sigalg-oid";
pub const OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT: &CStr = c"tls-sigalg-code-point";
pub const OSSL_CAPABILITY_TLS_SIGALG_SECURITY_BITS: &CStr = c"tls-sigalg-sec-bits";
pub const OSSL_CAPABILITY_TLS_SIGALG_MIN_TLS: &CStr = c"tls-min-tls";
pub const OSSL_CAPABILITY_TLS_SIGALG_MAX_TLS: &CStr = c"tls-max-tls";
