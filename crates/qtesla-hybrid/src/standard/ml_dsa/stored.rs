//! The forms of an ML-DSA secret key inside PKCS#8: the three of RFC 9881, and earlier ones.

use qtesla::pkcs8::der::asn1::AnyRef;
use qtesla::pkcs8::der::{self, Decode, Reader, Tag, TagNumber, Tagged};
use zeroize::Zeroizing;

use crate::standard::{Seed, tagged};

const fn field(number: u32) -> Tag {
    Tag::ContextSpecific { constructed: false, number: TagNumber(number) }
}

pub enum Stored<'a> {
    Seed { seed: &'a Seed, expanded: Option<&'a [u8]> },
    Expanded { expanded: &'a [u8], public: Option<&'a [u8]> },
}

impl<'a> Stored<'a> {
    /// No two forms have one length, so the untagged ones are known before any byte is looked at.
    pub fn parse(bytes: &'a [u8], expanded_len: usize, public_len: usize) -> Option<Self> {
        let seed =
            |seed: &'a [u8], expanded| Some(Self::Seed { seed: seed.try_into().ok()?, expanded });
        // Open Quantum Safe appends the public key.
        let expanded = |bytes: &'a [u8]| {
            let (expanded, rest) = bytes.split_at_checked(expanded_len)?;
            let public = Some(rest).filter(|key| !key.is_empty());
            [0, public_len].contains(&rest.len()).then_some(Self::Expanded { expanded, public })
        };
        let bare = |bytes| seed(bytes, None).or_else(|| expanded(bytes));
        bare(bytes).or_else(|| match AnyRef::from_der(bytes).ok()? {
            key if key.tag() == Tag::OctetString => bare(key.value()),
            key if key.tag() == field(0) => seed(key.value(), None),
            both => {
                let two =
                    both.sequence(|fields| der::Result::Ok([fields.decode()?, fields.decode()?]));
                let [first, second]: [AnyRef<'_>; 2] = two.ok()?;
                let is_known = first.tag() == Tag::OctetString
                    && [Tag::OctetString, field(1)].contains(&second.tag());
                seed(first.value(), Some(second.value())).filter(|_| is_known)
            }
        })
    }
}

pub fn seed_alone(seed: &Seed) -> Zeroizing<Vec<u8>> {
    tagged(field(0), seed)
}

pub fn expanded_alone(expanded: &[u8]) -> Zeroizing<Vec<u8>> {
    tagged(Tag::OctetString, expanded)
}
