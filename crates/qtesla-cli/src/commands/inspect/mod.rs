//! `qtesla inspect`

mod facts;

use std::path::Path;

use clap::{ArgGroup, Args};
use qtesla_release::{Item, Origin, Problem, Status};
use serde_json::{Map, Value};

use self::facts::Facts;
use crate::options::sets::check_named;
use crate::options::{Files, KeySet};
use crate::report::console;
use crate::report::failure::{Context, Failure, Result};
use crate::report::names::json_name;
use crate::secrets::{Loader, passphrase};
use crate::session::{Session, Settings};
use qtesla_release::words::Namer;

#[derive(Args)]
#[command(group(ArgGroup::new("inputs").args(["files", "files_from"]).required(true).multiple(true)))]
pub struct Options {
    #[command(flatten)]
    set: KeySet,
    /// Print JSON: one object, or for several files one on each line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    passphrase: passphrase::Source,
    #[command(flatten)]
    files: Files,
}

type Items<'a> = Vec<qtesla_release::Result<Item<'a>>>;

pub fn run(session: &Session, options: &Options) -> Result<Status> {
    let settings =
        [options.set.file(), options.passphrase.file(), options.files.files_from.as_deref()];
    let settings = Settings::new(settings.into_iter().flatten(), options.files.given())?;
    let loader = Loader::new(session, &options.set, vec![options.passphrase.clone()])?;
    let named = loader.named;
    let mut printer = Printer { session, options, loader, status: Status::Done, others: 0 };
    session.run(&settings).inventory(
        &options.files.selection(),
        named,
        |path, origin, items| match options.files.may_be_many() {
            true => printer.print_each(path, origin, items),
            false => printer.print_first(path, items),
        },
    )?;
    if printer.others > 0 {
        session.voice.note(format_args!("other files, which are not shown: {}", printer.others));
    }
    Ok(printer.status)
}

struct Printer<'a> {
    session: &'a Session,
    options: &'a Options,
    loader: Loader<'a>,
    status: Status,
    others: usize,
}

impl Printer<'_> {
    fn print_first(&mut self, path: &Path, mut items: Items<'_>) -> Result<()> {
        if items.len() > 1 {
            self.session
                .voice
                .note("the file has several blocks; --recursive shows every key in it");
        }
        let facts = self.describe(path, Namer::Guarded, items.remove(0))?;
        match self.options.json {
            true => console::print_json(&Value::Object(facts.json)),
            false => console::print(facts.text.trim_end()),
        }
    }

    fn print_each(&mut self, path: &Path, origin: Origin, items: Items<'_>) -> Result<()> {
        let namer = Namer::of(origin);
        let print_record = |fields: Map<String, Value>| {
            console::print_record(&Value::from_iter(
                json_name(path, namer).into_iter().chain(fields),
            ))
        };
        self.others += usize::from(items.is_empty());
        for item in items {
            match (self.describe(path, namer, item), self.options.json) {
                (Ok(facts), true) => print_record(facts.json)?,
                (Ok(facts), false) => {
                    console::print(format_args!(
                        "file:        {}\n{}",
                        namer.name(path),
                        facts.text
                    ))?;
                }
                (Err(failure), json) => {
                    console::report(&failure);
                    self.status = Status::Trouble;
                    let fields =
                        [("kind".into(), "error".into()), ("cause".into(), failure.message.into())];
                    json.then(|| print_record(Map::from_iter(fields))).transpose()?;
                }
            }
        }
        Ok(())
    }

    fn describe(
        &mut self,
        path: &Path,
        namer: Namer,
        item: qtesla_release::Result<Item<'_>>,
    ) -> Result<Facts> {
        let would_prompt = self.options.files.may_be_many() && !self.options.passphrase.is_given();
        let (key, file) = match item {
            Err(error) if matches!(error.problem, Problem::IsFolder) => {
                return Err(Failure::from(error).help("--recursive takes the files in it"));
            }
            Err(error) => return Err(Failure::of(error, namer)),
            Ok(Item::Signature { len, makers }) => return Ok(Facts::of_signature(&makers, len)),
            Ok(Item::Certificate { facts, file }) => {
                return Ok(Facts::of_foreign_certificate(&file, &facts));
            }
            Ok(Item::Locked(file)) if would_prompt => return Ok(Facts::of_locked_key(&file)),
            Ok(Item::Locked(file)) => (self.loader.opener.open(path, &file)?, file),
            Ok(Item::Key { key, file }) => (key, file),
        };
        self.loader.warn_about(path, &file, &key);
        check_named(self.loader.named, [&key]).about(path)?;
        Ok(Facts::of_key(&key, &file, self.loader.named.is_some()))
    }
}
