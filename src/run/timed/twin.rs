//! A timed trial's twin: the same trial in the simulator. It is the measure of the threads'
//! fidelity, and says what they are in for. A fault shows there sooner, and can be replayed exactly.
//!
//! A microsecond can change the order of two events, and then of all that follow. One simulation is
//! thus only one of many orders, up to 2% from their mean, and would put that into every fidelity
//! of its seed. So the trial is also simulated with holds a little longer and as much shorter.

use crate::base::{MICROSECOND, Result, seconds};
use crate::config::Scenario;
use crate::engine::{Fault, Keep, Trial};
use crate::measure::{Measure, Ratio, Sums, Tally};
use crate::model::Workload;
use crate::run::job::Job;

const KEEP: Keep = Keep::SumsInParts(1);
const MOST_PAIRS: usize = 4;
/// In wall-clock time: about the most that threads are commonly late.
const LARGEST_SHIFT: f64 = 10.0 * MICROSECOND as f64;
const LARGEST_SHARE_OF_HOLD: f64 = 0.02;
/// For each second on threads. It takes the simulator under a tenth of that.
const MOST_FURTHER_EVENTS: f64 = 1e6;

pub struct Twin {
    /// Means over the simulations.
    pub measures: [Ratio; 3],
    /// With the warm-up that threads run, in real time.
    pub seconds: f64,
    /// None if events take no time.
    pub events_per_s: Option<f64>,
}

impl Twin {
    pub fn of(job: &Job, scenario: &Scenario) -> Result<Result<Self, Fault>> {
        Ok(job.simulate(scenario, KEEP)?.map(|tally| {
            let speed = scenario.setup.time_scale();
            let per_message = 1 + u64::from(scenario.network.handling.is_some());
            let events = (per_message * tally.messages + 2 * tally.entries) as f64;
            let events_per_s = Ratio(events * speed, seconds(tally.span_ns)).value();
            let seconds = seconds(tally.span_ns + job.window().map_or(0, |span| span.timed_warmup())) / speed;
            let mut all = vec![tally];
            all.extend(
                shifts(job, scenario, events_per_s).filter_map(|it| pair(job, scenario, it)).flatten(),
            );
            let mean = |measure: Measure| {
                let Ratio(above, below) =
                    Ratio::total(all.iter().map(|it| measure.ratio(it))).unwrap_or_default();
                Ratio(above / all.len() as f64, below / all.len() as f64)
            };
            Self { measures: Measure::OF_FIDELITY.map(mean), seconds, events_per_s }
        }))
    }
}

/// An external program is too slow for any.
fn shifts(job: &Job, scenario: &Scenario, events_per_s: Option<f64>) -> impl Iterator<Item = i64> {
    let affordable =
        events_per_s.filter(|_| job.algorithm.origin.is_none()).map(|rate| MOST_FURTHER_EVENTS / rate / 2.0);
    let pairs = MOST_PAIRS.min(affordable.unwrap_or(0.0) as usize);
    let largest = f64::min(
        LARGEST_SHIFT * scenario.setup.time_scale(),
        LARGEST_SHARE_OF_HOLD * scenario.workload.mean_hold(),
    );
    (1..=pairs).map(move |step| (largest * step as f64 / pairs as f64) as i64).filter(|shift| *shift > 0)
}

/// None if either ends early. It is not the user's trial, so no command could replay a fault of it.
fn pair(job: &Job, scenario: &Scenario, shift: i64) -> Option<[Tally; 2]> {
    let simulate = |hold_shift| {
        let workload = &Workload { hold_shift, ..scenario.workload.clone() };
        let run = |trial: &Trial| job.algorithm.engines.simulate(&Trial { workload, ..*trial });
        Some(job.with_trial(scenario, KEEP, run).ok()?.ok()?.tally)
    };
    Some([simulate(shift)?, simulate(-shift)?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Experiment, of_plan};
    use crate::run::RunOptions;
    use crate::run::job::jobs;
    use crate::store::Due;
    use crate::{Catalog, Plan};

    /// Throughput in each trial: by its one simulation, and by its twin.
    fn throughputs(plan: &str, trials: u32) -> Vec<[f64; 2]> {
        let plan = Plan::parse("plan.toml", &format!("algorithm = 'ra1'\n{plan}")).unwrap();
        let (experiment, options): (Experiment, _) =
            (of_plan(&plan, &Catalog::built_in()).unwrap(), RunOptions::default());
        let due = Vec::from_iter((0..trials).map(|trial| Due { task: 0, algorithm: "ra1", trial, turn: 0 }));
        let scenario = experiment.scenario(0).unwrap();
        let of = |job: &Job| {
            let plain = Measure::Throughput.ratio(&job.simulate(&scenario, KEEP).unwrap().unwrap());
            [plain, Twin::of(job, &scenario).unwrap().unwrap().measures[0]].map(|it| it.value().unwrap())
        };
        jobs(&experiment, &scenario, &due, &Default::default(), &options).unwrap().iter().map(of).collect()
    }

    #[test]
    fn the_shifts_cancel_where_no_order_can_change() {
        let [plain, twin] = throughputs("n = 1\nhold = '1ms'\nthink = '3ms'\nrequests = 50", 1)[0];
        assert!(plain == 250.0 && (twin - 250.0).abs() < 1e-9, "{twin}");
    }

    #[test]
    fn a_twin_differs_from_one_simulation_by_chance_and_has_no_bias() {
        let all = throughputs("n = 10\nrequests = 40", 200);
        let ratios = Vec::from_iter(all.iter().map(|[plain, twin]| twin / plain));
        assert!(ratios.iter().filter(|ratio| (*ratio - 1.0).abs() > 0.005).count() > 50);
        assert!((ratios.iter().sum::<f64>() / 200.0 - 1.0).abs() < 0.003);
    }
}
