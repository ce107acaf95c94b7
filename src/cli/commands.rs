//! The commands that end in results: a comparison, `sweep`, `reproduce`, `report`, `capacity` and `diff`.

use std::path::PathBuf;

use super::advice;
use super::args::{CapacityArgs, CompareArgs, DiffArgs, ReportArgs, ReproduceArgs, RunArgs, SweepArgs};
use super::progress::Bar;
use super::signals::Signals;
use super::terminal::{self, FAULT, SUCCESS, say};
use crate::analysis::Analysis;
use crate::base::{Error, Result, program_name};
use crate::config::{Engine, Percent};
use crate::report::{self, Format, Markup};
use crate::{
    CapacitySearch, Catalog, Comparison, Diff, Failure, Plan, Results, RunOptions, Sweep, Unfinished,
};

const FAILURES_SHOWN: usize = 3;
const PREPARING: &str = "reading the inputs, and checking the scenarios";

pub fn compare(args: &CompareArgs, catalog: &Catalog, signals: &Signals) -> Result<u8> {
    let CompareArgs { options, format, out, passages, force } = args;
    let Comparison(sweep) =
        Bar::during(PREPARING, || Comparison::new(&options.0, catalog)).map_err(advice::of_comparison)?;
    let options = RunOptions { out: out.clone(), force: *force, passages: *passages, ..Default::default() };
    carry_out(&sweep, options, (*format, false), signals)
}

pub fn sweep(args: &SweepArgs, catalog: &Catalog, signals: &Signals) -> Result<u8> {
    let plan =
        args.engine.iter().try_fold(Plan::read(&args.plan)?, |plan, engine| plan.with("engine", engine))?;
    let name = args.plan.file_stem().unwrap_or_default().to_string_lossy();
    let (sweep, options) = prepare(plan, &name, &args.run, catalog)?;
    carry_out(&sweep, options, (args.run.format, false), signals)
}

pub fn reproduce(args: &ReproduceArgs, catalog: &Catalog, signals: &Signals) -> Result<u8> {
    let (engine, suffix) =
        if args.engine == "sim" { (Engine::Sim, "") } else { (Engine::Threads, "-threads") };
    let plan = Plan::reproduction(args.paper, engine);
    let plan = args.algorithm.iter().fold(plan, |plan, list| plan.with_more_algorithms(list));
    if args.print_plan {
        return terminal::print(|out| out.write_all(plan.texts[0].as_bytes())).map(|()| SUCCESS);
    }
    let name = args.paper.map_or("reproduction", |paper| paper.name()).to_owned() + suffix;
    let (sweep, options) = prepare(plan, &name, &args.run, catalog)?;
    carry_out(&sweep, options, (args.run.format, true), signals)
}

fn prepare(
    mut plan: Plan,
    name: &str,
    args: &RunArgs,
    catalog: &Catalog,
) -> Result<(Sweep, RunOptions<'static>)> {
    let values = [&args.trials, &args.requests, &args.seed, &args.time_scale];
    for (key, value) in ["trials", "requests", "seed", "time-scale"].into_iter().zip(values) {
        plan = value.iter().try_fold(plan, |plan, value| plan.with(key, value))?;
    }
    let mut default = PathBuf::from(format!("{name}-results"));
    default.extend(args.shard.map(|shard| shard.number.to_string()));
    let (out, shard) = (args.out.clone().or(Some(default)), args.shard.unwrap_or_default());
    let sweep = Bar::during(PREPARING, || Sweep::new(&plan, catalog))?;
    Ok((sweep, RunOptions { out, shard, force: args.force, ..Default::default() }))
}

/// The format, and whether a table shows nothing but the claims.
type View = (Format, bool);

/// The run saves before anything is printed, so a closed pipe loses nothing.
fn carry_out(sweep: &Sweep, options: RunOptions, view: View, signals: &Signals) -> Result<u8> {
    let (bar, cancel) = (Bar::of("trials"), signals.cancel());
    let outcome = sweep.run_with(&RunOptions { cancel, watch: Some(&|it| bar.show(it)), ..options.clone() });
    drop(bar);
    let results = match outcome {
        Ok(results) => results,
        Err(Unfinished { error, results }) => {
            // What was measured is still shown.
            let _ = results.map(|results| show(&results, view));
            if matches!(error, Error::File { action: "write", .. }) {
                say("the trials that were saved are safe, and the same command goes on from there");
            }
            return Err(error);
        }
    };
    let (status, count) = (show(&results, view)?, results.data.records.len());
    let interrupted = signals.status().filter(|_| results.data.header.partial);
    interrupted.inspect(|_| say(&format!("interrupted after {count} trials; the results are partial")));
    let next = match (interrupted, results.data.header.partial) {
        (Some(_), _) => "; the same command goes on from here".into(),
        (None, true) => format!("; merge the shards with {} report", program_name()),
        (None, false) => String::new(),
    };
    if let Some(folder) = options.out.as_ref().filter(|_| interrupted.is_none() || count > 0) {
        say(&format!("saved in {}{next}", folder.display()));
    } else if options.out.is_none() && view.0 == Format::Table {
        terminal::print(|out| writeln!(out, "Add --out DIR to save the HDR reports, plots, JSON and CSV."))?;
    }
    Ok(interrupted.filter(|_| status == SUCCESS).unwrap_or(status))
}

pub fn report(args: &ReportArgs) -> Result<u8> {
    let results = Bar::during("loading", || Results::load_all(&args.folders))?;
    args.out.iter().try_for_each(|folder| Bar::during("saving", || results.save(folder, args.force)))?;
    results.notes().iter().chain(&results.shortfall()).for_each(|note| say(&format!("note: {note}")));
    let status = show(&results, (args.format, false));
    args.out.iter().for_each(|folder| say(&format!("saved in {}", folder.display())));
    status
}

pub fn capacity(args: &CapacityArgs, catalog: &Catalog, signals: &Signals) -> Result<u8> {
    let search = Bar::during(PREPARING, || CapacitySearch::new(&args.slo, &args.options.0, catalog))?;
    let bar = Bar::of("searches");
    let options = RunOptions {
        out: args.out.clone(),
        force: args.force,
        cancel: signals.cancel(),
        ..Default::default()
    };
    let outcome = search.run_with(&RunOptions { watch: Some(&|it| bar.show(it)), ..options });
    drop(bar);
    if let (Err(Error::Cancelled), Some(status)) = (&outcome, signals.status()) {
        say("interrupted");
        return Ok(status);
    }
    let found = outcome?;
    terminal::print(|out| found.write(args.format, out))?;
    args.out.iter().for_each(|folder| say(&format!("saved in {}", folder.display())));
    Ok(show_failures(&found.failures()))
}

pub fn diff(args: &DiffArgs) -> Result<u8> {
    let load = |path| Bar::during("loading", || Results::load(path));
    let (old, new) = (load(&args.old)?, load(&args.new)?);
    old.notes().iter().chain(new.notes()).for_each(|note| say(&format!("note: {note}")));
    let diff = Bar::during("comparing", || Diff::new(&old, &new, args.fail_over.map(Percent::share)))?;
    terminal::print(|out| diff.write(args.format, out))?;
    Ok(if diff.passed() { SUCCESS } else { FAULT })
}

/// Tables have their notes and marks in them. Beside other formats, those go to standard error.
fn show(results: &Results, (format, only_claims): View) -> Result<u8> {
    let analysis = Analysis::of(&results.data);
    terminal::print(|out| match format {
        Format::Table if only_claims => Markup::Text.write(&report::claims(&analysis), out),
        _ => report::write(format, &analysis, out),
    })?;
    if matches!(format, Format::Json | Format::Csv | Format::Latex) {
        let notes = report::notes(analysis.summaries()).into_iter().chain(report::superseded(&analysis));
        notes.for_each(|note| say(&format!("note: {note}")));
        for row in analysis.summaries() {
            row.marks.iter().for_each(|mark| say(&format!("warning: {}: {}", row.algorithm, mark.message)));
        }
    }
    Ok(show_failures(results.failures()))
}

/// Gives the exit status.
fn show_failures(failures: &[Failure]) -> u8 {
    let firsts = Vec::from_iter(failures.chunk_by(|a, b| a.key == b.key).take(FAILURES_SHOWN));
    firsts.iter().for_each(|row| row[0].to_string().lines().for_each(say));
    if failures.len() > firsts.len() {
        say(&format!("{} trials failed in all; the JSON has each", failures.len()));
    }
    if failures.is_empty() { SUCCESS } else { FAULT }
}
