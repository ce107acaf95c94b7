//! Gives timed trials their cores, and runs again those that were disturbed.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::thread;

use super::series::{Series, TimedTrial};
use super::wave::{self, Demand};
use crate::base::{Error, Result};
use crate::config::{Experiment, Scenario};
use crate::engine::threads::{Calibration, Placement, Timing, Waiting};
use crate::measure::Measure;
use crate::run::log::TrialLog;
use crate::run::options::Progress;
use crate::store::{Entry, Record};

const MOST_RERUNS: u32 = 2;
/// `--time-scale` may not ask more events a second of a core.
const MOST_SCALED_EVENTS_PER_S: f64 = 250_000.0;

/// What the machine says of itself. It is passed in, so that a test can disturb a run.
pub trait Host: Sync {
    fn calibrate(&self, wanted_cores: usize) -> Calibration {
        Calibration::measure(wanted_cores)
    }

    fn account(&self, _timing: &mut Timing) {}
}

pub struct ThisMachine;

impl Host for ThisMachine {}

/// The place of a series, and of a trial in it.
type Place = (usize, usize);

pub struct Scheduler<'a> {
    experiment: &'a Experiment,
    log: &'a TrialLog<'a>,
    host: &'a dyn Host,
    series: Vec<Series<'a>>,
    /// The trials that are still to run.
    queue: BTreeSet<Place>,
    calibration: Calibration,
    /// The cores that a wave may fill. It shrinks if filling them draws disturbances.
    most_cores: usize,
    /// Those of the last wave, by series. Networks and traces are too large to keep all.
    scenarios: HashMap<usize, Arc<Scenario>>,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        experiment: &'a Experiment,
        series: Vec<Series<'a>>,
        log: &'a TrialLog,
        host: &'a dyn Host,
    ) -> Self {
        let places = |(at, series): (usize, &Series)| (0..series.trials.len()).map(move |trial| (at, trial));
        let queue = series.iter().enumerate().flat_map(places).collect();
        let (calibration, scenarios) = Default::default();
        let mut this =
            Self { experiment, log, host, series, queue, calibration, most_cores: usize::MAX, scenarios };
        this.calibrate();
        this
    }

    /// If nothing is run again, and the cores stay as they are.
    pub fn expected_seconds(&self) -> f64 {
        let capacity = self.calibration.side_by_side.max(1) as f64;
        let share =
            |it: Demand| it.seconds * it.cores.map_or(1.0, |cores| (cores as f64 / capacity).min(1.0));
        let demands = || self.queue.iter().map(|place| self.demand(*place));
        demands().map(|it| it.seconds).fold(demands().map(share).sum(), f64::max)
    }

    pub fn run(mut self) -> Result<()> {
        let mut is_fresh = true;
        while let Some(&(first, _)) = self.queue.first() {
            if self.series[first].waiting.is_none() && !self.calibration.is_complete && !is_fresh {
                self.calibrate();
            }
            let queue = self.queue.iter().map(|place| (*place, self.demand(*place)));
            let wave = wave::fill(queue, self.calibration.side_by_side.min(self.most_cores));
            let placed = self.place(&wave)?;
            let (mut disturbed, mut error) = (BTreeSet::new(), None);
            for (place, entry) in wave.iter().zip(self.run_side_by_side(&placed)) {
                match entry.and_then(|entry| self.keep_unless_disturbed(*place, entry, &placed)) {
                    Ok(is_kept) => disturbed.extend((!is_kept).then_some(place.0)),
                    Err(cause) => error = error.or(Some(cause)),
                }
            }
            error.map_or(Ok(()), Err)?;
            is_fresh = disturbed.iter().any(|series| self.series[*series].waiting == Some(Waiting::Clock));
            if is_fresh {
                self.calibrate();
            }
            disturbed.into_iter().for_each(|series| self.park_if_it_must(series));
        }
        Ok(())
    }

    fn trial(&self, (series, trial): Place) -> &TimedTrial<'a> {
        &self.series[series].trials[trial]
    }

    /// Spins only if some trial may want a core to itself.
    fn calibrate(&mut self) {
        let may_watch_clock = |place: &&Place| self.series[place.0].waiting_with(1) == Waiting::Clock;
        let wanted = self.queue.iter().filter(may_watch_clock).map(|it| self.trial(*it).cores_needed).sum();
        if wanted > 0 {
            self.log.options.tell(Progress::Timing);
            self.calibration = self.host.calibrate(wanted);
        }
    }

    fn cores_of(&self, trial: &TimedTrial) -> usize {
        trial.cores_needed.min(self.calibration.free.max(1))
    }

    /// Where events take no time the machine's own speed is measured, and a neighbour would change it.
    /// A last try runs alone too, so that it is not a neighbour that gets a row marked.
    fn demand(&self, place: Place) -> Demand {
        let (trial, waiting) = (self.trial(place), self.series[place.0].waiting_with(self.calibration.free));
        let is_alone =
            waiting == Waiting::Park || trial.twin.events_per_s.is_none() || trial.reruns >= MOST_RERUNS;
        Demand { cores: (!is_alone).then(|| self.cores_of(trial)), seconds: trial.twin.seconds }
    }

    /// Deals out the cores, and begins the series that have not begun.
    fn place(&mut self, wave: &[Place]) -> Result<Vec<(Place, Placement)>> {
        self.scenarios.retain(|series, _| wave.iter().any(|place| place.0 == *series));
        let (mut placed, mut taken) = (Vec::new(), 0);
        for &place in wave {
            let series = &self.series[place.0];
            let known = self.scenarios.get(&place.0).cloned();
            let scenario = known.map_or_else(|| self.experiment.scenario(series.task), Ok)?;
            let (waiting, speed) = (series.waiting_with(self.calibration.free), scenario.setup.time_scale());
            let placement = match waiting {
                Waiting::Clock => {
                    let cores = self.calibration.cores[taken..][..self.cores_of(self.trial(place))].to_vec();
                    taken += cores.len();
                    Placement { waiting, cores, speed }
                }
                _ => Placement::parked(speed),
            };
            if series.waiting.is_none() {
                let cores =
                    |it| if waiting == Waiting::Clock { self.cores_of(it) } else { placement.cores.len() };
                refuse_high_scale(
                    &scenario,
                    series.trials.iter().map(|it| (it.twin.events_per_s, cores(it))),
                )?;
            }
            self.series[place.0].waiting = Some(waiting);
            self.scenarios.insert(place.0, scenario);
            placed.push((place, placement));
        }
        Ok(placed)
    }

    fn run_side_by_side(&self, placed: &[(Place, Placement)]) -> Vec<Result<Entry>> {
        self.log.options.tell(Progress::Timing);
        let run = |(place, placement): &(Place, Placement)| {
            self.trial(*place).job.run(&self.scenarios[&place.0], Some((&self.log.header.machine, placement)))
        };
        thread::scope(|scope| {
            let spawn = |other| thread::Builder::new().spawn_scoped(scope, move || run(other));
            let others = Vec::from_iter(placed[1..].iter().map(spawn));
            let first = run(&placed[0]);
            let join = |other: std::io::Result<thread::ScopedJoinHandle<_>>| {
                let other = other.map_err(|cause| Error::refused_thread(&cause))?;
                other.join().expect("an algorithm's panic is caught")
            };
            [first].into_iter().chain(others.into_iter().map(join)).collect()
        })
    }

    /// False if the trial stays in the queue.
    fn keep_unless_disturbed(
        &mut self,
        place: Place,
        mut entry: Entry,
        wave: &[(Place, Placement)],
    ) -> Result<bool> {
        // A neighbour's fault may have ended its row.
        if !self.queue.contains(&place) {
            return Ok(true);
        }
        let (name, before) = (self.trial(place).job.algorithm.name(), self.queue.len());
        match &mut entry {
            Entry::Failure(_) => {
                let series = &mut self.series[place.0];
                series.failed.push(name);
                self.queue.retain(|(at, trial)| {
                    *at != place.0 || series.trials[*trial].job.algorithm.name() != name
                });
            }
            Entry::Record(record) => {
                if self.needs_rerun(place, record) {
                    let trial = &mut self.series[place.0].trials[place.1];
                    trial.reruns += 1;
                    if trial.reruns == MOST_RERUNS && wave.len() > 1 {
                        self.most_cores = wave.iter().map(|(_, it)| it.cores.len()).sum::<usize>() / 2;
                    }
                    return Ok(false);
                }
                let TimedTrial { twin, reruns, .. } = self.trial(place);
                let keys = Measure::OF_FIDELITY.map(|measure| measure.key().to_owned());
                record.simulated = keys.into_iter().zip(twin.measures).collect();
                record.reruns = *reruns;
                record.planned = Some(self.log.header.tasks[self.series[place.0].task].trials_of(name));
                self.queue.remove(&place);
            }
        }
        self.log.keep(entry)?;
        self.log.count((before - self.queue.len()) as isize);
        Ok(true)
    }

    fn needs_rerun(&mut self, place: Place, record: &mut Record) -> bool {
        let timing = record.timing.as_mut().expect("it ran on threads");
        self.host.account(timing);
        let series = &mut self.series[place.0];
        let is_last_try = series.is_disturbance_lasting || series.trials[place.1].reruns >= MOST_RERUNS;
        series.is_disturbance_lasting = timing.needs_rerun() && is_last_try;
        timing.needs_rerun() && (!is_last_try || series.can_park() && timing.disturbance().is_some())
    }

    /// The finished trials stay on record, but make a table of their own.
    fn park_if_it_must(&mut self, at: usize) {
        let series = &mut self.series[at];
        if !series.can_park() || self.calibration.free > 0 && !series.is_disturbance_lasting {
            return;
        }
        (series.waiting, series.is_disturbance_lasting) = (Some(Waiting::Park), false);
        let before = self.queue.len();
        for (place, trial) in series.trials.iter_mut().enumerate() {
            if !series.failed.contains(&trial.job.algorithm.name()) && self.queue.insert((at, place)) {
                trial.reruns += 1;
            }
        }
        let note =
            "other programs or a CPU quota now take time from the cores; starting over with --waiting park";
        self.log.options.tell(Progress::Note(note));
        self.log.count(-((self.queue.len() - before) as isize));
    }
}

/// Takes each trial's events a second, and its cores.
fn refuse_high_scale(scenario: &Scenario, trials: impl Iterator<Item = (Option<f64>, usize)>) -> Result<()> {
    let loads = trials.filter_map(|(rate, cores)| Some((rate? / cores as f64, rate?)));
    let Some((per_core, rate)) = loads.max_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(()) };
    let fastest = scenario.setup.time_scale() * MOST_SCALED_EVENTS_PER_S / per_core;
    scenario.refuse_scale_above(fastest, &format!("there would be {rate:.0} events a second"))
}
