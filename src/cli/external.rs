//! `--external`, which adds programs to the catalog, and `new`, which writes one.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::terminal::{self, SUCCESS};
use crate::base::{Error, Result, printable, program_name, quoted, shell_word, time};
use crate::external::STARTER;
use crate::{Catalog, External};

const HEADING: &str = "Your own algorithm";

#[derive(Args)]
pub struct ExternalArgs {
    /// Add the algorithm of a program, as in 'python3 my_algorithm.py'; `new` writes one
    #[arg(long, global = true, value_name = "COMMAND", help_heading = HEADING, hide_short_help = true)]
    external: Vec<String>,
    /// How long that program may take to start, and for each answer [default: 10s]
    #[arg(long, global = true, value_name = "TIME", help_heading = HEADING, hide_short_help = true)]
    #[arg(requires = "external", value_parser = a_timeout)]
    external_timeout: Option<Duration>,
}

fn a_timeout(text: &str) -> Result<Duration, String> {
    let timeout = Some(time::parse(text)?).filter(|nanos| *nanos > 0);
    timeout.map(Duration::from_nanos).ok_or("give a time above 0, such as 30s".into())
}

impl ExternalArgs {
    pub fn add_to(&self, mut catalog: Catalog) -> Result<Catalog> {
        for command in &self.external {
            let external = self.external_timeout.into_iter().fold(External::new(command), External::timeout);
            let algorithm = external.start()?;
            if catalog.algorithms().iter().any(|it| it.origin.is_some() && it.name == algorithm.name) {
                let cause = format!("another program is named {} too; rename one", quoted(&algorithm.name));
                return Err(Error::option("external", command, cause));
            }
            catalog = catalog.with(algorithm);
        }
        Ok(catalog)
    }
}

/// The program's arguments, with these options moved behind a command that follows them. The parser
/// takes no command after an option.
pub fn arguments() -> Vec<OsString> {
    let (mut all, mut end) = (Vec::from_iter(std::env::args_os()), 1);
    while let Some(word) = all.get(end).and_then(|it| it.to_str()).filter(|it| it.starts_with("--external")) {
        end += if word.contains('=') { 1 } else { 2 };
    }
    if all.get(end).is_some_and(|word| !word.as_encoded_bytes().starts_with(b"-")) {
        all[1..=end].rotate_right(1);
    }
    all
}

#[derive(Args)]
pub struct NewArgs {
    /// The file to write; the algorithm takes its name
    #[arg(value_name = "NAME.py")]
    file: PathBuf,
}

pub fn new(NewArgs { file }: &NewArgs) -> Result<u8> {
    let name = file.file_stem().and_then(|it| it.to_str()).unwrap_or_default();
    if file.extension().is_none_or(|it| it != "py")
        || name.is_empty()
        || name.contains(',')
        || name.trim() != name
    {
        return Err(Error::in_file(
            file,
            "give a name that ends in .py and has no comma, as in my_algorithm.py",
        ));
    }
    match File::create_new(file).and_then(|mut it| it.write_all(STARTER.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(Error::in_file(file, "it exists already; choose another name"));
        }
        written => written.map_err(Error::writing(file))?,
    }
    let path = file.display().to_string();
    let word = shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.clone() });
    let (program, external) = (program_name(), shell_word(&format!("python3 {word}")));
    let lines = [
        format!("Wrote {path}. Edit the class at its top, and then:"),
        format!("  {program} check --external {external} --out faults"),
        format!("  {program} show --external {external}"),
        format!("  {program} --external {external} --engine sim"),
    ];
    terminal::print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line))))?;
    Ok(SUCCESS)
}
