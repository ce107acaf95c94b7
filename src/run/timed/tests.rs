//! Runs on a machine whose cores and disturbances are scripted.

use parking_lot::Mutex;

use super::Host;
use crate::analysis::Analysis;
use crate::base::SECOND;
use crate::config::{Experiment, of_plan};
use crate::engine::threads::{Calibration, Timing, Waiting};
use crate::run::{Progress, RunOptions, run};
use crate::{Catalog, Plan, Summary};

struct Scripted {
    cores: usize,
    /// By the order in which trials end.
    disturbed: fn(usize) -> bool,
    /// Otherwise no core is free after the first trial.
    stays_free: bool,
    /// For each wave, the cores of each of its trials.
    waves: Mutex<Vec<Vec<Vec<usize>>>>,
}

impl Scripted {
    fn trials(&self) -> usize {
        self.waves.lock().iter().map(Vec::len).sum()
    }
}

impl Host for Scripted {
    fn calibrate(&self, _: usize) -> Calibration {
        let free = if self.stays_free || self.trials() == 0 { self.cores } else { 0 };
        Calibration { cores: (0..self.cores).collect(), free, side_by_side: free, is_complete: free > 0 }
    }

    fn account(&self, timing: &mut Timing) {
        let lost = if (self.disturbed)(self.trials()) { SECOND } else { 0 };
        (timing.lost_ns, timing.longest_pause_ns) = (lost, lost);
        self.waves.lock().last_mut().unwrap().push(timing.core_ids.clone());
    }
}

struct Seen {
    waves: Vec<Vec<Vec<usize>>>,
    records: usize,
    rows: Vec<Summary>,
}

impl Seen {
    fn of(plan: &str, cores: usize, disturbed: fn(usize) -> bool, stays_free: bool) -> Self {
        let plan = Plan::parse("plan.toml", &format!("requests = 2\n{plan}")).unwrap();
        let experiment: Experiment = of_plan(&plan, &Catalog::built_in()).unwrap();
        let (host, counts) =
            (Scripted { cores, disturbed, stays_free, waves: Mutex::default() }, Mutex::new([0; 2]));
        let watch = |progress: Progress| match progress {
            Progress::Timing => host.waves.lock().push(Vec::new()),
            Progress::Trials { finished, total } => *counts.lock() = [finished, total],
            _ => {}
        };
        let (data, ..) =
            run(&experiment, &RunOptions { watch: Some(&watch), ..Default::default() }, &host).unwrap();
        let [finished, total] = counts.into_inner();
        assert!(finished == total && !data.header.partial);
        let waves = host.waves.into_inner().into_iter().filter(|wave| !wave.is_empty()).collect();
        Self { waves, records: data.records.len(), rows: Analysis::of(&data).summaries().cloned().collect() }
    }

    fn sizes(&self) -> Vec<usize> {
        self.waves.iter().map(Vec::len).collect()
    }

    /// The trials that were run and those on record; and of the one row, its way, its reruns and whether it is marked.
    fn outcome(&self) -> (usize, usize, (Waiting, u32, bool)) {
        let [row] = &self.rows[..] else { panic!("{} rows", self.rows.len()) };
        let harness = row.harness.as_ref().unwrap();
        (
            self.sizes().iter().sum(),
            self.records,
            (harness.waiting, harness.reruns, row.has_mark("disturbed")),
        )
    }
}

const THREE: &str = "algorithm = 'ra1'\nn = 2\ntrials = 3\n";

#[test]
fn trials_of_any_scenario_run_side_by_side_on_cores_of_their_own() {
    let seen = Seen::of("algorithm = 'gamma'\nn = [2, 3, 4, 5]\ntrials = 2", 3, |_| false, true);
    assert_eq!(seen.sizes(), [3, 3, 2]);
    assert_eq!(seen.waves[0], [[0], [1], [2]]);
    let wide = Seen::of("algorithm = 'gamma'\nn = 70\ndelay = '1ms'\ntrials = 2", 5, |_| false, true);
    assert_eq!(wide.waves, [[[0, 1], [2, 3]]]);
}

#[test]
fn a_trial_runs_alone_if_it_parks_or_measures_the_machines_speed() {
    for more in ["waiting = 'park'", "delay = 0\nhold = 0\nthink = 0"] {
        assert_eq!(Seen::of(&format!("{THREE}{more}"), 2, |_| false, true).sizes(), [1, 1, 1], "{more}");
    }
}

#[test]
fn a_disturbed_trial_is_run_again() {
    for cores in [1, 2] {
        assert_eq!(
            Seen::of(THREE, cores, |trial| trial == 1, true).outcome(),
            (4, 3, (Waiting::Clock, 1, false))
        );
    }
}

#[test]
fn a_trial_that_is_disturbed_twice_beside_others_leaves_more_cores_idle() {
    let seen = Seen::of("algorithm = 'ra1'\nn = 2\ntrials = 5", 2, |trial| trial == 0 || trial == 2, true);
    assert_eq!(seen.sizes(), [2, 2, 1, 1, 1]);
    assert_eq!(seen.outcome(), (7, 5, (Waiting::Clock, 2, false)));
}

#[test]
fn with_no_core_left_free_the_run_starts_over_and_shows_only_the_new_trials() {
    assert_eq!(Seen::of(THREE, 1, |trial| trial == 2, false).outcome(), (6, 5, (Waiting::Park, 3, false)));
    // The last trial has ended, and an earlier one has not.
    assert_eq!(Seen::of(THREE, 3, |trial| trial == 0, false).outcome(), (6, 5, (Waiting::Park, 3, false)));
}

#[test]
fn a_lasting_disturbance_that_calibration_misses_also_changes_the_way() {
    assert_eq!(Seen::of(THREE, 1, |trial| trial < 3, true).outcome(), (6, 3, (Waiting::Park, 3, false)));
}

#[test]
fn a_row_that_was_finished_before_starting_over_is_shown_once() {
    let seen = Seen::of("algorithm = 'ra1,ra2'\nn = 2\ntrials = 1", 1, |trial| trial == 1, false);
    assert_eq!((seen.records, seen.rows.len()), (3, 2));
}

#[test]
fn a_way_that_was_given_stays_and_its_row_is_marked() {
    let seen = Seen::of(&format!("{THREE}waiting = 'clock'"), 1, |_| true, false);
    assert_eq!(seen.outcome(), (5, 3, (Waiting::Clock, 2, true)));
}
