//! The window of a run with outages. It is not steady, so the window takes in a time before them,
//! and one after the algorithm has recovered.

use super::options::RunOptions;
use super::window::{self, PILOT_SEED, SHORTEST_DEFAULT, Sizing};
use crate::base::{Nanos, Seed, seconds};
use crate::config::{Length, Scenario};
use crate::engine::{Algorithm, Keep, OrHalt, Trial};
use crate::measure::Tally;
use crate::model::{Outage, RunLength, Span, Workload};
use crate::store::Evidence;

pub fn size(scenario: &Scenario, algorithm: &Algorithm, options: &RunOptions) -> OrHalt<Sizing> {
    let workload = &scenario.workload;
    let pilot = |workload: &Workload, length| -> OrHalt<Tally> {
        let trial = scenario.trial(
            algorithm,
            length,
            Seed { seed: PILOT_SEED, trial: 1 },
            Keep::Measures,
            &options.cancel,
        );
        Ok(algorithm.engines.simulate(&Trial { workload, ..trial })?.tally)
    };
    let (outages, mut evidence) = (&workload.outages, window::overload(scenario, algorithm, options)?);
    let length = match scenario.length {
        Length::Requests(requests) => RunLength::Requests(requests),
        Length::Window { warmup, duration: Some(duration_ns) } => RunLength::Window(Span {
            warmup_ns: warmup.unwrap_or(Outage::warmup_before(outages, duration_ns)),
            duration_ns,
        }),
        Length::Window { warmup, duration: None } => {
            let first = outages.iter().map(|it| it.from_ns).min().unwrap_or(0);
            let last = outages.iter().map(|it| it.from_ns + it.length_ns).max().unwrap_or(0);
            let after = outages.iter().map(|it| it.length_ns).fold(first.max(SHORTEST_DEFAULT), Nanos::max);
            let warmup_ns = warmup.unwrap_or(Outage::warmup_before(outages, first));
            let until = |end: Nanos| RunLength::Window(Span { warmup_ns, duration_ns: end - warmup_ns });
            // All rows have the same window, but for one that recovers only in the last half of this.
            let stall = pilot(workload, until(last + after)).ok().and_then(|tally| {
                tally.longest_stall.filter(|_| tally.outages.as_ref().is_some_and(|it| it.blocked == 0))
            });
            let recovered = stall.map_or(0, |it| it.from_ns + it.length_ns);
            let has_outlasted =
                stall.is_some_and(|it| it.from_ns < last + after / 2) && recovered > last + after / 2;
            until(if has_outlasted { recovered.next_multiple_of(after) + after } else { last + after })
        }
    };
    if workload.trace_has(|_| true) {
        let stretch = pilot(&workload.without_outages(), length)?.overload;
        evidence = stretch.map(|it| Evidence::Overloaded {
            growth_per_s: it.growth as f64 / seconds(it.to_ns - it.from_ns),
        });
    }
    Ok(Sizing { length, evidence: evidence.or(Some(Evidence::Settled)) })
}
