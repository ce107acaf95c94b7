//! Who asks for which group, when, and for how long.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choice::Choice;
use super::network::Network;
use super::outage::Outage;
use super::trace::{LogClock, Trace};
use crate::base::{Law, Nanos};
use crate::protocol::{Group, ProcessId, Resource};

#[derive(Clone)]
pub struct Workload {
    pub arrivals: Arrivals,
    pub choice: Choice,
    /// How many groups `choice` picks from.
    pub groups: usize,
    pub hold: Law,
    /// Added to every hold. It is 0 but in the twins of a timed trial.
    pub hold_shift: i64,
    pub resource: Resource,
    pub outages: Vec<Outage>,
}

#[derive(Clone)]
pub enum Arrivals {
    /// Closed loop: a process thinks for this long after each exit.
    Think(Law),
    /// Open loop: Poisson arrivals, this many a second, shared among the sites by their clients.
    Rate(f64),
    Trace(Arc<Trace>),
}

/// How long a trial lasts, and which part of it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunLength {
    Window(Span),
    /// Each process makes this many requests, or as many as the trace has. The whole run counts.
    Requests(u64),
}

/// A window, and the time before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub warmup_ns: Nanos,
    pub duration_ns: Nanos,
}

impl Span {
    /// The last part of the warm-up, which threads run. What comes before it is simulated.
    pub fn timed_warmup(self) -> Nanos {
        self.warmup_ns.min(self.duration_ns / 10)
    }
}

/// Names from users' files. Whatever has none goes by its number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    pub processes: Vec<String>,
    pub groups: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<LogClock>,
}

impl Names {
    pub fn process(&self, process: ProcessId) -> String {
        self.processes.get(process).cloned().unwrap_or_else(|| process.to_string())
    }

    pub fn group(&self, group: Group) -> String {
        self.groups.get(group as usize).cloned().unwrap_or_else(|| group.to_string())
    }
}

impl Workload {
    pub fn without_outages(&self) -> Self {
        Self { outages: Vec::new(), ..self.clone() }
    }

    pub fn trace_has(&self, column: fn(&Trace) -> bool) -> bool {
        matches!(&self.arrivals, Arrivals::Trace(trace) if column(trace))
    }

    /// A site's further clients are named as in `paris/2`.
    pub fn names(&self, sites: Vec<String>, network: &Network) -> Names {
        let (mut names, n) = (Names { processes: sites, ..Names::default() }, network.n());
        if n > network.sites() {
            let sites = Vec::from_iter((0..network.sites()).map(|site| names.process(site)));
            let mut counts = vec![0; sites.len()];
            let name = |site: usize| {
                counts[site] += 1;
                if counts[site] == 1 {
                    sites[site].clone()
                } else {
                    format!("{}/{}", sites[site], counts[site])
                }
            };
            names.processes = (0..n).map(|process| network.site_of(process)).map(name).collect();
        }
        names.groups = match &self.arrivals {
            Arrivals::Trace(trace) if !trace.group_names.is_empty() => trace.group_names.clone(),
            _ => self.choice.group_names((0..n).map(|process| names.process(process))),
        };
        if let Arrivals::Trace(trace) = &self.arrivals {
            names.clock = trace.clock.clone();
        }
        names
    }

    /// Every request is for a group below this number.
    pub fn group_count(&self, n: usize) -> usize {
        match &self.arrivals {
            Arrivals::Trace(trace) if !trace.group_names.is_empty() => trace.group_names.len(),
            _ => self.choice.group_count(self.groups, n),
        }
    }

    /// Whether requests will, sooner or later, be for more than one group.
    pub fn has_rivals(&self, n: usize) -> bool {
        match self.choice {
            Choice::ReadWrite(writes) => writes > 0.0 && (writes < 1.0 || n > 1),
            Choice::Fixed | Choice::Sticky(1.0) => self.groups > 1 && n > 1,
            Choice::Random | Choice::Zipf(_) | Choice::Sticky(_) => self.groups > 1,
        }
    }

    /// For each stream of requests, the number of clients that take from it.
    pub fn streams(&self, network: &Network) -> Vec<usize> {
        let mut streams = vec![
            0;
            self.stream_of(network, network.n() - 1)
                .max(self.stream_of(network, network.sites() - 1))
                + 1
        ];
        let clients = (0..network.n()).filter(|process| network.clients()[network.site_of(*process)] > 0);
        clients.for_each(|process| streams[self.stream_of(network, process)] += 1);
        streams
    }

    pub fn stream_of(&self, network: &Network, process: ProcessId) -> usize {
        match &self.arrivals {
            Arrivals::Think(_) => process,
            Arrivals::Trace(trace) if trace.by_stream.len() == 1 => 0,
            Arrivals::Trace(_) | Arrivals::Rate(_) => network.site_of(process),
        }
    }

    pub fn is_open_loop(&self) -> bool {
        !matches!(self.arrivals, Arrivals::Think(_))
    }

    pub fn mean_hold(&self) -> f64 {
        match &self.arrivals {
            Arrivals::Trace(trace) => trace.mean_hold.unwrap_or(self.hold.mean()),
            _ => self.hold.mean(),
        }
    }
}
