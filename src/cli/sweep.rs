//! `sweep`: runs what is left of a plan, and saves it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{HumanDuration, ProgressBar};
use parking_lot::Mutex;

use super::{Status, terminal};
use crate::base::error::{Error, Result, printable};
use crate::base::interrupt;
use crate::experiment::{Catalog, Plan, Progress, Results, Shard, Summary, Sweep, program_name, shell_word};
use crate::report::{self, Block, Destination, Format, Journal, Saved, Style};

/// Without a terminal, as in a batch job's log, progress is a line this often.
const LOG_EVERY: Duration = Duration::from_secs(30);

const EXAMPLE: &str = "\
A plan is TOML whose keys are the options of gme-bench --help. A list makes an axis:

  engine = \"sim\"
  algorithm = [\"gamma\", \"optimal\"]
  groups = [2, 5, 10, 25]
  hold = \"exp:2ms\"

For a plan with figures, see: gme-bench reproduce joung --print-plan";

#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct SweepArgs {
    #[arg(value_name = "PLAN.toml")]
    plan: PathBuf,
    /// threads or sim, instead of the plan's
    #[arg(long)]
    engine: Option<String>,
    #[command(flatten)]
    run: RunArgs,
}

/// What `sweep` and `reproduce` share.
#[derive(Args)]
pub struct RunArgs {
    /// Trials of each point, instead of the plan's
    #[arg(long, value_name = "COUNT")]
    trials: Option<String>,
    /// Requests of each process, instead of the plan's requests or window
    #[arg(long, value_name = "R")]
    requests: Option<String>,
    /// The seed, instead of the plan's
    #[arg(long)]
    seed: Option<String>,
    /// How many times faster than real time threads run, instead of the plan's
    #[arg(long, value_name = "K")]
    time_scale: Option<String>,
    /// Run only the I-th of N parts, counted from 1; `report` merges them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Where to save, and to resume from [default: NAME-results, or NAME-results/I for a shard]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Overwrite earlier results; an unfinished run of the same plan still goes on
    #[arg(long)]
    force: bool,
    /// What goes to standard output
    #[arg(long, default_value = "table")]
    format: Format,
}

type Digest = fn(&Results, &[Summary]) -> Vec<Block>;

/// Plans, and how the command line named them.
pub struct Order {
    pub plans: Vec<Plan>,
    /// The command's words before those of [`RunArgs`].
    pub words: Vec<String>,
    /// What the default folder is called after.
    pub name: String,
    /// What a terminal shows instead of every table.
    pub digest: Option<Digest>,
}

pub fn run(args: &SweepArgs, catalog: &Catalog) -> Result<Status> {
    let mut plan = Plan::read(&args.plan)?;
    let mut words = vec!["sweep".into(), args.plan.to_string_lossy().into()];
    if let Some(engine) = &args.engine {
        plan.set("engine", engine);
        words.extend(["--engine".into(), engine.clone()]);
    }
    let name = args.plan.file_stem().unwrap_or_default().to_string_lossy().into();
    args.run.carry_out(Order { plans: vec![plan], words, name, digest: None }, catalog)
}

impl RunArgs {
    pub fn carry_out(&self, mut order: Order, catalog: &Catalog) -> Result<Status> {
        let overrides = [
            ("trials", &self.trials),
            ("requests", &self.requests),
            ("seed", &self.seed),
            ("time-scale", &self.time_scale),
        ];
        for (key, value) in overrides.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?))) {
            order.plans.iter_mut().for_each(|plan| plan.set(key, value));
            order.words.extend([format!("--{key}"), value.clone()]);
        }
        let sweep = Sweep::new(&order.plans, catalog)?;
        // Ctrl-C cuts the probes short, and the plan would then pass for another.
        if interrupt::requested() {
            return Ok(Status::Interrupted);
        }
        let (folder, shard) = (self.folder(&order.name), self.shard.unwrap_or(Shard::WHOLE));
        let command = order
            .words
            .iter()
            .fold(program_name(), |command, word| format!("{command} {}", shell_word(word)));
        let destination = Journal::claim(&folder)?;
        let mut results = self.starting_point(sweep.blank_results(command, shard), &folder, &destination)?;
        finish(&sweep, &mut results, shard, &folder)?;
        let summaries = results.summaries();
        let printed = terminal::print(|out| match order.digest.filter(|_| self.format == Format::Table) {
            Some(digest) => Style::Text.write(&digest(&results, &summaries), out),
            None => report::write(self.format, &results, &summaries, out),
        });
        terminal::warn_of_marks(self.format, &summaries);
        let status = terminal::conclude(&results);
        // A run that has nothing to show must not replace one that has.
        if status == Status::Interrupted && summaries.is_empty() {
            return Ok(status);
        }
        destination.save(&results, &summaries)?;
        let next = match results.trials_left(shard) {
            0 if results.partial => format!("; merge the shards with {} report", program_name()),
            0 => String::new(),
            _ => "; the same command goes on from here".into(),
        };
        eprintln!("saved in {}{next}", folder.display());
        printed.map(|()| status)
    }

    fn folder(&self, name: &str) -> PathBuf {
        let shard = self.shard.map(|shard| shard.number.to_string());
        self.out.clone().unwrap_or_else(|| [format!("{name}-results")].into_iter().chain(shard).collect())
    }

    /// `blank`, with the trials that the folder already holds of the same sweep.
    fn starting_point(&self, blank: Results, folder: &Path, destination: &Destination) -> Result<Results> {
        let refuse = |holding: String| {
            let cause = format!("it holds {holding}; choose another folder, or add --force to overwrite");
            if self.force {
                Ok(blank.clone())
            } else {
                Err(Error::option("out", &folder.to_string_lossy(), cause))
            }
        };
        let Saved { results: earlier, warning } = match report::load(folder) {
            Ok(Some(saved)) => saved,
            Ok(None) => {
                return destination.earlier_result().map_or(Ok(blank.clone()), |name| refuse(name.into()));
            }
            Err(Error::Input(_)) if self.force => return Ok(blank),
            Err(error) => return Err(error),
        };
        if let Some(difference) = blank.difference_from(&earlier) {
            return refuse(format!("results from {difference}"));
        }
        warning.inspect(|warning| eprintln!("warning: {}", printable(warning)));
        let resumed = blank.clone().resuming(earlier);
        let left = resumed.trials_left(self.shard.unwrap_or(Shard::WHOLE));
        if self.force && left == 0 {
            return Ok(blank);
        }
        eprintln!(
            "{} trials are saved in {}; {left} are left to run",
            resumed.records.len(),
            folder.display()
        );
        Ok(resumed)
    }
}

fn finish(sweep: &Sweep, results: &mut Results, shard: Shard, folder: &Path) -> Result<()> {
    let left = results.trials_left(shard);
    if left == 0 {
        return Ok(());
    }
    let journal = Journal::start(folder, results)?;
    let (bar, logged) = (terminal::progress_bar(left), Mutex::new(Instant::now()));
    let watch = |progress: Progress| {
        terminal::show(&bar, progress);
        log(&bar, left, &mut logged.lock());
    };
    let ending = sweep.run(results, shard, &|entry| journal.append(entry), &watch);
    bar.finish_and_clear();
    ending.map_err(|error| match error {
        Error::File { action: "write", .. } => Error::Input(format!(
            "{error}; the trials so far are saved, and the same command goes on from there"
        )),
        error => error,
    })
}

fn log(bar: &ProgressBar, trials: usize, logged: &mut Instant) {
    let done = bar.position();
    if bar.is_hidden() && logged.elapsed() >= LOG_EVERY && (1..trials as u64).contains(&done) {
        let left = bar.elapsed().mul_f64((trials as u64 - done) as f64 / done as f64);
        eprintln!("{done}/{trials} trials, about {} left", HumanDuration(left));
        *logged = Instant::now();
    }
}
