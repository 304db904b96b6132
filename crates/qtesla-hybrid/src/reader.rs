//! Reading a key file of any scheme.

use bstr::ByteSlice;
use qtesla::keyfile::Format;
use qtesla::keyfile::envelope::{Contents, Envelope, to_utf8};
use qtesla::{Config, KeyKind, ParameterSet};

use crate::algorithm::{Algorithm, Family};
use crate::certificate::{settings_allow_signing, usage_allows_signing};
use crate::error::{Error, Result};
use crate::key::Key;
use crate::oqs::Hybrid;
use crate::standard::{Scheme, ml_dsa};

/// Opens PKCS#8, SEC 1, SubjectPublicKeyInfo and X.509 certificates, in PEM or DER, and raw qTESLA keys.
#[derive(Clone, Debug)]
#[must_use]
pub struct Reader<'a> {
    config: &'a Config,
    named: Option<Algorithm>,
    kind: Option<KeyKind>,
}

/// An opened key file, whose key is neither decrypted nor checked yet.
pub struct KeyFile<'a> {
    config: &'a Config,
    envelope: Envelope,
    named: Option<Algorithm>,
    /// A likelier cause than damage, should the bytes be no raw qTESLA key.
    if_no_key: Option<Error>,
}

impl<'a> Reader<'a> {
    /// A reader whose keys will carry `config`.
    pub fn new(config: &'a Config) -> Self {
        Self { config, named: None, kind: None }
    }

    /// Names a qTESLA key's set, where its bytes cannot tell, and refuses qTESLA keys of other
    /// sets. Keys of the standard schemes are still read.
    pub fn parameter_set(self, set: ParameterSet) -> Self {
        self.algorithm(set.into())
    }

    /// The same for a qTESLA set. With a standard scheme, its keys are also read as bare bytes. With
    /// a round-2 hybrid, a public key under the final hybrid's identifier is read as that.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { named: Some(algorithm), ..self }
    }

    /// Refuses the other half of a pair.
    pub fn kind(self, kind: KeyKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Finds the key in the contents of a file.
    pub fn open(&self, file: &[u8]) -> Result<KeyFile<'a>> {
        let config = self.config;
        let open = |file| Envelope::open(file, self.set(), self.kind);
        let bare = ml_dsa::bare_key(file).filter(|_| self.set().is_none());
        if let Some(Algorithm(Family::Standard(scheme))) = self.named
            && let Some(kind) = scheme.kind_of_bare(file, self.kind)
        {
            let wrapped = scheme.wrapped(kind, file);
            let mut envelope = open(&wrapped)?;
            envelope.format = Format::Raw;
            return Ok(KeyFile { config, named: self.named, envelope, if_no_key: None });
        }
        let is_signature = !Algorithm::makers(file).is_empty();
        let if_no_key =
            bare.map(|(scheme, kind)| Error::BareKey { scheme: scheme.name, kind, is_signature });
        match open(file) {
            Ok(envelope) => Ok(KeyFile { config, named: self.named, envelope, if_no_key }),
            Err(error) => Err(if_no_key.unwrap_or(error.into())),
        }
    }

    fn set(&self) -> Option<ParameterSet> {
        self.named?.parameter_set()
    }

    /// Finds every public key and certificate in a PEM file that has several. Any other file
    /// gives what [`Self::open`] gives.
    pub fn open_all(&self, file: &[u8]) -> Result<Vec<KeyFile<'a>>> {
        let public = self.clone().kind(KeyKind::Public).open_each(file);
        match public.len() {
            1 => Ok(vec![self.open(file)?]),
            _ => public.into_iter().collect(),
        }
    }

    /// Opens each PEM block that holds a key of the reader's kind, or a certificate, so that a bad
    /// block hides no other. A file with no such block gives what [`Self::open`] gives.
    pub fn open_each(&self, file: &[u8]) -> Vec<Result<KeyFile<'a>>> {
        let (config, all) = (self.config, Envelope::open_each(file, self.set(), self.kind));
        if all.is_empty() {
            return vec![self.open(file)];
        }
        let opened = |envelope: qtesla::Result<_>| {
            Ok(KeyFile { config, named: self.named, envelope: envelope?, if_no_key: None })
        };
        all.into_iter().map(opened).collect()
    }

    /// Whether `file` holds a secret key that we read, or a PEM block of any program's secret key.
    pub fn holds_secret_key(file: &[u8]) -> bool {
        let config = Config::new();
        let opens = |reader: Reader<'_>| {
            let opened = reader.kind(KeyKind::Secret).open(file);
            opened.is_ok_and(|opened| opened.is_encrypted() || opened.key().is_ok())
        };
        let mut sets =
            ParameterSet::all().iter().filter(|set| set.secret_key_bytes() == file.len());
        let is_armour = |line: &[u8]| {
            line.trim_ascii().starts_with(b"-----BEGIN") && line.contains_str("PRIVATE KEY")
        };
        to_utf8(file).lines().any(is_armour)
            || opens(Reader::new(&config))
            || sets.any(|set| opens(Reader::new(&config).parameter_set(*set)))
    }

    /// Opens a file that must name one public key, and no other. A chain of certificates names several.
    pub fn open_sole(&self, file: &[u8]) -> Result<KeyFile<'a>> {
        let public = self.clone().kind(KeyKind::Public);
        let first = public.open(file)?;
        if first.format() != Format::Pem {
            return Ok(first);
        }
        let all = Vec::from_iter(public.open_each(file).into_iter().flatten());
        let fingerprint = |file: &KeyFile<'_>| file.key().ok().map(|key| key.fingerprint());
        if all.len() > 1 {
            let expected = Some(first.key()?.fingerprint());
            if all.iter().any(|other| fingerprint(other) != expected) {
                return Err(Error::SeveralKeys);
            }
        }
        Ok(first)
    }
}

impl KeyFile<'_> {
    /// The key, or [`qtesla::Error::PassphraseRequired`] if a passphrase could open it.
    pub fn key(&self) -> Result<Key> {
        self.envelope.unpack(None, |contents| self.check(contents))
    }

    /// The key, decrypted if need be. After a wrong passphrase, another can be tried.
    pub fn decrypt(&self, passphrase: &[u8]) -> Result<Key> {
        self.envelope.unpack(Some(passphrase), |contents| self.check(contents))
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.envelope.format
    }

    /// Whether a passphrase protects the key.
    pub fn is_encrypted(&self) -> bool {
        self.envelope.is_encrypted()
    }

    /// The part of the encryption that is no longer recommended, such as `3DES`.
    pub fn weak_encryption(&self) -> Option<&'static str> {
        self.envelope.weak_encryption()
    }

    /// Whether the key is in a certificate, of which nothing else is checked.
    pub fn is_certificate(&self) -> bool {
        self.envelope.is_certificate()
    }

    /// The DER of that certificate.
    pub fn certificate(&self) -> Option<&[u8]> {
        self.envelope.certificate()
    }

    /// Fails for a certificate that says itself that its key must not sign files.
    pub fn check_may_sign(&self) -> Result<()> {
        let Some(der) = self.certificate() else { return Ok(()) };
        let settings = &self.envelope.trust_settings;
        let cause = match (usage_allows_signing(der), settings_allow_signing(settings)) {
            (Ok(true), Ok(true)) => return Ok(()),
            (Ok(false), _) => "its key usage has neither digitalSignature nor nonRepudiation",
            (_, Ok(false)) => "its trust settings reject it for code signing",
            _ => "or it may, since what it says of its uses is damaged",
        };
        Err(Error::SigningForbidden { cause })
    }

    /// Fails unless the file offers its key to be trusted: as [`Self::check_may_sign`] does, and
    /// for a PEM block that is only quoted in a line of other text.
    pub fn check_offered(&self) -> Result<()> {
        if self.envelope.is_quoted { Err(Error::QuotedKey) } else { self.check_may_sign() }
    }

    fn check(&self, contents: Contents<'_>) -> Result<Key> {
        if let Contents::Public(info) = &contents
            && let Some(scheme) = Scheme::of(&info.algorithm)
        {
            self.envelope.check_kind(KeyKind::Public)?;
            scheme.read_public(info, self.config).map(Key::standard)
        } else if let Contents::Secret(info) = &contents
            && let Some(scheme) = Scheme::of(&info.algorithm)
        {
            self.envelope.check_kind(KeyKind::Secret)?;
            scheme.read_secret(info, self.config).map(Key::standard)
        } else if let Contents::Public(info) = &contents
            && let Some(hybrid) = Hybrid::of(&info.algorithm)
        {
            self.envelope.check_kind(KeyKind::Public)?;
            // A public key does not show its revision, so it is the final one unless it is named.
            let older =
                hybrid.round2().filter(|&it| self.named == Some(Algorithm(Family::Oqs(it))));
            let raw = info.subject_public_key.as_bytes().unwrap_or_default();
            older.unwrap_or(hybrid).public_from_raw(raw, self.config).map(Key::oqs)
        } else if let Contents::Secret(info) = &contents
            && let Some(hybrid) = Hybrid::of(&info.algorithm)
        {
            self.envelope.check_kind(KeyKind::Secret)?;
            hybrid.read_secret(info, self.config).map(Key::oqs)
        } else {
            match &contents {
                Contents::Public(info) => Scheme::check_curve(&info.algorithm)?,
                Contents::Secret(info) => Scheme::check_curve(&info.algorithm)?,
                Contents::Raw(_) => {}
            }
            let key = self.envelope.qtesla_key(contents, self.config).map(Key::qtesla);
            key.map_err(|error| self.if_no_key.clone().unwrap_or(error.into()))
        }
    }
}
