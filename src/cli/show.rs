//! `show`: one short run, message by message.

use clap::builder::PossibleValue;
use clap::{Arg, Args, ValueEnum};

use super::args::{OptionArgs, lower_case_value};
use super::terminal::{self, FAULT, SUCCESS, say};
use crate::base::{Error, Result};
use crate::config::Spec;
use crate::{Catalog, ShowFormat, Shown};

/// A browser is slow to open a longer diagram, and nobody reads it.
const MOST_STEPS_DRAWN: usize = 5_000;

const EXAMPLES: &str = "\
Examples:
  gme-bench show --algorithm ra2
  gme-bench show --algorithm optimal --format svg > optimal.svg
  gme-bench show --algorithm optimal --n 25 --requests 20 --format perfetto > trace.json

Exit status: 0; 1 if the run ends in a fault; 2 for bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args = for_one_run)]
pub struct ShowArgs {
    #[command(flatten)]
    options: OptionArgs,
    /// Numbered steps, a space-time diagram, a trace for ui.perfetto.dev, or the steps as data
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: ShowFormat,
}

/// The help of a comparison's option, as it holds here.
fn for_one_run(arg: Arg) -> Arg {
    let Some(Spec { name, help, .. }) = Spec::named(arg.get_id().as_str()) else { return arg };
    match (*name, Shown::DEFAULTS.iter().find(|(other, _)| other == name)) {
        _ if *name == "engine" || Shown::LEFT_OUT.contains(name) => arg.hide(true),
        ("algorithm", _) => arg.value_name("NAME").help("One algorithm [default: your own, or else ra2]"),
        ("topology", _) => arg.value_name("SHAPE").help("A shape, or a file of edges [default: binary]"),
        ("requests", Some((_, it))) => {
            arg.help(format!("Requests by each process [default: {it}]")).hide_short_help(false)
        }
        (_, Some((_, default))) => arg.help(format!("{help} [default: {default}]")),
        _ => arg,
    }
}

impl ValueEnum for ShowFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Text, Self::Svg, Self::Perfetto, Self::Json]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(lower_case_value(self))
    }
}

pub fn run(ShowArgs { options, format }: &ShowArgs, catalog: &Catalog) -> Result<u8> {
    let shown = Shown::run(&options.0, catalog)?;
    if *format == ShowFormat::Svg && shown.steps.len() > MOST_STEPS_DRAWN {
        let (steps, advice) = (shown.steps.len(), "lower --n or --requests, or use --format perfetto");
        let cause = format!("{steps} steps are over the limit of {MOST_STEPS_DRAWN} for a diagram; {advice}");
        return Err(Error::option("format", "svg", cause));
    }
    shown.notes.iter().for_each(|note| say(&format!("note: {note}")));
    terminal::print(|out| shown.write(*format, out))?;
    shown.fault.iter().for_each(|fault| fault.to_string().lines().for_each(say));
    Ok(if shown.fault.is_some() { FAULT } else { SUCCESS })
}
