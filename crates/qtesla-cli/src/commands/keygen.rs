//! `qtesla keygen`

use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use clap::{Args, ValueHint};
use qtesla::keyfile::Format;
use qtesla::{Error, KeyKind};
use qtesla_hybrid::{Key, Reader};
use qtesla_release::words::{key_name, name};

use crate::options::{FormatName, hex_seed, sets};
use crate::report::failure::{Failure, Result};
use crate::secrets::passphrase;
use crate::session::{Session, Settings};

#[derive(Args)]
pub struct Options {
    /// Write PREFIX.key and PREFIX.pub; with -, print the secret key alone
    #[arg(long, short, value_name = "PREFIX")]
    out: PathBuf,
    /// The parameter set: a name from `qtesla params`, such as ML-DSA-65, or a FILE.toml
    #[arg(long, value_name = "NAME", default_value = "qTESLA-p-III", value_hint = ValueHint::FilePath)]
    params: OsString,
    /// Derive the key from these 32 bytes, to reproduce test vectors
    #[arg(long, value_name = "HEX")]
    seed: Option<String>,
    /// The format of both files [default: pem, or raw for a custom set]
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,
    /// Replace existing files
    #[arg(long)]
    force: bool,
    /// Protect the secret key with a passphrase
    #[arg(long)]
    encrypt: bool,
    #[command(flatten)]
    passphrase: passphrase::Source,
}

pub fn run(session: &Session, options: &Options) -> Result<()> {
    let parameter_file =
        Some(Path::new(&options.params)).filter(|value| sets::is_parameter_file(value));
    let run = session
        .run(&Settings::new(parameter_file.into_iter().chain(options.passphrase.file()), [])?);
    let algorithm = sets::algorithm(&options.params)?;
    let seed = options.seed.as_deref().map(|digits| hex_seed("--seed", digits)).transpose()?;
    let is_custom = algorithm.parameter_set().is_some_and(|set| set.oid().is_none());
    let format =
        options.format.map_or(if is_custom { Format::Raw } else { Format::Pem }, Format::from);
    if options.passphrase.is_given() && !options.encrypt {
        return Err(Failure::new("a passphrase is given, but --encrypt is not"));
    }
    if options.encrypt && format == Format::Raw {
        return Err(Error::RawKeyEncryption.into());
    }
    if options.out.to_string_lossy().ends_with(is_separator) || options.out.file_name().is_none() {
        return Err(Failure::new("--out takes the start of a file name, not a directory")
            .about(&options.out));
    }
    algorithm.check_permitted(&session.config)?;
    session.voice.warn_of_weakness(algorithm);

    let to_stdout = options.out.as_os_str() == "-";
    let [secret_path, public_path] = [".key", ".pub"].map(|ending| {
        PathBuf::from(OsString::from_iter([options.out.as_os_str(), ending.as_ref()]))
    });
    let outputs = if to_stdout { vec![&options.out] } else { vec![&secret_path, &public_path] };
    outputs.into_iter().try_for_each(|output| run.check_key_path(output, options.force))?;

    let key = match &seed {
        Some(seed) => Key::from_seed(algorithm, seed, &session.config)?,
        None => Key::generate(algorithm, &session.config)?,
    };
    // Signing also verifies. A fault in key generation should show now, not at the first use.
    key.sign_message(b"trial")?;
    let public = key.encode_public(format)?;
    let passphrase = options.encrypt.then(|| options.passphrase.to_encrypt()).transpose()?;
    let secret = key.encode_secret(format, passphrase.as_ref().map(|bytes| &bytes[..]))?;

    if to_stdout {
        run.write_key(&options.out, KeyKind::Secret, &secret, false)?;
        return session.voice.announce(key_name(&key), true);
    }
    run.write_pair((&secret_path, &secret), (&public_path, &public), options.force)?;
    let files = format!("{} (secret), {}", name(&secret_path), name(&public_path));
    session.voice.announce(format_args!("{}: {files}", key_name(&key)), false)?;
    note_if_set_is_lost(session, &key, format, &public);
    Ok(())
}

/// A raw key may read back as another set, or as none.
pub fn note_if_set_is_lost(session: &Session, key: &Key, format: Format, written: &[u8]) {
    let read_back = || Reader::new(&session.config).open(written)?.key();
    if format == Format::Raw && !read_back().is_ok_and(|copy| copy.algorithm() == key.algorithm()) {
        session.voice.note(format_args!(
            "a raw key does not show that it is {}, so read it with --params",
            key.algorithm()
        ));
    }
}
