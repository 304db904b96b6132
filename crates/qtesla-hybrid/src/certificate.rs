//! What a certificate says of itself. No chain, date or signature is checked.

use qtesla::ParameterSet;
use x509_cert::certificate::{CertificateInner, Raw};
use x509_cert::der::asn1::AnyRef;
use x509_cert::der::oid::db::{DB, fips204, rfc5280};
use x509_cert::der::oid::{AssociatedOid, ObjectIdentifier};
use x509_cert::der::{self, Decode, Reader, SliceReader, Tag, TagNumber, Tagged};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::KeyUsage;

use crate::algorithm::Algorithm;
use crate::oqs::HYBRIDS;

/// What an X.509 certificate states. None of it is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certificate {
    /// As RFC 4514 writes a name.
    pub subject: String,
    /// As RFC 3339 writes a time.
    pub expires: String,
    /// The name of the issuer's algorithm, or the digits of its identifier.
    pub signature_algorithm: String,
    /// The same of the subject's key.
    pub key_algorithm: String,
}

impl Certificate {
    /// Nothing if `der` breaks X.509 somewhere, which does not keep its key from being read.
    pub fn parse(der: &[u8]) -> Option<Self> {
        let certificate = CertificateInner::<Raw>::from_der(der).ok()?;
        let fields = certificate.tbs_certificate();
        Some(Self {
            subject: fields.subject().to_string(),
            expires: fields.validity().not_after.to_date_time().to_string(),
            signature_algorithm: algorithm_name(certificate.signature_algorithm().oid),
            key_algorithm: algorithm_name(fields.subject_public_key_info().algorithm.oid),
        })
    }
}

/// Our name for it, or else its standard's, or else its digits.
fn algorithm_name(oid: ObjectIdentifier) -> String {
    const ML_DSA: [(ObjectIdentifier, Algorithm); 3] = [
        (fips204::ID_ML_DSA_44, Algorithm::ML_DSA_44),
        (fips204::ID_ML_DSA_65, Algorithm::ML_DSA_65),
        (fips204::ID_ML_DSA_87, Algorithm::ML_DSA_87),
    ];
    let dotted = oid.to_string();
    let qtesla = ParameterSet::with_oid(&dotted).map(|set| set.name());
    let ml_dsa = ML_DSA.iter().find(|(known, _)| *known == oid).map(|(_, scheme)| scheme.name());
    let standard = DB.by_oid(&oid).map(|name| name.trim_start_matches("id-"));
    let hybrid = HYBRIDS.iter().find(|hybrid| hybrid.oid == oid).map(|hybrid| hybrid.name);
    qtesla.or(hybrid).or(ml_dsa).or(standard).map_or(dotted, String::from)
}

/// Whether the key usage (RFC 5280, 4.2.1.3) covers signatures on data, as it does when absent.
///
/// Only the extensions are parsed, so a flaw in another field cannot hide them.
pub fn usage_allows_signing(certificate: &[u8]) -> der::Result<bool> {
    let to_be_signed = SliceReader::new(AnyRef::from_der(certificate)?.value())?.decode()?;
    let Some(extensions) = field(to_be_signed, 3)? else { return Ok(true) };
    let extensions = Vec::<Extension>::from_der(extensions.value())?;
    for extension in extensions.iter().filter(|extension| extension.extn_id == KeyUsage::OID) {
        let usage = KeyUsage::from_der(extension.extn_value.as_bytes())?;
        if !usage.digital_signature() && !usage.non_repudiation() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether OpenSSL's trust settings, its `X509_CERT_AUX`, leave code signing open. Their field 0
/// lists the uses for which the certificate is rejected.
pub fn settings_allow_signing(settings: &[u8]) -> der::Result<bool> {
    if settings.is_empty() {
        return Ok(true);
    }
    let Some(rejected) = field(AnyRef::from_der(settings)?, 0)? else { return Ok(true) };
    let mut uses = SliceReader::new(rejected.value())?;
    while !uses.is_finished() {
        if [rfc5280::ANY_EXTENDED_KEY_USAGE, rfc5280::ID_KP_CODE_SIGNING].contains(&uses.decode()?)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The field of `sequence` that is tagged `[number]`.
fn field(sequence: AnyRef<'_>, number: u32) -> der::Result<Option<AnyRef<'_>>> {
    let wanted = Tag::ContextSpecific { constructed: true, number: TagNumber(number) };
    let mut fields = SliceReader::new(sequence.value())?;
    while !fields.is_finished() {
        let field: AnyRef<'_> = fields.decode()?;
        if field.tag() == wanted {
            return Ok(Some(field));
        }
    }
    Ok(None)
}
