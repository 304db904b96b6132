//! The files that every later release must open. Never regenerate them to make a test pass.

use qtesla::Workspace;
use qtesla::keyfile::Reader;

use crate::fixtures::{FORMATS, contents, counting_from, key, opted_in, read_as, set, stored};

const SETS: [(&str, &str); 3] = [
    ("qTESLA-p-I", "da93be801055d15fda27c8bdf2ec922e392c355b7abbfb28eb8077979e103424"),
    ("qTESLA-p-III", "407440a022698d13ecd42e54fe3627bf36dfd51900a94e3172dfe8bb5aeec89c"),
    ("RingTesla-I", "b418748f6ba92ee3e09a11cbd6599612096d9363d35e4542cd4749ac0fabdbf9"),
];

#[test]
fn every_file_opens_whole() {
    for (name, fingerprint) in SETS {
        for half in ["key", "pub"] {
            let raw = stored(&format!("golden/{name}.{half}.raw"));
            for format in FORMATS {
                let file = read_as(set(name), &stored(&format!("golden/{name}.{half}.{format}")));
                let file = file.unwrap();
                assert_eq!((file.format, file.encrypted, file.certificate), (format, false, false));
                assert_eq!(file.key.verifying_key().fingerprint().to_string(), fingerprint);
                assert!(contents(Ok(file)) == (set(name), raw.clone()), "{name}.{half}.{format}");
            }
        }
    }
}

#[test]
fn the_writer_gives_the_same_bytes() {
    for (name, _) in SETS {
        let key = key(set(name));
        for format in FORMATS {
            let golden = |half| stored(&format!("golden/{name}.{half}.{format}"));
            assert!(*key.encode(format).unwrap() == golden("key"), "{name} {format}");
            assert!(
                key.verifying_key().encode(format).unwrap() == golden("pub"),
                "{name} {format}"
            );
        }
    }
}

#[test]
fn the_signatures_verify_and_are_reproduced() {
    let message = stored("golden/message.txt");
    let config = opted_in();
    for (name, _) in SETS {
        let reader = Reader::new(&config);
        let golden = |end| stored(&format!("golden/{name}.{end}"));
        let public = reader.read_public(&golden("pub.pem")).unwrap();
        public.verify_message(&message, &golden("sig")).unwrap();

        let secret = reader.read_secret(&golden("key.pem"));
        let digest = public.digest(&message);
        let again = secret.unwrap().sign_digest_with_randomness(
            &digest,
            &counting_from(0x20),
            &mut Workspace::new(),
        );
        assert!(*again.unwrap() == golden("sig"), "{name}");
    }
}

#[test]
fn the_der_headers_are_those_of_bouncy_castle() {
    for (file, header) in [
        ("qTESLA-p-I.pub", "30823a34 300d060b2b0601040181b01a02040b 03823a2100"),
        ("qTESLA-p-III.pub", "30829634 300d060b2b0601040181b01a02040c 0382962100"),
        ("qTESLA-p-I.key", "30821482 020100 300d060b2b0601040181b01a02040b 0482146c 04821468"),
        ("qTESLA-p-III.key", "30823082 020100 300d060b2b0601040181b01a02040c 0482306c 04823068"),
    ] {
        let header = hex::decode(header.replace(' ', "")).unwrap();
        let expected = [header, stored(&format!("golden/{file}.raw"))].concat();
        assert!(stored(&format!("golden/{file}.der")) == expected, "{file}");
    }
}

#[test]
fn the_short_fingerprint_is_the_start_of_the_long_one() {
    let (name, long) = SETS[0];
    let fingerprint = key(set(name)).verifying_key().fingerprint();
    assert_eq!(format!("{fingerprint:.16}"), long[..16]);
    assert_eq!(hex::encode(fingerprint.as_bytes()), long);
}

/// The file leaves out every optional number, so this also pins their defaults.
#[cfg(feature = "paramfile")]
#[test]
fn a_whole_set_keeps_its_keys_and_its_signature() {
    let golden = |end| stored(&format!("golden/whole-set.{end}"));
    let key = key(qtesla::ParameterSet::from_toml(&golden("toml")).unwrap());
    assert!(key.as_bytes() == golden("key.raw"));
    assert!(key.verifying_key().as_bytes() == golden("pub.raw"));
    let digest = key.verifying_key().digest(&stored("golden/message.txt"));
    let again =
        key.sign_digest_with_randomness(&digest, &counting_from(0x20), &mut Workspace::new());
    assert!(again.unwrap()[..] == golden("sig"));
}
