//! `check`: which systems each algorithm is searched on, its known run, and its random schedules.

mod outcome;
mod systems;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::options::Progress;
use crate::algorithms::Catalog;
use crate::base::{Cancel, Error, Result, program_name};
use crate::config::{Options, external_arguments};
use crate::engine::check::{
    Cap, Counterexample, Instance, Links, Mishaps, Property, Searched, System, schedule, search,
};
use crate::engine::{Algorithm, KnownRun};
pub use outcome::{Checked, Examination, Finding, Method, Scope, Verdict};
use systems::{Size, Systems};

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
#[derive(Debug)]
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
    pub(crate) const OPTIONS: [&str; 7] =
        ["algorithm", "topology", "link-columns", "n", "groups", "requests", "seed"];
    pub(crate) const DEFAULT_MOST_STATES: usize = 5_000_000;
    pub(crate) const DEFAULT_SCHEDULES: u32 = 1_000;

    /// Takes the options `algorithm`, `topology`, `link-columns`, `n`, `groups`, `requests` and `seed`.
    pub fn new(options: &Options, catalog: &Catalog) -> Result<Self> {
        if let Some((name, _)) =
            options.checked()?.values().iter().find(|(name, _)| !Self::OPTIONS.contains(name))
        {
            return Err(options.refusal(name, "a check tries every timing and every choice of groups"));
        }
        let algorithms = match options.algorithm.as_deref() {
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

    /// Lets the links reorder or lose messages. A fault that this causes is a fault.
    pub fn links(mut self, links: Links) -> Self {
        self.systems.mishaps.links = links;
        self
    }

    /// Lets up to this many processes crash, at any step. A fault that this causes is a fault.
    pub fn crashes(mut self, crashes: usize) -> Self {
        self.systems.mishaps.crashes = crashes;
        self
    }

    /// Runs nothing but one random schedule, and tells more of its steps.
    pub fn replay(self, number: u32) -> Self {
        Self { schedules: number..number + 1, steps_shown: STEPS_REPLAYED, ..self.no_search() }
    }

    /// What was made of the network files.
    pub fn notes(&self) -> &[String] {
        &self.systems.notes
    }

    /// Why the program of an external algorithm has stopped answering. A check shows that as a
    /// fault, though it says nothing of the algorithm.
    pub fn failure(&self) -> Option<Error> {
        self.algorithms.iter().find_map(|algorithm| algorithm.engines.failure())
    }

    /// Examines every algorithm.
    pub fn run(&self) -> Checked {
        self.run_with(&Cancel::default(), &|_| {})
    }

    /// The same, but it can be cancelled. `watch` hears how many algorithms are finished.
    pub fn run_with(&self, cancel: &Cancel, watch: &(dyn Fn(Progress) + Sync)) -> Checked {
        let (finished, total) = (AtomicU32::new(0), self.algorithms.len());
        watch(Progress::Trials { finished: 0, total });
        let searchers = ThreadPoolBuilder::new().num_threads(SEARCHES_AT_ONCE).build();
        let searchers = searchers.expect("two threads can be started");
        let examine = |algorithm: &Algorithm| {
            let examiner = Examiner { check: self, cancel, algorithm, watch };
            let search = |most| searchers.install(|| examiner.searches(most));
            let mut examinations = self.most_states.map(search).unwrap_or_default();
            if let Some(known) = algorithm.known_run.as_ref().filter(|_| self.most_states.is_some()) {
                examinations.iter_mut().for_each(|search| search.confine(Property::ConcurrentOccupancy));
                examinations.push(examiner.known_run(known));
            }
            examinations.extend((!self.schedules.is_empty()).then(|| examiner.schedules()));
            watch(Progress::Trials { finished: finished.fetch_add(1, Relaxed) as usize + 1, total });
            examinations
        };
        let examinations = self.algorithms.par_iter().with_max_len(1).flat_map_iter(examine).collect();
        let Mishaps { links, crashes } = self.systems.mishaps;
        Checked { seed: self.systems.seed, links, crashes, examinations }
    }
}

fn every_algorithm(catalog: &Catalog) -> Result<Vec<Algorithm>, String> {
    catalog.refuse_unlistable_names()?;
    let is_new = |member: &Algorithm| catalog.algorithms().iter().all(|other| other.name != member.name);
    let members = |algorithm: &Algorithm| {
        algorithm.also_checked.iter().flat_map(|name| catalog.find(name)).filter(is_new)
    };
    Ok(catalog.algorithms().iter().flat_map(|it| std::iter::once(it.clone()).chain(members(it))).collect())
}

/// A check of one algorithm.
struct Examiner<'a> {
    check: &'a Check,
    cancel: &'a Cancel,
    algorithm: &'a Algorithm,
    watch: &'a (dyn Fn(Progress) + Sync),
}

impl Examiner<'_> {
    fn system(&self, instance: &Instance) -> Result<System, Counterexample> {
        let algorithm = self.algorithm;
        System::new(|site| algorithm.build(site), algorithm.reach, algorithm.claims, instance)
            .map_err(Counterexample::without_steps)
    }

    fn tell(&self, activity: std::fmt::Arguments) {
        (self.watch)(Progress::Activity(&format!("{}: {activity}", self.algorithm.name)));
    }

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
        let mut distinct: Vec<(Scope, Instance)> = Vec::new();
        for (scope, instance) in sizes.iter().flat_map(|size| self.check.systems.to_search(*size)) {
            let is_alike = |earlier| matches!([earlier, &instance].map(|it| self.system(it)), [Ok(a), Ok(b)] if a.is_like(&b));
            match distinct.iter().position(|(_, earlier)| is_alike(earlier)) {
                Some(earlier) => distinct[earlier].0.topologies.extend(scope.topologies),
                None => distinct.push((scope, instance)),
            }
        }
        let search = |(scope, instance)| self.search(scope, &instance, most_states);
        distinct.into_par_iter().with_max_len(1).map(search).collect()
    }

    fn search(&self, scope: Scope, instance: &Instance, most_states: usize) -> Examination {
        let tell = |states| self.tell(format_args!("{states} states of {} processes", scope.n));
        let Searched { states, counterexamples, cap } = match self.system(instance) {
            Ok(system) => search(&system, most_states, self.cancel, &tell),
            Err(panic) => Searched { states: 0, counterexamples: vec![panic], cap: Some(Cap::Fault) },
        };
        let Scope { topologies, n, groups, requests } = &scope;
        let values = [topologies[0].clone(), n.to_string(), groups.to_string(), requests.to_string()];
        let size = Vec::from_iter(["topology", "n", "groups", "requests"].into_iter().zip(values));
        let mut replay = format!("{} --schedules 0", self.command(&size));
        if most_states > Check::DEFAULT_MOST_STATES {
            replay += &format!(" --max-states {most_states}");
        }
        let findings =
            counterexamples.into_iter().map(|found| self.finding(&scope, instance, found, &replay)).collect();
        let tested = [Property::Safety, Property::NoDeadlock, Property::ConcurrentOccupancy];
        Examination::new(&self.algorithm.name, Method::Search { scope, states }, &tested, cap, findings)
    }

    fn known_run(&self, known: &KnownRun) -> Examination {
        let (scope, instance) = self.check.systems.to_replay(&known.transcript);
        let replay = format!("{} --schedules 0", self.command(&[]));
        let (cap, findings) = match self
            .system(&instance)
            .map_or_else(Ok, |it| known.transcript.replay(&it, KNOWN_STEPS_SHOWN))
        {
            Ok(found) => {
                let is_another = found.property != Property::ConcurrentOccupancy;
                (is_another.then_some(Cap::Fault), vec![self.finding(&scope, &instance, found, &replay)])
            }
            Err(cap) => (Some(cap), Vec::new()),
        };
        let tested = [Property::ConcurrentOccupancy];
        Examination::new(&self.algorithm.name, Method::KnownRun { scope }, &tested, cap, findings)
    }

    /// A violation that is no fault is shown, and then the schedules are run for faults alone.
    fn schedules(&self) -> Examination {
        let (mut schedules, mut cap, first) = self.first_finding(false);
        let mut findings = Vec::from_iter(first);
        if findings.iter().any(|finding| !finding.claimed) {
            let fault;
            (schedules, cap, fault) = self.first_finding(true);
            findings.extend(fault);
        }
        let is_tested =
            |it: &Property| *it != Property::ConcurrentOccupancy || self.algorithm.claims.occupancy;
        let tested = Vec::from_iter(Property::ALL.into_iter().filter(is_tested));
        Examination::new(&self.algorithm.name, Method::Schedules { schedules }, &tested, cap, findings)
    }

    /// With the number of schedules run. It is the same whatever the number of workers.
    fn first_finding(&self, only_faults: bool) -> (u32, Option<Cap>, Option<Finding>) {
        let numbers = self.check.schedules.clone();
        let (first_faulty, passed) = (AtomicU32::new(u32::MAX), AtomicU32::new(0));
        let run = |number| {
            let called_off = || self.cancel.is_cancelled() || first_faulty.load(Relaxed) < number;
            self.tell(format_args!("{} of {} schedules", passed.load(Relaxed), numbers.len()));
            let finding = self.schedule(number, only_faults, &called_off);
            match finding {
                Some(_) => first_faulty.fetch_min(number, Relaxed),
                None if called_off() => return Some((number, None)),
                None => passed.fetch_add(1, Relaxed),
            };
            finding.map(|finding| (number, Some(finding)))
        };
        match numbers.clone().into_par_iter().find_map_first(run) {
            Some((number, Some(finding))) => (number + 1 - numbers.start, Some(Cap::Fault), Some(finding)),
            Some((_, None)) => (passed.into_inner(), Some(Cap::Interrupted), None),
            None => (passed.into_inner(), None, None),
        }
    }

    fn schedule(&self, number: u32, only_faults: bool, called_off: &dyn Fn() -> bool) -> Option<Finding> {
        let (scope, instance, stream) = self.check.systems.drawn(number);
        let run = |system| schedule(&system, stream, only_faults, self.check.steps_shown, called_off);
        let found = self.system(&instance).map_or_else(Some, run)?;
        let replay =
            format!("{} --replay {number}", self.command(&[("seed", self.check.systems.seed.to_string())]));
        Some(self.finding(&scope, &instance, found, &replay))
    }

    fn finding(&self, scope: &Scope, at: &Instance, counterexample: Counterexample, replay: &str) -> Finding {
        let claimed = counterexample.is_fault;
        let parents = (0..scope.n).map(|process| at.network.tree().parent(process)).collect();
        let known = self.algorithm.known_run.as_ref().filter(|_| !claimed).map(|known| known.explanation);
        Finding { scope: scope.clone(), parents, counterexample, claimed, known, replay: replay.into() }
    }

    /// The command of this check, for this algorithm alone and with some options set.
    fn command(&self, changes: &[(&str, String)]) -> String {
        let changes =
            changes.iter().map(|(name, value)| (*name, value)).chain([("algorithm", &self.algorithm.name)]);
        let set = |options: Options, (name, value)| options.with(name, value).expect("these options exist");
        let (options, mishaps) = (changes.fold(self.check.options.clone(), set), self.check.systems.mishaps);
        let mut command = format!(
            "{} check{}{}",
            program_name(),
            external_arguments([self.algorithm]),
            options.arguments()
        );
        if mishaps.links != Links::Ordered {
            command += &format!(" --links {:?}", mishaps.links).to_lowercase();
        }
        if mishaps.crashes > 0 {
            command += &format!(" --crashes {}", mishaps.crashes);
        }
        command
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
