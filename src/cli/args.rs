//! The arguments of every command.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

use super::advice;
use crate::base::{Error, Result, program_name};
use crate::config::{Options, Paper, Percent, SPECS, Shard};
use crate::report::Format;

/// The options that `-h` shows, so that it fits a screen.
const COMMON: [&str; 9] =
    ["algorithm", "topology", "n", "delay", "groups", "think", "hold", "trials", "engine"];
const MORE: &str = "--help has all options, the laws and examples.";

const EXAMPLES: &str = "\
A LAW is 0, 2ms, exp:2ms, uniform:0..4ms, lognormal:2ms:0.5 (mean, then deviation over mean) or 20ms+exp:1ms.

Examples:
  gme-bench --topology binary --n 25
  gme-bench --topology all --algorithm gamma,optimal --baseline gamma --out shapes
  gme-bench --engine sim --algorithm all --groups 10 --hold uniform:0..40ms --delay exp:1ms
  gme-bench --engine sim --topology sites.csv --trace requests.csv --switch-cost 2s
  gme-bench capacity --slo 'wait_ns_p99<20ms' --algorithm coordinators
  gme-bench diff before after --fail-over 5%
  gme-bench check --algorithm optimal
  gme-bench sweep plan.toml --out curves

Exit status: 0; 1 for a violation, deadlock or livelock, or a diff that fails; 2 for bad input or a
failed write; 3 for a check left incomplete; 130 after Ctrl-C, and 128 + N after signal N.";

/// Compares distributed group mutual exclusion algorithms on real threads or in a simulator.
#[derive(Parser)]
#[command(version, after_help = MORE, after_long_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub compare: CompareArgs,
    #[command(flatten)]
    pub external: super::external::ExternalArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the algorithms, and when each is a good choice
    List,
    /// Search small systems, and run random schedules of large ones, for faults
    Check(super::check::CheckArgs),
    /// Find the highest load at which each algorithm keeps an objective
    Capacity(Box<CapacityArgs>),
    /// Show how each measure has changed between two saved runs
    Diff(DiffArgs),
    /// Show one short run, message by message: as text, a diagram or a trace
    Show(Box<super::show::ShowArgs>),
    /// Write an algorithm in Python to start from, for --external
    New(super::external::NewArgs),
    /// Run a plan's grid of scenarios, saving as it goes; the same command resumes it
    Sweep(SweepArgs),
    /// Run the papers' experiments, and judge their claims
    Reproduce(ReproduceArgs),
    /// Merge saved results, such as the shards of a sweep, and draw them again
    Report(ReportArgs),
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct CompareArgs {
    #[command(flatten)]
    pub options: OptionArgs,
    /// table, json, csv, markdown or latex
    #[arg(long, default_value = "table", help_heading = "Output", hide_possible_values = true)]
    pub format: Format,
    /// Save a page, plots, JSON, CSV and HDR files, or go on from those saved
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// With --out: also save every passage
    #[arg(long, requires = "out", help_heading = "Output", hide_short_help = true)]
    pub passages: bool,
    /// With --out: overwrite other results, or run finished trials again
    #[arg(long, requires = "out", help_heading = "Output", hide_short_help = true)]
    pub force: bool,
}

const PLAN_EXAMPLE: &str = "\
A plan is TOML whose keys are the options of gme-bench --help. A list makes an axis:

  engine = \"sim\"
  algorithm = [\"gamma\", \"optimal\"]
  groups = [2, 5, 10, 25]
  hold = \"exp:2ms\"

For a plan with figures, see: gme-bench reproduce joung --print-plan";

#[derive(Args)]
#[command(after_help = PLAN_EXAMPLE)]
pub struct SweepArgs {
    #[arg(value_name = "PLAN.toml")]
    pub plan: PathBuf,
    /// threads or sim, instead of the plan's
    #[arg(long)]
    pub engine: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

/// What `sweep` and `reproduce` share.
#[derive(Args)]
pub struct RunArgs {
    /// Trials of each point, instead of the plan's
    #[arg(long, value_name = "COUNT")]
    pub trials: Option<String>,
    /// Requests of each process, instead of the plan's requests or window
    #[arg(long, value_name = "R")]
    pub requests: Option<String>,
    /// The seed, instead of the plan's
    #[arg(long)]
    pub seed: Option<String>,
    /// How many times faster than real time threads run, instead of the plan's
    #[arg(long, value_name = "K")]
    pub time_scale: Option<String>,
    /// Run only the I-th of N parts, counted from 1; `report` merges them
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Where to save, and to resume from [default: NAME-results, or NAME-results/I for a shard]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Overwrite earlier results; an unfinished run of the same plan still goes on
    #[arg(long)]
    pub force: bool,
    /// What goes to standard output
    #[arg(long, default_value = "table")]
    pub format: Format,
}

#[derive(Args)]
pub struct ReproduceArgs {
    /// joung or madenur-mittal [default: both]
    pub paper: Option<Paper>,
    /// threads runs a small subset, faster than real time
    #[arg(long, default_value = "sim", value_parser = ["sim", "threads"])]
    pub engine: String,
    /// Add the algorithms of a comma list to every figure
    #[arg(long, value_name = "LIST")]
    pub algorithm: Option<String>,
    /// Print a paper's plan, to edit it and give it to `sweep`
    #[arg(long, requires = "paper", conflicts_with_all = ["algorithm", "RunArgs"])]
    pub print_plan: bool,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct ReportArgs {
    /// Folders that --out has saved, finished or not
    #[arg(value_name = "DIR", required = true)]
    pub folders: Vec<PathBuf>,
    /// Save the merged results and their report in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// With --out: overwrite earlier results
    #[arg(long, requires = "out")]
    pub force: bool,
    /// What goes to standard output
    #[arg(long, default_value = "table")]
    pub format: Format,
}

const CAPACITY_EXAMPLES: &str = "\
It raises --rate, or for a trace --load, in the simulator. One that is given is the first tried.

Examples:
  gme-bench capacity --slo 'wait_ns_p99<20ms' --algorithm central,optimal
  gme-bench capacity --slo 'start_ns_p99<30s' --algorithm coordinators --trace log.csv --switch-cost 5s";

#[derive(Args)]
#[command(after_help = CAPACITY_EXAMPLES)]
pub struct CapacityArgs {
    /// A column of results.csv and its limit, as in 'start_ns_p99<30s'
    #[arg(long, value_name = "OBJECTIVE")]
    pub slo: String,
    #[command(flatten)]
    pub options: OptionArgs,
    /// What goes to standard output
    #[arg(long, default_value = "table", help_heading = "Output")]
    pub format: Format,
    /// Save JSON, CSV and a plot of the measure against load
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// With --out: overwrite other results
    #[arg(long, requires = "out", help_heading = "Output", hide_short_help = true)]
    pub force: bool,
}

#[derive(Args)]
pub struct DiffArgs {
    /// A folder that --out has saved, or its results.json
    pub old: PathBuf,
    /// Likewise
    pub new: PathBuf,
    /// Exit with 1 if throughput, mean wait or p99 wait is worse by more than this, beyond chance
    #[arg(long, value_name = "PERCENT")]
    pub fail_over: Option<Percent>,
    /// What goes to standard output
    #[arg(long, default_value = "table")]
    pub format: Format,
}

/// The options of a comparison, which are checked where plans and the library have them checked.
pub struct OptionArgs(pub Options);

impl Args for OptionArgs {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(SPECS.iter().map(|spec| {
            let default = spec.default.map(|default| format!(" [default: {default}]")).unwrap_or_default();
            let arg =
                Arg::new(spec.name).long(spec.name).value_name(spec.placeholder).help_heading(spec.heading);
            let arg = arg.hide_short_help(!COMMON.contains(&spec.name));
            // A negative time then gets its own message, and is not taken for an unknown flag.
            arg.help(format!("{}{default}", spec.help)).allow_hyphen_values(true)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OptionArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given =
            SPECS.iter().filter_map(|spec| Some((spec.name, matches.get_one::<String>(spec.name)?)));
        let options = given.try_fold(Options::new(), |options, (name, value)| options.with(name, value));
        options.map(Self).map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Table, Self::Json, Self::Csv, Self::Markdown, Self::Latex]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(lower_case_value(self))
    }
}

/// For the library's enums, which know nothing of the parser.
pub fn lower_case_value(variant: &dyn std::fmt::Debug) -> PossibleValue {
    PossibleValue::new(format!("{variant:?}").to_lowercase())
}

/// Prints and exits for `--help` and `--version`. An error is one line, like all others.
pub fn parse() -> Result<Cli> {
    Cli::try_parse_from(super::external::arguments()).map_err(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        Error::Input(advice::of_usage(&error, &Cli::command()))
    })
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), program_name(), &mut script);
    script
}
