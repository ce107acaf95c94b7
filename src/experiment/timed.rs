//! Runs a comparison on threads: the simulated twins first, then calibration, then the trials.

use std::time::Duration;

use super::comparison::{Comparison, Job, Progress, Stop};
use super::options::{Options, within};
use super::record::{Machine, Record};
use super::scenario::Scenario;
use super::summary::Fidelity;
use crate::base::error::{Error, Result};
use crate::base::time::{self, MICROSECOND, Nanos, SECOND};
use crate::engine::threads::{Pace, Timing, Waiting};

/// A user is told of a longer run before it starts.
const LONG_RUN: Nanos = 40 * SECOND;
const MOST_RERUNS: u32 = 2;
/// `--time-scale` may not shrink a mean delay or hold below this, or ask more events a second of
/// a core than that.
const SHORTEST_SCALED_TIME: Nanos = 20 * MICROSECOND;
const MOST_SCALED_EVENTS_PER_S: f64 = 250_000.0;

#[derive(Clone)]
pub struct TimedOptions {
    /// None for `auto`.
    pub waiting: Option<Waiting>,
    pub speed: f64,
}

impl TimedOptions {
    pub fn new(options: &Options) -> Result<Self> {
        let waiting = options.value("waiting", |name| match name {
            "auto" => Ok(None),
            "clock" => Ok(Some(Waiting::Clock)),
            "park" => Ok(Some(Waiting::Park)),
            _ => Err("choose auto, clock or park".into()),
        })?;
        // Time is only ever compressed, so 0.01 can mean nothing but 100.
        let scale: f64 = options.optional("time-scale", within(1e-9..=1e9))?.unwrap_or(1.0);
        Ok(Self { waiting, speed: scale.max(1.0 / scale) })
    }

    /// Notes these options in a scenario, unless the time scale makes its times too short to be kept.
    pub fn adopt(&self, scenario: &mut Scenario) -> Result<()> {
        scenario.setup.waiting = self.waiting.map(|waiting| waiting.to_string());
        if self.speed == 1.0 {
            return Ok(());
        }
        scenario.setup.time_scale = Some(self.speed.to_string());
        let means = scenario.network.mean_delays().into_iter().chain([scenario.workload.mean_hold()]);
        let shortest = means.filter(|mean| *mean > 0.0).fold(f64::INFINITY, f64::min);
        self.refuse_above(shortest / SHORTEST_SCALED_TIME as f64, || {
            format!(
                "a mean delay or hold of {} would last {}",
                time::rounded(shortest),
                time::rounded(shortest / self.speed)
            )
        })
    }

    fn refuse_above(&self, fastest: f64, cause: impl Fn() -> String) -> Result<()> {
        if self.speed <= fastest.max(1.0) {
            return Ok(());
        }
        let most = fastest.max(1.0).floor();
        let cause = format!(
            "{}, which threads cannot run truly; use --engine sim, or a scale of at most {most}",
            cause()
        );
        Err(Error::option("time-scale", &self.speed.to_string(), cause))
    }

    fn calibrate(&self, twins: &[Record]) -> Result<Pace> {
        let n = twins.iter().map(|twin| twin.row.scenario.n).max().unwrap_or(1);
        let events_per_s =
            twins.iter().filter_map(events_per_s).reduce(f64::max).map(|rate| rate * self.speed);
        let pace = Pace::calibrate(self.waiting, n, events_per_s, self.speed);
        let rate = events_per_s.unwrap_or(0.0);
        let fastest = self.speed * MOST_SCALED_EVENTS_PER_S * pace.cores.len() as f64 / rate;
        self.refuse_above(fastest, || format!("there would be {rate:.0} events a second"))?;
        Ok(pace)
    }
}

fn events_per_s(twin: &Record) -> Option<f64> {
    let events = twin.tally.messages + 2 * twin.tally.entries;
    (twin.tally.span_ns > 0).then(|| events as f64 / time::seconds(twin.tally.span_ns))
}

impl Comparison {
    /// On return `records` holds the finished trials, in the order of `jobs`.
    pub(super) fn run_timed(
        &self,
        options: &TimedOptions,
        jobs: &[Job],
        records: &mut Vec<Record>,
        watch: &(dyn Fn(Progress) + Sync),
    ) -> Result<(), Stop> {
        // A fault that shows in the simulator shows there sooner, and can be replayed exactly.
        let mut twins = Vec::new();
        self.simulate_all(jobs, &mut twins, &|_| {})?;
        let length =
            |twin: &Record| twin.tally.span_ns + twin.window.map_or(0, |window| window.timed_warmup());
        let expected = twins.iter().map(|twin| length(twin) as f64).sum::<f64>() / options.speed;
        if expected > LONG_RUN as f64 {
            let time = humantime::format_duration(Duration::from_secs((expected / SECOND as f64) as u64));
            watch(Progress::Notice(&format!(
                "this takes {time} on threads; --engine sim, --time-scale or fewer --trials are quicker"
            )));
        }
        let machine = Machine::this();
        let mut pace = options.calibrate(&twins).map_err(Stop::Refused)?;
        let mut reruns = vec![0; jobs.len()];
        // While a disturbance lasts, running every trial three times would only waste time.
        let mut is_lasting = false;
        while let Some(job) = jobs.get(records.len()) {
            let index = records.len();
            let outcome =
                self.trial(job).and_then(|trial| job.algorithm.engines.run_on_threads(&trial, &pace));
            let record = job.record(Some(machine.clone()), outcome)?;
            let is_disturbed = record.timing.as_ref().is_some_and(Timing::needs_rerun);
            is_lasting = is_disturbed && (is_lasting || reruns[index] >= MOST_RERUNS);
            let can_park = options.waiting.is_none() && pace.waiting == Waiting::Clock;
            let must_park = can_park && record.timing.as_ref().and_then(Timing::disturbance).is_some();
            if is_disturbed && (!is_lasting || must_park) {
                reruns[index] += 1;
                // All rows must wait in one way, so a change of way starts the comparison over.
                let waiting = if can_park { is_lasting.then_some(Waiting::Park) } else { Some(pace.waiting) };
                pace = TimedOptions { waiting, ..*options }.calibrate(&twins).map_err(Stop::Refused)?;
                if can_park && pace.waiting == Waiting::Park {
                    watch(Progress::Notice(
                        "other programs or a CPU quota now take time from the cores; starting over with --waiting park",
                    ));
                    reruns[..index].iter_mut().for_each(|count| *count += 1);
                    records.clear();
                    is_lasting = false;
                }
            } else {
                let twin = Fidelity::MEASURES
                    .map(|measure| (measure.key().into(), measure.ratio(&twins[index].tally)));
                records.push(Record { simulated: twin.into(), reruns: reruns[index], ..record });
                watch(Progress::Timed(&records[index]));
            }
            watch(Progress::Finished(records.len()));
        }
        Ok(())
    }
}
