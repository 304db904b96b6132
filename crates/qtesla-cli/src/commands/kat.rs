//! `qtesla kat`

use std::ffi::OsString;

use clap::{Args, ValueHint};
use qtesla::{SigningKey, Workspace};

use crate::options::sets;
use crate::report::console;
use crate::report::failure::Result;
use crate::session::Session;

#[derive(Args)]
pub struct Options {
    /// The parameter set: a name from `qtesla params`, or a FILE.toml
    #[arg(long, value_name = "NAME", value_hint = ValueHint::FilePath)]
    params: OsString,
    /// How many records to print
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,
}

pub fn run(session: &Session, options: &Options) -> Result<()> {
    let set = sets::parameter_set(&options.params)?;
    let config = session.config.clone().allow_insecure(true);
    let mut workspace = Workspace::new();
    console::print(format_args!("# {set}\n"))?;
    for record in qtesla_kat::records().take(options.count) {
        let key = SigningKey::from_seed(set, &record.key_seed, &config)?;
        let public = key.verifying_key();
        let digest = public.digest(&record.message);
        let signature =
            key.sign_digest_with_randomness(&digest, &record.randomness, &mut workspace)?;
        console::write(record.text(public.as_bytes(), key.as_bytes(), &signature).as_bytes())?;
    }
    Ok(())
}
