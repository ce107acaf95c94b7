//! `check`: which systems each algorithm is searched on, its known run, and its random schedules.

mod outcome;
mod systems;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::algorithm::{Algorithm, KnownRun};
use super::catalog::Catalog;
use super::options::{OPTIONS, Options};
use crate::base::error::Result;
use crate::base::interrupt;
use crate::engine::check::{Cap, Counterexample, Property, Schedule, Searched, Setting, Subject, search};
use crate::network::Site;
pub use outcome::{Checked, Examination, Finding, Method, Scope, Verdict};
use systems::{Size, Systems};

const OPTION_NAMES: [&str; 6] = ["algorithm", "topology", "n", "groups", "requests", "seed"];
/// Members of a family that take other paths through its code than the one in the catalog.
const ALSO_CHECKED: [&str; 2] = ["ra2:0", "ra2:3"];

const DEFAULT_SIZE: Size = Size { n: 3, groups: 2, requests: 1 };
const SMALL_SIZES: [Size; 2] = [Size { n: 2, groups: 2, requests: 2 }, DEFAULT_SIZE];
/// Each is searched by default if no small system has more states than this. That foretells, with
/// room to spare, that the search will end within seconds.
const LARGER_SIZES: [(Size, usize); 3] = [
    (Size { groups: 3, ..DEFAULT_SIZE }, 200_000),
    (Size { requests: 2, ..DEFAULT_SIZE }, 25_000),
    (Size { n: 4, ..DEFAULT_SIZE }, 5_000),
];

/// A search that hits the default cap takes over a gigabyte, so their number does not grow with the cores.
const SEARCHES_AT_ONCE: usize = 2;

const STEPS_SHOWN: u64 = 30;
/// All of the known run of `ra2-star`, and of `ra2:K` for small K.
const KNOWN_STEPS_SHOWN: u64 = 60;
const STEPS_REPLAYED: u64 = 10_000;

/// A search of small systems for faults, and random schedules of larger ones: `gme-bench check`.
///
/// ```
/// use gme_bench::{Catalog, Check, Options};
///
/// let options = Options::new().with("algorithm", "gamma")?.with("n", 3)?;
/// assert!(Check::new(&options, &Catalog::built_in())?.schedules(20).run().passed());
/// # Ok::<(), gme_bench::Error>(())
/// ```
pub struct Check {
    options: Options,
    algorithms: Vec<Algorithm>,
    systems: Systems,
    /// None if there is no search.
    most_states: Option<usize>,
    schedules: std::ops::Range<u32>,
    steps_shown: u64,
}

impl Check {
    pub(crate) const DEFAULT_MOST_STATES: usize = 5_000_000;
    pub(crate) const DEFAULT_SCHEDULES: u32 = 1_000;

    /// Takes the options `algorithm`, `topology`, `n`, `groups`, `requests` and `seed`.
    pub fn new(options: &Options, catalog: &Catalog) -> Result<Self> {
        let others: Vec<_> =
            OPTIONS.iter().map(|spec| spec.name).filter(|name| !OPTION_NAMES.contains(name)).collect();
        options.forbid(&others, "a check tries every timing and every choice of groups")?;
        let algorithms = match options.given("algorithm") {
            Some(list) if !catalog.means_all(list) => catalog.select(Some(list)),
            _ => every_algorithm(catalog),
        }
        .map_err(|cause| options.error("algorithm", cause))?;
        Ok(Self {
            options: options.clone(),
            algorithms,
            systems: Systems::new(options)?,
            most_states: Some(Self::DEFAULT_MOST_STATES),
            schedules: 0..Self::DEFAULT_SCHEDULES,
            steps_shown: STEPS_SHOWN,
        })
    }

    /// Leaves a search incomplete once it has met this many states.
    pub fn max_states(self, states: usize) -> Self {
        Self { most_states: Some(states), ..self }
    }

    /// Runs random schedules alone.
    pub fn no_search(self) -> Self {
        Self { most_states: None, ..self }
    }

    /// Runs this many random schedules for each algorithm.
    pub fn schedules(self, count: u32) -> Self {
        Self { schedules: 0..count, ..self }
    }

    /// Runs nothing but one random schedule, and tells more of its steps.
    pub(crate) fn replay(self, number: u32) -> Self {
        Self { schedules: number..number + 1, steps_shown: STEPS_REPLAYED, ..self.no_search() }
    }

    pub(crate) fn algorithm_count(&self) -> usize {
        self.algorithms.len()
    }

    /// What was made of the network files.
    pub fn notes(&self) -> &[String] {
        &self.systems.notes
    }

    /// Examines every algorithm.
    pub fn run(&self) -> Checked {
        self.run_watched(&|| {})
    }

    /// Calls `finished` after each algorithm.
    pub(crate) fn run_watched(&self, finished: &(dyn Fn() + Sync)) -> Checked {
        let searchers = ThreadPoolBuilder::new()
            .num_threads(SEARCHES_AT_ONCE)
            .build()
            .expect("two threads can be started");
        let examine = |algorithm: &Algorithm| {
            let build = |site: Site| algorithm.engines.process_to_check(site);
            let examiner = Examiner {
                check: self,
                algorithm,
                subject: Subject { build: &build, reach: algorithm.reach },
            };
            let mut examinations = self
                .most_states
                .map(|most| searchers.install(|| examiner.searches(most)))
                .unwrap_or_default();
            if let Some(known) = algorithm.known_run.as_ref().filter(|_| self.most_states.is_some()) {
                examinations.iter_mut().for_each(|search| search.confine(Property::ConcurrentOccupancy));
                examinations.push(examiner.known_run(known));
            }
            examinations.extend((!self.schedules.is_empty()).then(|| examiner.schedules()));
            finished();
            examinations
        };
        Checked {
            seed: self.systems.seed,
            examinations: self.algorithms.par_iter().with_max_len(1).flat_map_iter(examine).collect(),
        }
    }
}

fn every_algorithm(catalog: &Catalog) -> Result<Vec<Algorithm>, String> {
    catalog.refuse_unlistable_names()?;
    let mut algorithms = catalog.algorithms().to_vec();
    let members = ALSO_CHECKED.iter().flat_map(|name| catalog.find(name));
    let members = members.filter(|member| catalog.algorithms().iter().all(|other| other.name != member.name));
    let place = algorithms.iter().position(|algorithm| algorithm.name == "ra2").map_or(0, |ra2| ra2 + 1);
    algorithms.splice(place..place, members);
    Ok(algorithms)
}

/// A check of one algorithm.
struct Examiner<'a> {
    check: &'a Check,
    algorithm: &'a Algorithm,
    subject: Subject<'a>,
}

impl Examiner<'_> {
    fn searches(&self, most_states: usize) -> Vec<Examination> {
        if let Some(size) = self.check.systems.given_size(DEFAULT_SIZE) {
            return self.search_sizes(&[size], most_states);
        }
        let mut done = self.search_sizes(&SMALL_SIZES, most_states);
        let is_within = |limit: usize| {
            let is_small =
                |done: &Examination| matches!(done.method, Method::Search { states, .. } if states <= limit);
            done.iter().all(|done| is_small(done) && done.cap.is_none())
        };
        let larger: Vec<Size> =
            LARGER_SIZES.iter().filter(|(_, limit)| is_within(*limit)).map(|(size, _)| *size).collect();
        done.extend(self.search_sizes(&larger, most_states));
        done
    }

    fn search_sizes(&self, sizes: &[Size], most_states: usize) -> Vec<Examination> {
        let mut distinct: Vec<(Scope, Setting)> = Vec::new();
        for (scope, setting) in sizes.iter().flat_map(|size| self.check.systems.to_search(*size)) {
            match distinct.iter_mut().find(|(_, earlier)| self.subject.is_alike_in(earlier, &setting)) {
                Some((earlier, _)) => earlier.topologies.extend(scope.topologies),
                None => distinct.push((scope, setting)),
            }
        }
        distinct
            .into_par_iter()
            .with_max_len(1)
            .map(|(scope, setting)| self.search(scope, &setting, most_states))
            .collect()
    }

    fn search(&self, scope: Scope, setting: &Setting, most_states: usize) -> Examination {
        let Searched { states, counterexamples, cap } = search(self.subject, setting, most_states);
        let size = [
            ("topology", scope.topologies[0].clone()),
            ("n", scope.n.to_string()),
            ("groups", scope.groups.to_string()),
            ("requests", scope.requests.to_string()),
        ];
        let mut replay = format!("{} --schedules 0", self.command(&size));
        if most_states > Check::DEFAULT_MOST_STATES {
            replay += &format!(" --max-states {most_states}");
        }
        let findings =
            counterexamples.into_iter().map(|found| self.finding(&scope, setting, found, &replay)).collect();
        let tested = [Property::Safety, Property::NoDeadlock, Property::ConcurrentOccupancy];
        Examination::new(&self.algorithm.name, Method::Search { scope, states }, &tested, cap, findings)
    }

    fn known_run(&self, known: &KnownRun) -> Examination {
        let (scope, setting) = self.check.systems.to_replay(&known.transcript);
        let replay = format!("{} --schedules 0", self.command(&[]));
        let (cap, findings) = match known.transcript.replay(self.subject, &setting, KNOWN_STEPS_SHOWN) {
            Ok(found) => {
                let is_another = found.property != Property::ConcurrentOccupancy;
                (is_another.then_some(Cap::Fault), vec![self.finding(&scope, &setting, found, &replay)])
            }
            Err(cap) => (Some(cap), Vec::new()),
        };
        let tested = [Property::ConcurrentOccupancy];
        Examination::new(&self.algorithm.name, Method::KnownRun { scope }, &tested, cap, findings)
    }

    /// Ends at the first fault, which is the same whatever the number of workers.
    fn schedules(&self) -> Examination {
        let numbers = self.check.schedules.clone();
        let (first_faulty, passed) = (AtomicU32::new(u32::MAX), AtomicU32::new(0));
        let run = |number| {
            let called_off = || interrupt::requested() || first_faulty.load(Relaxed) < number;
            let finding = self.schedule(number, &called_off);
            match finding {
                Some(_) => first_faulty.fetch_min(number, Relaxed),
                None if called_off() => return Some((number, None)),
                None => passed.fetch_add(1, Relaxed),
            };
            finding.map(|finding| (number, Some(finding)))
        };
        let (schedules, cap, findings) = match numbers.clone().into_par_iter().find_map_first(run) {
            Some((number, Some(finding))) => (number + 1 - numbers.start, Some(Cap::Fault), vec![finding]),
            Some((_, None)) => (passed.into_inner(), Some(Cap::Interrupted), Vec::new()),
            None => (passed.into_inner(), None, Vec::new()),
        };
        let tested: Vec<_> = Property::ALL.into_iter().filter(|property| self.claims(*property)).collect();
        Examination::new(&self.algorithm.name, Method::Schedules { schedules }, &tested, cap, findings)
    }

    fn schedule(&self, number: u32, called_off: &dyn Fn() -> bool) -> Option<Finding> {
        let (scope, setting, stream) = self.check.systems.drawn(number);
        let schedule = Schedule {
            subject: self.subject,
            setting,
            stream,
            occupancy: self.algorithm.concurrent_occupancy,
        };
        let found = schedule.run(self.check.steps_shown, called_off)?;
        let replay =
            format!("{} --replay {number}", self.command(&[("seed", self.check.systems.seed.to_string())]));
        Some(self.finding(&scope, &schedule.setting, found, &replay))
    }

    fn claims(&self, property: Property) -> bool {
        property != Property::ConcurrentOccupancy || self.algorithm.concurrent_occupancy
    }

    fn finding(
        &self,
        scope: &Scope,
        setting: &Setting,
        counterexample: Counterexample,
        replay: &str,
    ) -> Finding {
        let claimed = self.claims(counterexample.property);
        Finding {
            scope: scope.clone(),
            parents: (0..scope.n).map(|process| setting.network.tree().parent(process)).collect(),
            counterexample,
            claimed,
            known: self.algorithm.known_run.as_ref().filter(|_| !claimed).map(|known| known.explanation),
            replay: replay.into(),
        }
    }

    /// The command of this check, for this algorithm alone and with some options set.
    fn command(&self, changes: &[(&str, String)]) -> String {
        let changes =
            changes.iter().map(|(name, value)| (*name, value)).chain([("algorithm", &self.algorithm.name)]);
        let set = |options: Options, (name, value)| {
            options.with(name, value).expect("the names are those of OPTIONS")
        };
        format!(
            "{} check{}",
            super::program_name(),
            changes.fold(self.check.options.clone(), set).arguments()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_run_that_has_gone_stale_never_passes() {
        let catalog = Catalog::built_in();
        let known_run = catalog.find("ra2:2").unwrap().known_run;
        // In the one a step cannot be taken, and in the other the run ends well.
        for name in ["ra2:1", "ra2:3"] {
            let changed = Algorithm { known_run: known_run.clone(), ..catalog.find(name).unwrap() };
            let options = Options::new().with("algorithm", name).unwrap().with("n", 1).unwrap();
            let checked = Check::new(&options, &catalog.clone().with(changed)).unwrap().schedules(0).run();
            assert_eq!((checked.examinations[1].cap, checked.passed()), (Some(Cap::Stale), false), "{name}");
        }
    }
}
