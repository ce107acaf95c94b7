//! Every option, declared once. The command line, plans, the library and saved files all fill these.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};
use std::sync::LazyLock;

use super::outages::{OutageList, Planned, outage_list};
use super::percent::Percent;
use super::value::{
    Bandwidth, ByName, Clients, Engine, Spelled, Time, Value, a_bandwidth, a_scale, a_time, by_name, clients,
    name, one_of, spelled, within,
};
use crate::base::{Error, Law, Result, choose_from, limits, quoted, shell_word};
use crate::engine::threads::Waiting;
use crate::input::{ColumnMap, Filter, LinkMap, Moment};
use crate::model::{Choice, OutageKind};

/// What an option is part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Scenario,
    /// Says how a file is read. What was read makes the scenario, and not how.
    Source,
    Run,
}

pub struct Spec {
    pub name: &'static str,
    pub heading: &'static str,
    pub help: &'static str,
    pub placeholder: &'static str,
    pub default: Option<&'static str>,
    /// Its label along a plot's axis, if that is not its name.
    pub axis: Option<&'static str>,
    pub part: Part,
    pub get: fn(&Options) -> Option<&dyn Value>,
    pub set: fn(&mut Options, Option<&str>) -> Result<(), String>,
}

/// Gives [`Options`] a field for what was given and, where there is a default, a method of the same
/// name for what holds.
macro_rules! declare {
    ($($heading:literal { $(
        #[doc = $help:literal]
        $part:ident $name:ident $placeholder:literal: $type:ty = $parse:expr
        $(, default $default:literal)? $(, axis $axis:literal)?;
    )* })*) => {
        /// The options of `gme-bench --help`, by the same names and with the same values.
        #[derive(Clone, Default)]
        pub struct Options {
            $($(pub(crate) $name: Option<$type>,)*)*
            /// What could not be read, with the cause.
            unread: BTreeMap<&'static str, (String, String)>,
        }

        impl Options {
            $($($(pub(crate) fn $name(&self) -> $type {
                self.$name.clone().unwrap_or_else(|| $parse($default).expect("the default is valid"))
            })?)*)*
        }

        pub static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| vec![$($(Spec {
            name: stringify!($name).trim_start_matches("r#").replace('_', "-").leak(),
            heading: $heading,
            help: $help.trim(),
            placeholder: $placeholder,
            default: [$($default)?].first().copied(),
            axis: [$($axis)?].first().copied(),
            part: Part::$part,
            get: |options| Some(options.$name.as_ref()?),
            set: |options, text| text.map($parse).transpose().map(|value| options.$name = value),
        },)*)*]);
    };
}

declare! {
    "What to compare" {
        /// Names or sets, with commas: papers (the default), trees, coordinators, all
        Run algorithm "LIST": String = name;
        /// Also show the others as ratios of this one
        Run baseline "ALGORITHM": String = name;
    }
    "Network" {
        /// A comma list of binary, star, line, fork, kary:K, random, complete, or a file of edges; all for every tree shape
        Scenario topology "LIST": String = name, default "binary";
        /// Processes; with --clients, sites
        Scenario n "N": usize = within(1..=limits::PROCESSES), default "25", axis "processes";
        /// One way, per hop
        Scenario delay "LAW": Law = str::parse, default "exp:100us", axis "mean link delay";
        /// A network file's own columns, as in 'from=src,to=dst,delay=avg:1ms', 'rtt=3:1ms' or 'delay=matrix:1ms'
        Source link_columns "MAP": Spelled<LinkMap> = spelled;
    }
    "Workload" {
        /// Groups to choose from
        Scenario groups "M": usize = within(1..=limits::GROUPS), default "4";
        /// random, fixed, zipf:S, sticky:P or read-write:P
        Scenario choice "CHOICE": Choice = str::parse, default "random";
        /// From an exit to the next request
        Scenario think "LAW": Law = str::parse, default "exp:1ms", axis "mean think time";
        /// Time in the critical section
        Scenario hold "LAW": Law = str::parse, default "exp:500us", axis "mean hold time";
    }
    "The system" {
        /// A new round's holds start this long after its first entry; by group, as in '2s,llama=20s'
        Scenario switch_cost "TIME": ByName<Time> = by_name(a_time), default "0";
        /// The resource runs at most this many holds at once
        Scenario slots "C": usize = within(1..=limits::PROCESSES);
        /// Processes that ask at each site, as in 4, '4,paris=40,hub=0' or auto [default: 1; auto for a trace]
        Scenario clients "K": Clients = clients, axis "clients at a site";
        /// What each message takes of its sender's time, and again of its receiver's
        Scenario handling "LAW": Law = str::parse, axis "mean handling time";
        /// How fast each process sends, as in 100Mbit
        Scenario bandwidth "RATE": Bandwidth = a_bandwidth, axis "bits per second";
        /// Where a coordinator, or a first root or token, is [default: a coordinator is nearest to the requests]
        Scenario coordinator "SITE": String = name;
    }
    "Outages" {
        /// It does nothing for a time, as in 3@10s+2s; WHO is a process, holder or coordinator; a comma list
        Scenario pause "WHO@TIME+LENGTH": OutageList = outage_list(OutageKind::Pause);
        /// It stops for good, as in holder@10s
        Scenario crash "WHO@TIME": OutageList = outage_list(OutageKind::Crash);
        /// Its messages, both ways, are held until the cut heals
        Scenario isolate "WHO@TIME+LENGTH": OutageList = outage_list(OutageKind::Isolate);
    }
    "Open loop" {
        /// Poisson arrivals over all processes, instead of thinking
        Scenario rate "PER_SECOND": f64 = within(1e-6..=1e9), axis "arrivals per second";
        /// Recorded arrivals: a table or JSON lines with at, and any of group, hold and process; - is standard input
        Source trace "FILE": String = name;
        /// A log's own columns, as in 'at=Timestamp:1s,group=Model,hold=Response tokens:20ms'
        Source columns "MAP": Spelled<ColumnMap> = spelled;
        /// Use the rows that match, as in 'status=200,tokens!=0'; also <, <=, > and >=
        Source r#where "CONDITIONS": Spelled<Filter> = spelled;
        /// Use the trace from this time or date on
        Source from "TIME": Spelled<Moment> = spelled;
        /// Use the trace before this time or date
        Source to "TIME": Spelled<Moment> = spelled;
        /// Refuse a trace with another hash; a command that repeats a run on standard input has it
        Run trace_hash "HASH": String = name;
        /// The trace's arrivals come K times as fast
        Scenario load "K": f64 = within(1e-6..=1e6);
    }
    "Run" {
        /// The window that counts in each trial [default: 700ms, or as long as the figures take to settle]
        Scenario duration "TIME": Time = a_time;
        /// Time before the window [default: a tenth of it, or as long as the start shows]
        Scenario warmup "TIME": Time = a_time;
        /// Instead of a window: each process makes R requests, and the whole run counts
        Scenario requests "R": usize = within(1..=limits::REQUESTS as usize);
        /// Trials of each algorithm
        Run trials "COUNT": usize = within(1..=limits::TRIALS as usize), default "5";
        /// Add trials until the intervals of throughput and mean wait are within this, as in 1%
        Run precision "PERCENT": Percent = str::parse;
        /// Equal seeds give equal requests
        Scenario seed "SEED": u64 = within(0..=u64::MAX), default "1";
        /// threads or sim
        Run engine "ENGINE": Engine = one_of(&[Engine::Threads, Engine::Sim], "choose threads or sim"), default "threads";
        /// How threads wait: auto, clock or park
        Scenario waiting "WAY": Waiting = one_of(&Waiting::ALL, "choose auto, clock or park"), default "auto";
        /// Run threads K times faster than real time; results are given unscaled
        Scenario time_scale "K": f64 = a_scale, default "1";
    }
}

impl Spec {
    pub fn named(name: &str) -> Option<&'static Self> {
        SPECS.iter().find(|spec| spec.name == name)
    }
}

impl Options {
    /// Every option at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option, as in `with("hold", "exp:2ms")` or `with("n", 25)`. An unknown name is an
    /// error here; a bad value, when the options are used.
    pub fn with(mut self, name: &str, value: impl Display) -> Result<Self> {
        let known = || choose_from(name, SPECS.iter().map(|spec| spec.name));
        let unknown = || Error::Input(format!("there is no option {}; {}", quoted(name), known()));
        let (spec, text) = (Spec::named(name).ok_or_else(unknown)?, value.to_string());
        match (spec.set)(&mut self, Some(text.trim())) {
            Ok(()) => self.unread.remove(name),
            Err(cause) => self.unread.insert(spec.name, (text, cause)),
        };
        Ok(self)
    }

    /// An option's value, if it is set, in its one spelling.
    pub fn get(&self, name: &str) -> Option<String> {
        (Spec::named(name)?.get)(self).map(ToString::to_string)
    }

    /// The options that are set, in the order of `--help`.
    pub fn values(&self) -> Vec<(&'static str, String)> {
        SPECS.iter().filter_map(|spec| Some((spec.name, (spec.get)(self)?.to_string()))).collect()
    }

    /// Refuses the first value that could not be read.
    pub(crate) fn checked(&self) -> Result<&Self> {
        let first = self.unread.first_key_value();
        first.map_or(Ok(self), |(name, (text, cause))| Err(Error::option(name, text, cause)))
    }

    pub(crate) fn error(&self, name: &'static str, cause: impl Display) -> Error {
        let default = || Spec::named(name)?.default.map(String::from);
        Error::option(name, &self.get(name).or_else(default).unwrap_or_default(), cause)
    }

    /// For an option that was given and would have no effect.
    pub(crate) fn refusal(&self, name: &'static str, reason: &str) -> Error {
        self.error(name, format!("{reason}; leave --{name} out"))
    }

    /// The options that are set, each after a space, for a shell.
    pub(crate) fn arguments(&self) -> String {
        self.values().iter().map(|(name, value)| format!(" --{name} {}", shell_word(value))).collect()
    }

    /// Whether a hold may start later than its entry.
    pub(crate) fn delays_starts(&self) -> bool {
        let ByName { rest, named } = self.switch_cost();
        self.slots.is_some() || rest.iter().chain(named.values()).any(|time| time.0 > 0)
    }

    pub(crate) fn has_message_costs(&self) -> bool {
        self.handling.is_some_and(|law| law.mean() > 0.0) || self.bandwidth.is_some()
    }

    pub(crate) fn outages(&self) -> impl Iterator<Item = (OutageKind, &Planned)> {
        let lists = [
            (OutageKind::Pause, &self.pause),
            (OutageKind::Crash, &self.crash),
            (OutageKind::Isolate, &self.isolate),
        ];
        lists.into_iter().flat_map(|(kind, list)| list.iter().flat_map(|it| &it.0).map(move |it| (kind, it)))
    }

    pub(crate) fn has_outages(&self) -> bool {
        self.outages().next().is_some()
    }

    /// As in the papers: one client a site, free messages, a resource without limits, and no outage.
    pub(crate) fn is_plain_system(&self) -> bool {
        !self.delays_starts()
            && !self.has_message_costs()
            && self.clients.is_none()
            && self.coordinator.is_none()
            && !self.has_outages()
    }
}

impl PartialEq for Options {
    fn eq(&self, other: &Self) -> bool {
        (self.values(), &self.unread) == (other.values(), &other.unread)
    }
}

impl Eq for Options {}

impl Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.values()).entries(&self.unread).finish()
    }
}
