//! What the provider implements for each set.

use std::ffi::{CStr, c_int};
use std::iter::zip;

use crate::abi::constants::*;
use crate::abi::{Host, Table};
use crate::catalogue::{Catalogue, Offer};
use crate::names::{aliases, sets};
use crate::{decoder, encoder, keys, signature};

/// OpenSSL does not tell a constructor which name it was fetched by, so each set needs functions
/// of its own. Their constant is its index in [`sets`].
macro_rules! for_each_set {
    ($($index:literal)*) => {
        [$((keys::functions::<$index>(), decoder::offers::<$index>())),*]
    };
}
const BY_SET: [(Table, [Offer; 2]); 21] =
    for_each_set!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20);

pub fn catalogue(host: &Host) -> Catalogue {
    const PLAIN: &CStr = c"provider=qtesla";
    let mut catalogue = Catalogue::default();
    for (set, (keys, decoders)) in zip(sets(), BY_SET) {
        let offers: [(c_int, &[Offer]); 4] = [
            (OSSL_OP_KEYMGMT, &[(PLAIN, keys)]),
            (OSSL_OP_SIGNATURE, &[(PLAIN, signature::FUNCTIONS)]),
            (OSSL_OP_ENCODER, &encoder::OFFERS),
            (OSSL_OP_DECODER, &decoders),
        ];
        catalogue.add(aliases(host, set), &offers);
    }
    catalogue
}

#[test]
fn every_set_has_its_functions() {
    assert_eq!(BY_SET.len(), sets().count());
}
