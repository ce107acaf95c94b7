//! How long a trial lasts, and which part of it counts.

use crate::base::error::Result;
use crate::base::law::Law;
use crate::base::limits;
use crate::base::time::{self, Nanos, SECOND};
use crate::experiment::options::{Options, within};
use crate::experiment::record::Engine;
use crate::network::Network;
use crate::workload::{Arrivals, Extent, Workload};

/// The arrivals that the simulator's default window aims at.
const DEFAULT_ARRIVALS: f64 = 2_000.0;

pub fn of(options: &Options, network: &Network, workload: &Workload, engine: Engine) -> Result<Extent> {
    if matches!(workload.arrivals, Arrivals::Trace(_)) {
        options.forbid(
            &["requests", "duration", "warmup"],
            "the whole trace counts, as cut by --from and --to",
        )?;
        return Ok(Extent::Requests(u64::MAX));
    }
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
    let default_n = defaults.value("n", within(0.0..=f64::MAX))?;
    let default_cycle = mean("think")? + default_n * (mean("hold")? + mean("delay")?);
    let delay = network.mean_delays().into_iter().fold(0.0, f64::max);
    // Not by n: a large network makes many entries at once, and a long window would take hours.
    let turns = default_n * (workload.mean_hold() + delay + workload.switch_cost as f64);
    let wanted = match workload.arrivals {
        Arrivals::Think(think) => duration as f64 * (think.mean() + turns) / default_cycle,
        Arrivals::Rate(rate) => {
            (DEFAULT_ARRIVALS * SECOND as f64 / rate).max(duration as f64 * turns / default_cycle)
        }
        Arrivals::Trace(_) => 0.0,
    };
    Ok(if wanted > 2.0 * duration as f64 { time::tidy_above(wanted / 2.0) } else { duration })
}
