//! The names, identifiers and strength by which OpenSSL knows a set.

use std::ffi::CString;

use qtesla::ParameterSet;
use qtesla_hybrid::Algorithm;

use crate::abi::Host;
use crate::failure::{Reason, Result};

/// Every named set, and then the hybrids. The rest of the provider calls each of these a set.
pub fn sets() -> impl Iterator<Item = Algorithm> {
    ParameterSet::all().iter().copied().map(Algorithm::from).chain(Algorithm::oqs_hybrids())
}

/// Each identifier of `set` with its name. The one that is written comes first.
pub fn identifiers(set: Algorithm) -> impl Iterator<Item = (String, &'static str)> {
    let aliases = set.parameter_set().map_or(&[][..], |set| set.aliases());
    let written = set.oid().map(|oid| (oid, set.name()));
    written.into_iter().chain(aliases.iter().map(|alias| (alias.oid.into(), alias.name)))
}

/// Makes the identifiers of `set` known. One that the configuration or another provider has named
/// keeps that name, and one whose name is taken gets it with underscores.
pub fn register(host: &Host, set: Algorithm) -> Result {
    let key_oid = c_string(&set.oid().unwrap_or_default());
    for (dotted, name) in identifiers(set) {
        let oid = c_string(&dotted);
        let is_named = [name, &underscored(name), &dotted]
            .iter()
            .any(|name| host.name_object(&oid, &c_string(name)));
        if !(is_named && host.add_signature(&oid, &key_oid)) {
            return Err(Reason::Internal.because(format!("cannot register {dotted}")));
        }
    }
    Ok(())
}

/// The name by which libssl finds the identifier of `set`.
pub fn registered_name(host: &Host, set: Algorithm) -> CString {
    let names = set.oid().and_then(|oid| host.object_names(&c_string(&oid)));
    names.map_or_else(|| c_string(set.name()), |[short, _]| short)
}

/// Every way to ask for `set`, as OpenSSL lists them. It ignores case itself.
pub fn aliases(host: &Host, set: Algorithm) -> CString {
    // OpenSSL 3.5 compares only this much of a name, and so would take all the sets under our own
    // arc for one. It still reads their keys, through the name that each identifier is given.
    const SIGNIFICANT: usize = 63;
    let mut names = own_names(set);
    // OpenSSL looks for a key's decoder under the name of its identifier, whoever chose that.
    let given =
        identifiers(set).filter_map(|(oid, _)| host.object_names(&c_string(&oid))).flatten();
    for name in given.filter_map(|name| name.into_string().ok()) {
        let is_same = |known: &String| known.eq_ignore_ascii_case(&name);
        let is_ours = || sets().any(|set| own_names(set).iter().any(is_same));
        if !(names.iter().any(is_same) || name.contains(':') || is_ours()) {
            names.push(name);
        }
    }
    names.retain(|name| name.len() <= SIGNIFICANT);
    c_string(&names.join(":"))
}

fn own_names(set: Algorithm) -> Vec<String> {
    let names = identifiers(set).flat_map(|(oid, name)| [name.into(), oid]);
    names.chain(Some(underscored(set.name())).filter(|name| name != set.name())).collect()
}

fn underscored(name: &str) -> String {
    name.replace('-', "_")
}

pub fn c_string(name: &str) -> CString {
    CString::new(name).expect("names have no zero byte")
}

/// OpenSSL's figure for the NIST category that the authors claim. A gated set claims nothing.
pub fn security_bits(set: Algorithm) -> u16 {
    match set.qtesla_half().and_then(|half| half.category()) {
        Some(1 | 2) => 128,
        Some(3 | 4) => 192,
        Some(_) => 256,
        None => 0,
    }
}
