//! Turns options into networks and a workload, checked once before anything runs.

use std::sync::Arc;

use super::options::{Options, within};
use super::record::{Engine, Names};
use super::setup::Setup;
use crate::base::error::{Result, quoted};
use crate::base::law::Law;
use crate::base::limits;
use crate::base::time::{self, Nanos, SECOND};
use crate::network::{Network, Shape};
use crate::workload::{Arrivals, Choice, Extent, Workload};

/// The fewest arrivals in the simulator's default window.
const DEFAULT_ARRIVALS: f64 = 2_000.0;

pub struct Scenario {
    pub network: Network,
    pub workload: Workload,
    pub setup: Setup,
    pub names: Arc<Names>,
}

impl Scenario {
    /// A scenario for each topology of the list.
    pub fn all_of(options: &Options, engine: Engine) -> Result<Vec<Self>> {
        let mut shapes = Vec::new();
        for name in options.text("topology").unwrap_or_default().split(',').map(str::trim) {
            match Shape::parse(name) {
                Some(shape) => shapes.push(shape.map_err(|cause| options.error("topology", cause))?),
                None if name == "all" => shapes.extend(Shape::TREES),
                None => {
                    return Err(options.error("topology", format!("there is no topology {}", quoted(name))));
                }
            }
        }
        shapes.into_iter().map(|shape| Self::new(options, shape, engine)).collect()
    }

    fn new(options: &Options, shape: Shape, engine: Engine) -> Result<Self> {
        let seed = options.value("seed", within(0..=u64::MAX))?;
        let n = options.value("n", within(1..=limits::PROCESSES))?;
        let delay: Law = options.value("delay", str::parse)?;
        let network = Network::built_in(shape, n, delay, seed);
        let mut workload = Workload {
            arrivals: match options.optional("rate", within(1e-6..=1e9))? {
                Some(rate) => Arrivals::Rate(rate),
                None => Arrivals::Think(options.value("think", str::parse)?),
            },
            choice: options.value("choice", str::parse::<Choice>)?,
            groups: options.value("groups", within(1..=limits::GROUPS))?,
            hold: options.value("hold", str::parse)?,
            switch_cost: options.value("switch-cost", time::parse)?,
            extent: Extent::Requests(0),
        };
        workload.extent = extent(options, &network, &workload, engine)?;
        let mut setup = Setup {
            topology: shape.to_string(),
            n,
            groups: workload.group_count(n),
            choice: Some(workload.choice.to_string()),
            hold: Some(workload.hold.to_string()),
            delay: Some(delay.to_string()),
            switch_cost: time::exact(workload.switch_cost),
            seed,
            ..Setup::default()
        };
        match &workload.arrivals {
            Arrivals::Think(law) => setup.think = Some(law.to_string()),
            Arrivals::Rate(rate) => setup.rate = Some(rate.to_string()),
            Arrivals::Trace(_) => {}
        }
        match workload.extent {
            Extent::Window { warmup, duration } => {
                (setup.warmup, setup.duration) = (Some(time::exact(warmup)), Some(time::exact(duration)))
            }
            Extent::Requests(requests) => setup.requests = Some(requests),
        }
        let names = Names {
            processes: Vec::new(),
            groups: workload.choice.group_names((0..n).map(|id| id.to_string())),
        };
        Ok(Self { network, workload, setup, names: Arc::new(names) })
    }
}

fn extent(options: &Options, network: &Network, workload: &Workload, engine: Engine) -> Result<Extent> {
    if let Some(requests) = options.optional("requests", within(1..=limits::REQUESTS / network.n() as u64))? {
        options.forbid(&["duration", "warmup"], "with --requests the whole run counts")?;
        return Ok(Extent::Requests(requests));
    }
    let mut duration = options.value("duration", time::parse)?;
    if duration == 0 {
        return Err(options.error("duration", "nothing can be measured in no time; give a window such as 1s"));
    }
    if engine == Engine::Sim && options.given("duration").is_none() {
        duration = stretched(duration, network, workload)?;
    }
    match workload.arrivals {
        Arrivals::Think(think) if think.mean() + workload.hold.mean() == 0.0 => Err(options
            .error("hold", "with no thinking and no holding a window may never end; use --requests instead")),
        Arrivals::Rate(rate) if rate * time::seconds(duration) > limits::REQUESTS as f64 => Err(options
            .error(
                "rate",
                format!(
                    "that is over {} requests a trial; lower it, or shorten --duration",
                    limits::REQUESTS
                ),
            )),
        _ => Ok(Extent::Window {
            warmup: options.optional("warmup", time::parse)?.unwrap_or(duration / 10),
            duration,
        }),
    }
}

/// Virtual time is free, so a scenario that is slower than the default one gets a longer window.
fn stretched(duration: Nanos, network: &Network, workload: &Workload) -> Result<Nanos> {
    let defaults = Options::new();
    let mean = |name| defaults.value(name, str::parse::<Law>).map(|law| law.mean());
    let default_cycle =
        mean("think")? + defaults.value("n", within(0.0..=f64::MAX))? * (mean("hold")? + mean("delay")?);
    let delay = network.mean_delays().into_iter().fold(0.0, f64::max);
    let turns = network.n() as f64 * (workload.mean_hold() + delay + workload.switch_cost as f64);
    let wanted = match workload.arrivals {
        Arrivals::Think(think) => duration as f64 * (think.mean() + turns) / default_cycle,
        Arrivals::Rate(rate) => {
            (DEFAULT_ARRIVALS * SECOND as f64 / rate).max(duration as f64 * turns / default_cycle)
        }
        Arrivals::Trace(_) => 0.0,
    };
    Ok(if wanted > 2.0 * duration as f64 { time::tidy_above(wanted / 2.0) } else { duration })
}
