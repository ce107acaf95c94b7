//! Turns options into a network and a workload, checked before anything runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use xxhash_rust::xxh3::Xxh3;

use super::options::{Options, Part, SPECS, Spec};
use super::setup::Setup;
use super::system;
use super::topology::Topology;
use super::value::{Clients, Engine};
use crate::base::{Cancel, Error, MICROSECOND, Nanos, Result, Seed, limits, time};
use crate::engine::threads::Waiting;
use crate::engine::{Algorithm, Keep, Trial};
use crate::input::{Log, Stretch, is_standard_input};
use crate::model::{Arrivals, Names, Network, RunLength, Workload};

/// `--time-scale` may not shrink a mean delay or hold below this.
const SHORTEST_SCALED_TIME: Nanos = 20 * MICROSECOND;

#[derive(Clone, Copy)]
pub enum Length {
    /// What is not given is found by pilots, for each algorithm.
    Window { warmup: Option<Nanos>, duration: Option<Nanos> },
    /// The whole run counts.
    Requests(u64),
}

pub struct Scenario {
    pub network: Network,
    pub workload: Workload,
    pub length: Length,
    pub setup: Arc<Setup>,
    pub names: Arc<Names>,
    /// The options that give it from the working folder.
    pub replay: Options,
    pub void: Void,
}

/// The options that were given and have no effect, each with the reason.
type Void = Vec<(&'static str, &'static str)>;

/// The log that was last read, since the scenarios of a run mostly share one.
#[derive(Clone, Default)]
pub struct LastLog(Arc<Mutex<Option<ReadLog>>>);
type ReadLog = (LogSource, Arc<Log>);
type LogSource = (PathBuf, Vec<Option<String>>);

impl LastLog {
    fn read(&self, options: &Options, path: PathBuf) -> Result<Arc<Log>> {
        let specs = SPECS.iter().filter(|spec| spec.part == Part::Source);
        let (source, mut last) = ((path, specs.map(|spec| options.get(spec.name)).collect()), self.0.lock());
        let log = match last.take().filter(|(known, _)| *known == source) {
            Some((_, log)) => log,
            None => {
                let columns = options.columns.clone().map(|it| it.1).unwrap_or_default();
                let filter = options.r#where.clone().map(|it| it.1).unwrap_or_default();
                let [from, to] = [&options.from, &options.to].map(|bound| bound.as_ref().map(|it| it.1));
                Arc::new(Log::read(&source.0, &columns, &filter, Stretch { from, to })?)
            }
        };
        Ok(last.insert((source, log)).1.clone())
    }
}

impl Scenario {
    /// The options name one topology. Paths start from `folder`.
    pub fn new(options: &Options, folder: &Path, logs: &LastLog) -> Result<Self> {
        let locate =
            |name: &str| if is_standard_input(name.as_ref()) { name.into() } else { folder.join(name) };
        let log = options.trace.as_ref().map(|name| logs.read(options, locate(name))).transpose()?;
        let mut topology = Topology::new(options, folder, log.as_deref())?;
        let (load, in_turn) =
            (options.load.unwrap_or(1.0), options.clients.as_ref().is_some_and(Clients::is_one_each));
        let arrivals = match (&log, options.rate) {
            (Some(log), _) if log.span() as f64 / load > limits::DURATION as f64 => {
                return Err(options.error("load", "the trace would last over 10 years; raise it"));
            }
            (Some(log), _) => Arrivals::Trace(Arc::new(topology.deal(log, load, !in_turn)?)),
            (None, Some(rate)) => Arrivals::Rate(rate),
            (None, None) => Arrivals::Think(options.think()),
        };
        let (choice, groups, hold) = (options.choice(), options.groups(), options.hold());
        let mut workload = Workload {
            arrivals,
            choice,
            groups,
            hold,
            hold_shift: 0,
            resource: Default::default(),
            outages: Vec::new(),
        };
        workload.resource = system::resource(options, &workload, &topology)?;
        let note = system::populate(options, &mut topology, &workload)?;
        let Topology { label, shape, edges } = topology;
        let (n, groups) = (edges.network.sites(), workload.group_count(edges.network.n()));
        if options.groups.is_some_and(|given| given != groups) {
            let source =
                if workload.trace_has(|it| !it.group_names.is_empty()) { "the trace" } else { "read-write" };
            return Err(options.refusal("groups", &format!("{source} has {groups} groups")));
        }
        let (mut used, void) = in_effect(options, &workload, shape.is_none(), edges.uses_default_delay);
        (used.topology, used.n, used.groups) = (Some(label), Some(n), Some(groups));
        let mut replay = used.clone();
        for path in replay.topology.iter_mut().filter(|_| shape.is_none()).chain(&mut replay.trace) {
            *path = locate(path).display().to_string();
        }
        replay.trace_hash = trace_hash(options, log.as_deref())?;
        let mut hash = Xxh3::new();
        hash.update(edges.content.as_bytes());
        log.iter().for_each(|log| log.hash_into(&mut hash));
        let files_hash = (log.is_some() || shape.is_none()).then(|| format!("{:016x}", hash.digest()));
        let notes = edges.notes.into_iter().chain(log.iter().flat_map(|log| log.notes.clone())).chain(note);
        // Notes name files as the plan does, so that results are the same from any working folder.
        let prefix = folder.join("").display().to_string();
        let notes =
            notes.map(|note: String| note.strip_prefix(&prefix).map_or(note.clone(), String::from)).collect();
        let (length, names) = (
            length(&used, &workload, &edges.network)?,
            Arc::new(workload.names(edges.names, &edges.network)),
        );
        workload.outages = system::outages(&used, &names, &edges.network)?;
        let setup = Arc::new(Setup::new(used, files_hash, notes));
        let scenario = Self { network: edges.network, workload, length, setup, names, replay, void };
        scenario.check_time_scale().map(|()| scenario)
    }

    pub fn trial<'a>(
        &'a self,
        algorithm: &Algorithm,
        length: RunLength,
        seed: Seed,
        keep: Keep<'a>,
        cancel: &'a Cancel,
    ) -> Trial<'a> {
        Trial {
            network: &self.network,
            workload: &self.workload,
            length,
            reach: algorithm.reach,
            seed,
            keep,
            cancel,
        }
    }

    fn check_time_scale(&self) -> Result<()> {
        let means = self.network.mean_delays().into_iter().chain([self.workload.mean_hold()]);
        let means = means.chain(self.network.handling.map(|law| law.mean()));
        let shortest = means.filter(|mean| *mean > 0.0).fold(f64::INFINITY, f64::min);
        let [real, scaled] = [shortest, shortest / self.setup.time_scale()].map(time::rounded);
        let cause = format!("a mean delay, handling time or hold of {real} would last {scaled}");
        self.refuse_scale_above(shortest / SHORTEST_SCALED_TIME as f64, &cause)
    }

    pub fn refuse_scale_above(&self, fastest: f64, cause: &str) -> Result<()> {
        let most = fastest.max(1.0);
        let advice = format!("use --engine sim, or a scale of at most {}", most.floor());
        let cause = format!("{cause}, which threads cannot run truly; {advice}");
        if self.setup.time_scale() > most { Err(self.setup.error("time-scale", cause)) } else { Ok(()) }
    }
}

/// Checks `--trace-hash`, and gives the one that a command needs to repeat the run: standard input
/// has no name by which to find the same requests again.
fn trace_hash(options: &Options, log: Option<&Log>) -> Result<Option<String>> {
    let given = options.trace_hash.as_ref();
    if given.is_none() && !options.trace.as_ref().is_some_and(|name| is_standard_input(name.as_ref())) {
        return Ok(None);
    }
    let mut hash = Xxh3::new();
    log.ok_or_else(|| options.refusal("trace-hash", "there is no --trace"))?.hash_into(&mut hash);
    let hash = format!("{:016x}", hash.digest());
    if given.is_some_and(|given| *given != hash) {
        let cause =
            "the trace has other requests than that run had; give the same, or leave --trace-hash out";
        return Err(options.error("trace-hash", cause));
    }
    Ok(Some(hash))
}

/// The options that have an effect, with their defaults, and the given ones that have none.
fn in_effect(options: &Options, workload: &Workload, has_file: bool, uses_delay: bool) -> (Options, Void) {
    let mut used = options.clone();
    for Spec { part, default, get, set, .. } in SPECS.iter() {
        if *part == Part::Run || get(options).is_none() {
            set(&mut used, default.filter(|_| *part != Part::Run)).expect("the default is valid");
        }
    }
    used.waiting.take_if(|way| *way == Waiting::Auto);
    used.time_scale.take_if(|scale| *scale == 1.0);
    for list in [&mut used.pause, &mut used.crash, &mut used.isolate] {
        list.take_if(|list| list.0.is_empty());
    }
    used.load.take_if(|load| *load == 1.0);
    used.handling.take_if(|law| law.mean() == 0.0);
    let has_trace = options.trace.is_some();
    used.clients.take_if(|clients| clients.is_one_each() && !has_trace);
    used.clients = used.clients.or(has_trace.then_some(Clients::Auto));
    let rules: [(bool, &[&str], &str); 10] = [
        (!has_trace, &["columns", "where", "from", "to", "load"], "there is no --trace"),
        (!has_file, &["link-columns"], "--topology names no file"),
        (has_trace, &["rate", "think"], "the trace says when requests arrive"),
        (has_trace, &["requests", "duration", "warmup"], "the whole trace counts, as cut by --from and --to"),
        (workload.trace_has(|it| it.mean_hold.is_some()), &["hold"], "the trace has its own holds"),
        (workload.trace_has(|it| !it.group_names.is_empty()), &["choice"], "the trace has its own groups"),
        (options.rate.is_some(), &["think"], "with --rate nobody thinks"),
        (options.requests.is_some(), &["duration", "warmup"], "with --requests the whole run counts"),
        (options.engine() == Engine::Sim, &["waiting", "time-scale"], "the simulator runs in virtual time"),
        (!uses_delay, &["delay"], "every link has a delay of its own"),
    ];
    let mut void = Vec::new();
    for (_, names, reason) in rules.into_iter().filter(|(applies, ..)| *applies) {
        for Spec { name, get, set, .. } in names.iter().filter_map(|name| Spec::named(name)) {
            void.extend(get(options).and(get(&used)).map(|_| (*name, reason)));
            set(&mut used, None).expect("nothing is read");
        }
    }
    (used, void)
}

fn length(used: &Options, workload: &Workload, network: &Network) -> Result<Length> {
    let [warmup, duration] = [used.warmup, used.duration].map(|time| time.map(|time| time.0));
    let too_many = |name, way_out| -> Error {
        used.error(name, format!("that is over {} requests a trial; {way_out}", limits::REQUESTS))
    };
    match (&workload.arrivals, used.requests.map(|requests| requests as u64)) {
        (Arrivals::Trace(_), _) => Ok(Length::Requests(u64::MAX)),
        (_, Some(requests)) if requests * network.client_count() as u64 > limits::REQUESTS => {
            Err(too_many("requests", "lower it"))
        }
        (_, Some(requests)) => Ok(Length::Requests(requests)),
        _ if duration == Some(0) => {
            Err(used.error("duration", "nothing can be measured in no time; give a window such as 1s"))
        }
        (Arrivals::Think(think), _) if think.mean() + workload.hold.mean() == 0.0 => Err(used
            .error("hold", "with no thinking and no holding a window may never end; use --requests instead")),
        (Arrivals::Rate(rate), _) if rate * duration.map_or(1.0, time::seconds) > limits::REQUESTS as f64 => {
            Err(too_many("rate", "lower it, or shorten --duration"))
        }
        _ => Ok(Length::Window { warmup, duration }),
    }
}
