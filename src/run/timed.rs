//! Runs trials on threads: all their simulated twins first, then one scenario after another.

use std::time::Duration;

use rayon::prelude::*;

use super::job::{Job, Sizings, jobs};
use super::log::TrialLog;
use super::options::Progress;
use crate::base::{Result, seconds};
use crate::config::{Experiment, Scenario};
use crate::engine::threads::{Calibration, Timing, Waiting};
use crate::engine::{Fault, Keep};
use crate::measure::{Measure, Ratio};
use crate::store::{Due, Entry};

/// A user is told of a longer run before it starts.
const LONG_RUN_S: f64 = 40.0;
const MOST_RERUNS: u32 = 2;
/// `--time-scale` may not ask more events a second of a core.
const MOST_SCALED_EVENTS_PER_S: f64 = 250_000.0;

/// What the machine says of itself. It is passed in, so that a test can disturb a run.
pub trait Host: Sync {
    fn calibrate(&self, wanted: Waiting, n: usize, events_per_s: Option<f64>, speed: f64) -> Calibration {
        Calibration::measure(wanted, n, events_per_s, speed)
    }

    fn account(&self, _timing: &mut Timing) {}
}

pub struct ThisMachine;

impl Host for ThisMachine {}

/// The trials of one task that are to run now.
pub struct Batch<'a> {
    pub due: Vec<Due<'a>>,
    /// How the task's earlier trials on this machine waited.
    pub waiting: Option<Waiting>,
}

/// What a trial did in the simulator. A fault that shows there shows sooner, and can be replayed exactly.
struct Twin {
    measures: [Ratio; 3],
    /// With the warm-up that threads run, in real time.
    seconds: f64,
    /// None if events take no time.
    events_per_s: Option<f64>,
}

type Paired<'a> = (Job<'a>, Result<Twin, Fault>);

pub fn run(
    experiment: &Experiment,
    batches: &[Batch],
    sizings: &Sizings,
    log: &TrialLog,
    host: &dyn Host,
) -> Result<()> {
    let machine = &log.header.machine;
    let prepare = |batch: &Batch| -> Result<Vec<Paired>> {
        let scenario = experiment.scenario(batch.due[0].task)?;
        let jobs =
            jobs(experiment, &scenario, &batch.due, sizings, log.options)?.into_par_iter().with_max_len(1);
        jobs.map(|job| twin(&job, &scenario).map(|twin| (job, twin))).collect()
    };
    let prepared: Vec<_> = batches.par_iter().with_max_len(1).map(prepare).collect::<Result<_>>()?;
    let expected: f64 = prepared.iter().flatten().flat_map(|(_, twin)| twin).map(|twin| twin.seconds).sum();
    if expected > LONG_RUN_S {
        let time = humantime::format_duration(Duration::from_secs(expected as u64));
        let note =
            format!("this takes {time} on threads; --engine sim, --time-scale or fewer --trials are quicker");
        log.options.tell(Progress::Note(&note));
    }
    let is_external = |(job, _): &Paired| job.algorithm.origin.is_some();
    if prepared.iter().flatten().any(is_external) {
        let note = "on threads each event of an external algorithm crosses a pipe, which its fidelity shows, and it counts among the other programs; --engine sim compares algorithms fairly";
        log.options.tell(Progress::Note(note));
    }
    for (batch, jobs) in batches.iter().zip(prepared) {
        let (task, scenario) =
            (&log.header.tasks[batch.due[0].task], &*experiment.scenario(batch.due[0].task)?);
        let fail = |job: &Job, fault| log.keep(job.entry(scenario, Some(machine), Err(fault)));
        let mut failed = Vec::new();
        for (job, fault) in jobs.iter().filter_map(|(job, twin)| Some((job, twin.as_ref().err()?))) {
            if !failed.contains(&&job.algorithm.name) {
                failed.push(&job.algorithm.name);
                let when = "it showed when the trial was simulated, before it was timed";
                fail(job, fault.clone().with_line(when))?;
            }
        }
        let sound = jobs.iter().filter(|(job, _)| !failed.contains(&&job.algorithm.name));
        let sound: Vec<_> = sound.filter_map(|(job, twin)| Some((job, twin.as_ref().ok()?))).collect();
        log.count((jobs.len() - sound.len()) as isize);
        // All rows of a scenario wait in one way.
        let mut wanted = batch.waiting.unwrap_or(scenario.setup.waiting());
        // A thread that watches the clock would keep an external program from its core.
        if wanted == Waiting::Auto && jobs.iter().any(is_external) {
            wanted = Waiting::Park;
        }
        Series { scenario, log, host, wanted }.run(sound, |name| task.trials_of(name))?;
    }
    Ok(())
}

fn twin(job: &Job, scenario: &Scenario) -> Result<Result<Twin, Fault>> {
    Ok(job.run(scenario, None, Keep::SumsInParts(1))?.map(|(outcome, _)| {
        let (tally, speed) = (&outcome.tally, scenario.setup.time_scale());
        let per_message = 1 + u64::from(scenario.network.handling.is_some());
        let events =
            Ratio((per_message * tally.messages + 2 * tally.entries) as f64 * speed, seconds(tally.span_ns));
        let seconds = seconds(tally.span_ns + job.window().map_or(0, |span| span.timed_warmup())) / speed;
        let measures = Measure::OF_FIDELITY.map(|measure| measure.ratio(tally));
        Twin { measures, seconds, events_per_s: events.value() }
    }))
}

/// The timed trials of one scenario.
struct Series<'a> {
    scenario: &'a Scenario,
    log: &'a TrialLog<'a>,
    host: &'a dyn Host,
    wanted: Waiting,
}

impl Series<'_> {
    fn calibrate(&self, wanted: Waiting, jobs: &[(&Job, &Twin)]) -> Result<Calibration> {
        self.log.options.tell(Progress::Timing);
        let rate = jobs.iter().filter_map(|(_, twin)| twin.events_per_s).reduce(f64::max);
        let found =
            self.host.calibrate(wanted, self.scenario.network.n(), rate, self.scenario.setup.time_scale());
        let rate = rate.unwrap_or(0.0);
        let fastest = found.speed * MOST_SCALED_EVENTS_PER_S * found.cores.len() as f64 / rate;
        self.scenario
            .refuse_scale_above(fastest, &format!("there would be {rate:.0} events a second"))
            .map(|()| found)
    }

    fn run(&self, jobs: Vec<(&Job, &Twin)>, planned: impl Fn(&str) -> u32) -> Result<()> {
        let (mut index, mut reruns, mut failed) = (0, vec![0; jobs.len()], Vec::new());
        let Some(mut calibration) = jobs.first().map(|_| self.calibrate(self.wanted, &jobs)).transpose()?
        else {
            return Ok(());
        };
        // While a disturbance lasts, running every trial three times would only waste time.
        let mut is_lasting = false;
        while let Some((job, twin)) = jobs.get(index) {
            if !failed.contains(&&job.algorithm.name) {
                let outcome = job.run(self.scenario, Some(&calibration), job.keep())?;
                let mut entry = job.entry(self.scenario, Some(&self.log.header.machine), outcome);
                match &mut entry {
                    Entry::Failure(_) => failed.push(&job.algorithm.name),
                    Entry::Record(record) => {
                        let timing = record.timing.as_mut().expect("it ran on threads");
                        self.host.account(timing);
                        is_lasting = timing.needs_rerun() && (is_lasting || reruns[index] >= MOST_RERUNS);
                        let can_park = self.wanted == Waiting::Auto && calibration.waiting == Waiting::Clock;
                        if timing.needs_rerun() && (!is_lasting || can_park && timing.disturbance().is_some())
                        {
                            reruns[index] += 1;
                            let wanted = if can_park {
                                [Waiting::Auto, Waiting::Park][usize::from(is_lasting)]
                            } else {
                                calibration.waiting
                            };
                            calibration = self.calibrate(wanted, &jobs)?;
                            if can_park && calibration.waiting == Waiting::Park {
                                self.start_over(&mut reruns[..index]);
                                (index, is_lasting) = (0, false);
                            }
                            continue;
                        }
                        let keys = Measure::OF_FIDELITY.map(|measure| measure.key().to_owned());
                        record.simulated = keys.into_iter().zip(twin.measures).collect();
                        (record.reruns, record.planned) = (reruns[index], Some(planned(&job.algorithm.name)));
                    }
                }
                self.log.keep(entry)?;
            }
            self.log.count(1);
            index += 1;
        }
        Ok(())
    }

    /// The finished trials stay on record, but make a table of their own.
    fn start_over(&self, finished: &mut [u32]) {
        let note =
            "other programs or a CPU quota now take time from the cores; starting over with --waiting park";
        self.log.options.tell(Progress::Note(note));
        self.log.count(-(finished.len() as isize));
        finished.iter_mut().for_each(|reruns| *reruns += 1);
    }
}

#[cfg(test)]
mod tests {
    use parking_lot::Mutex;

    use super::*;
    use crate::base::time::SECOND;
    use crate::run::{RunOptions, run};
    use crate::{Catalog, Options, Summary};

    /// Says which trials were disturbed, in the order of running, and whether a core is free.
    struct Scripted {
        disturbed: fn(usize) -> bool,
        stays_free: bool,
        trials: Mutex<usize>,
    }

    impl Host for Scripted {
        fn calibrate(&self, wanted: Waiting, _: usize, _: Option<f64>, speed: f64) -> Calibration {
            let is_free = self.stays_free || *self.trials.lock() == 0;
            let found = if is_free { Waiting::Clock } else { Waiting::Park };
            Calibration {
                waiting: if wanted == Waiting::Auto { found } else { wanted },
                cores: vec![0],
                speed,
            }
        }

        fn account(&self, timing: &mut Timing) {
            let lost = if (self.disturbed)(*self.trials.lock()) { SECOND } else { 0 };
            (timing.lost_ns, timing.longest_pause_ns) = (lost, lost);
            *self.trials.lock() += 1;
        }
    }

    /// The trials that were run, those on record, and the one row shown, of 3 trials.
    fn disturb(disturbed: fn(usize) -> bool, stays_free: bool, waiting: &str) -> (usize, usize, Summary) {
        let pairs =
            [("algorithm", "ra1"), ("n", "2"), ("requests", "2"), ("trials", "3"), ("waiting", waiting)];
        let options =
            pairs.iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value));
        let experiment = Experiment::of_options(&options.unwrap(), &Catalog::built_in()).unwrap();
        let host = Scripted { disturbed, stays_free, trials: Mutex::new(0) };
        let (data, ..) = run(&experiment, &RunOptions::default(), &host).unwrap();
        let [row] = &crate::analysis::Analysis::of(&data).summaries().cloned().collect::<Vec<_>>()[..] else {
            panic!()
        };
        assert_eq!((row.trials, data.header.partial), (3, false));
        (host.trials.into_inner(), data.records.len(), row.clone())
    }

    fn harness(row: &Summary) -> (Waiting, u32, bool) {
        let harness = row.harness.as_ref().unwrap();
        (harness.waiting, harness.reruns, row.marks.iter().any(|mark| mark.kind == "disturbed"))
    }

    #[test]
    fn a_disturbed_trial_is_run_again() {
        let (run, kept, row) = disturb(|trial| trial == 1, true, "auto");
        assert_eq!((run, kept, harness(&row)), (4, 3, (Waiting::Clock, 1, false)));
    }

    #[test]
    fn with_no_core_left_free_the_run_starts_over_and_shows_only_the_new_trials() {
        let (run, kept, row) = disturb(|trial| trial == 2, false, "auto");
        assert_eq!((run, kept, harness(&row)), (6, 5, (Waiting::Park, 3, false)));
    }

    #[test]
    fn a_lasting_disturbance_that_calibration_misses_also_changes_the_way() {
        let (run, kept, row) = disturb(|trial| trial < 3, true, "auto");
        assert_eq!((run, kept, harness(&row)), (6, 3, (Waiting::Park, 3, false)));
    }

    #[test]
    fn a_row_that_was_finished_before_starting_over_is_shown_once() {
        let pairs = [("algorithm", "ra1,ra2"), ("n", "2"), ("requests", "2"), ("trials", "1")];
        let options =
            pairs.iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value));
        let experiment = Experiment::of_options(&options.unwrap(), &Catalog::built_in()).unwrap();
        let host = Scripted { disturbed: |trial| trial == 1, stays_free: false, trials: Mutex::new(0) };
        let (data, ..) = run(&experiment, &RunOptions::default(), &host).unwrap();
        assert_eq!((data.records.len(), crate::analysis::Analysis::of(&data).summaries().count()), (3, 2));
    }

    #[test]
    fn a_way_that_was_given_stays_and_its_row_is_marked() {
        let (run, kept, row) = disturb(|_| true, false, "clock");
        assert_eq!((run, kept, harness(&row)), (5, 3, (Waiting::Clock, 2, true)));
    }
}
