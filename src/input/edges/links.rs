//! Gathers what a file says of each pair of processes into one link.

use std::path::Path;

use indexmap::IndexMap;

use crate::base::{Error, Law, Nanos, Result, counted, limits, quoted};
use crate::input::graph_file::Places;
use crate::input::names::NameList;
use crate::input::source::FORMATS;
use crate::model::Graph;
use crate::protocol::ProcessId;

pub struct Links {
    pub processes: NameList,
    /// Otherwise every row counts for both directions.
    pub is_directed: bool,
    pub places: Places,
    /// By its ends, the lower first.
    pairs: IndexMap<(ProcessId, ProcessId), Pair>,
    self_links: usize,
}

#[derive(Default)]
struct Pair {
    /// From the lower end, and back.
    measured: [Option<Measured>; 2],
    by_distance: Option<Nanos>,
    rows_without_delay: usize,
}

struct Measured {
    first: Law,
    first_line: u64,
    count: u64,
    sum: f64,
    varies: bool,
}

impl Measured {
    fn law(&self) -> Law {
        if self.varies { Law::constant((self.sum / self.count as f64).round() as Nanos) } else { self.first }
    }
}

impl Pair {
    /// A direction that has no law takes the other's.
    fn measured_laws(&self) -> Option<[Law; 2]> {
        let [there, back] = self.measured.each_ref().map(|it| it.as_ref().map(Measured::law));
        Some([there.or(back)?, back.or(there)?])
    }

    fn laws(&self) -> Option<[Law; 2]> {
        self.measured_laws().or(self.by_distance.map(|delay| [Law::constant(delay); 2]))
    }
}

impl Links {
    pub fn new() -> Self {
        let (processes, places) = (NameList::new("processes", limits::PROCESSES), Places::default());
        Self { processes, is_directed: true, places, pairs: IndexMap::new(), self_links: 0 }
    }

    /// `law` is not asked for that of a self-link, which may be anything.
    pub fn add(
        &mut self,
        ends: [&str; 2],
        line: u64,
        law: impl FnOnce() -> Result<Option<Law>, String>,
    ) -> Result<(), String> {
        if ends.iter().any(|name| name.is_empty() || name.contains('\n')) {
            let formats = if self.pairs.is_empty() { format!("; {FORMATS}") } else { String::new() };
            let advice = "start a title or a remark with #";
            return Err(format!("a link needs two names, as in paris,london; {advice}{formats}"));
        }
        let (a, b) = (self.processes.number(ends[0], line)?, self.processes.number(ends[1], line)?);
        if a == b {
            self.self_links += 1;
            return Ok(());
        }
        if self.pairs.len() == limits::LINKS {
            return Err(format!("there are more links than the limit of {}", limits::LINKS));
        }
        let pair = self.pairs.entry((a.min(b), a.max(b))).or_default();
        let Some(law) = law()? else {
            pair.by_distance = self.places.delay(ends);
            pair.rows_without_delay += 1;
            return Ok(());
        };
        let fresh = Measured { first: law, first_line: line, count: 0, sum: 0.0, varies: false };
        let measured = pair.measured[usize::from(self.is_directed && a > b)].get_or_insert(fresh);
        measured.varies |= law != measured.first;
        if measured.varies && !(law.is_constant() && measured.first.is_constant()) {
            let ([a, b], line) = (ends.map(quoted), measured.first_line);
            let advice = "keep one, since only plain times have a mean";
            return Err(format!("the link from {a} to {b} has another delay on line {line}; {advice}"));
        }
        measured.count += 1;
        measured.sum += law.mean();
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.pairs.len()
    }

    pub fn without_delay(&self) -> usize {
        self.pairs.values().filter(|pair| pair.laws().is_none()).count()
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let count = |of: fn(&Pair) -> usize| self.pairs.values().map(of).sum::<usize>();
        let counts = [
            (self.self_links, "self-link", "left out"),
            (
                count(|it| it.measured.iter().flatten().any(|way| way.varies).into()),
                "link",
                "with the mean of several measurements",
            ),
            (
                count(|it| it.measured_laws().map_or(0, |_| it.rows_without_delay)),
                "row",
                "without a delay left out",
            ),
            (
                count(|it| it.laws().is_some_and(|[a, b]| a != b).into()),
                "link",
                "with a delay for each direction",
            ),
            (
                count(|it| (it.measured_laws().is_none() && it.by_distance.is_some()).into()),
                "link",
                "with the delay of their distance, at 200 km a millisecond",
            ),
        ];
        let note = |(count, noun, rest)| format!("{} {rest}", counted(count, noun));
        counts.into_iter().filter(|(count, ..)| *count > 0).map(note)
    }

    /// Every link, in one spelling.
    pub fn content(&self) -> String {
        let spell = |((a, b), pair): (&(usize, usize), &Pair)| {
            let laws = match pair.laws() {
                Some([there, back]) if there != back => format!("{there} {back}"),
                laws => laws.map(|[law, _]| law.to_string()).unwrap_or_default(),
            };
            format!("{:?} {:?} {laws}\n", self.processes.names[*a], self.processes.names[*b])
        };
        self.pairs.iter().map(spell).collect()
    }

    pub fn connected_graph(&self, path: &Path, default_delay: Law) -> Result<Graph> {
        let n = self.processes.names.len();
        if self.pairs.is_empty() {
            let cause = "there are no links; write one on each line, as in paris,london";
            return Err(Error::in_file(path, cause));
        }
        let laws = |pair: &Pair| pair.laws().unwrap_or([default_delay; 2]);
        let graph = Graph::directed(n, self.pairs.iter().map(|((a, b), pair)| (*a, *b, laws(pair))));
        let previous = graph.paths_from(0).previous;
        let apart: Vec<ProcessId> = (1..n).filter(|process| previous[*process].is_none()).collect();
        if let Some(first) = apart.first() {
            let shown: Vec<String> =
                apart.iter().take(5).map(|process| quoted(&self.processes.names[*process])).collect();
            let more = if apart.len() > shown.len() {
                format!(" and {} more", apart.len() - shown.len())
            } else {
                String::new()
            };
            let root = quoted(&self.processes.names[0]);
            let advice = "add a link, or if the first line is a header, write it as from,to";
            let cause = format!("{}{more} cannot be reached from {root}; {advice}", shown.join(", "));
            return Err(Error::at_line(path, self.processes.lines[*first], cause));
        }
        if !graph.is_tree() && n > limits::ROUTED_PROCESSES {
            let most = limits::ROUTED_PROCESSES;
            let cause =
                format!("a graph with cycles may have {most} processes, not {n}; give a spanning tree");
            return Err(Error::in_file(path, cause));
        }
        Ok(graph)
    }
}
