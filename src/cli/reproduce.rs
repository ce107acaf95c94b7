//! `reproduce`: the papers' experiments, which are ordinary plans built into the program.

use std::path::Path;

use clap::Args;

use super::sweep::{Order, RunArgs};
use super::{Status, terminal};
use crate::base::error::Result;
use crate::experiment::{Catalog, Paper, Plan};
use crate::report;

#[derive(Args)]
pub struct ReproduceArgs {
    /// joung or madenur-mittal [default: both]
    paper: Option<Paper>,
    /// threads runs a small subset, faster than real time
    #[arg(long, default_value = "sim", value_parser = ["sim", "threads"])]
    engine: String,
    /// Add the algorithms of a comma list to every figure
    #[arg(long, value_name = "LIST")]
    algorithm: Option<String>,
    /// Print a paper's plan, to edit it and give it to `sweep`
    #[arg(long, requires = "paper", conflicts_with_all = ["algorithm", "RunArgs"])]
    print_plan: bool,
    #[command(flatten)]
    run: RunArgs,
}

fn plan_text(paper: Paper, on_threads: bool) -> &'static str {
    match (paper, on_threads) {
        (Paper::Joung, false) => include_str!("../../plans/joung.toml"),
        (Paper::Joung, true) => include_str!("../../plans/joung-threads.toml"),
        (Paper::MadenurMittal, false) => include_str!("../../plans/madenur-mittal.toml"),
        (Paper::MadenurMittal, true) => include_str!("../../plans/madenur-mittal-threads.toml"),
    }
}

pub fn run(args: &ReproduceArgs, catalog: &Catalog) -> Result<Status> {
    let on_threads = args.engine == "threads";
    if let Some(paper) = args.paper.filter(|_| args.print_plan) {
        terminal::print(|out| out.write_all(plan_text(paper, on_threads).as_bytes()))?;
        return Ok(Status::Success);
    }
    let papers = args.paper.map_or(Paper::ALL.to_vec(), |paper| vec![paper]);
    let parse = |paper: Paper| Plan::parse(Path::new(paper.name()), plan_text(paper, on_threads));
    let mut plans: Vec<Plan> = papers.into_iter().map(parse).collect::<Result<_>>()?;
    let mut words: Vec<&str> = ["reproduce"].into_iter().chain(args.paper.map(Paper::name)).collect();
    let mut name = args.paper.map_or("reproduction", Paper::name).to_owned();
    if on_threads {
        words.extend(["--engine", "threads"]);
        name += "-threads";
    }
    if let Some(list) = &args.algorithm {
        plans.iter_mut().for_each(|plan| plan.add_algorithms(list));
        words.extend(["--algorithm", list]);
    }
    let words = words.into_iter().map(String::from).collect();
    args.run.carry_out(Order { plans, words, name, digest: Some(report::claims) }, catalog)
}
