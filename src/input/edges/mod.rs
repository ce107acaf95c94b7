//! A user's own network, from a file with a link on each line.

mod columns;

use std::path::Path;

use indexmap::IndexMap;
use indexmap::map::Entry;

use crate::base::{Error, Law, Result, limits, quoted};
use crate::input::table::{Dialect, NameList, TableFile};
use crate::model::{Graph, Network};
use crate::protocol::ProcessId;
use columns::Columns;

pub struct Edges {
    pub network: Network,
    /// In order of first mention.
    pub names: Vec<String>,
    /// Whether any link takes the default delay.
    pub uses_default_delay: bool,
    /// Every link, in one spelling.
    pub content: String,
    pub notes: Vec<String>,
}

struct Links {
    processes: NameList,
    /// Each with its own law, if it has one, and its line.
    laws: IndexMap<(ProcessId, ProcessId), (Option<Law>, u64)>,
}

impl Links {
    fn add(&mut self, ends: [&str; 2], law: Option<Law>, line: u64) -> Result<(), String> {
        if ends.iter().any(|name| name.is_empty() || name.contains('\n')) {
            return Err("a link needs two names, as in paris,london; start a title or a remark with #".into());
        }
        let (a, b) = (self.processes.number(ends[0], line)?, self.processes.number(ends[1], line)?);
        if a == b {
            return Err(format!("{} is linked to itself; remove the line", quoted(ends[0])));
        }
        match self.laws.entry((a.min(b), a.max(b))) {
            Entry::Occupied(earlier) if earlier.get().0 != law => {
                let [a, b] = ends.map(quoted);
                let cause = format!("has another delay on line {}", earlier.get().1);
                Err(format!("the link between {a} and {b} {cause}; a link has one delay, both ways"))
            }
            entry => {
                entry.or_insert((law, line));
                Ok(())
            }
        }
    }

    fn connected_graph(&self, path: &Path, default_delay: Law) -> Result<Graph> {
        let n = self.processes.names.len();
        if n == 0 {
            let cause = "there are no links; write one on each line, as in paris,london";
            return Err(Error::in_file(path, cause));
        }
        let graph =
            Graph::new(n, self.laws.iter().map(|((a, b), (law, _))| (*a, *b, law.unwrap_or(default_delay))));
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

impl Edges {
    pub fn read(path: &Path, default_delay: Law) -> Result<Self> {
        let mut table = TableFile::open(path, Dialect { typed: true, is_header: &Columns::is_header })?;
        let mut columns = Columns::of(&table.header).map_err(|cause| table.error(cause))?;
        let mut links =
            Links { processes: NameList::new("processes", limits::PROCESSES), laws: IndexMap::new() };
        let mut decimals = table.decimals();
        let mut notes = Vec::from_iter(table.note.take());
        while table.advance()? {
            let cells = table.cells();
            let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
            let law = columns.law(&table, &cells, &mut decimals);
            law.and_then(|law| links.add(columns.ends.map(cell), law, table.line()))
                .map_err(|cause| table.error(cause))?;
        }
        decimals.finish(path)?;
        notes.extend(columns.notes(&table).map(|note| format!("{}: {note}", path.display())));
        let network = Network::of_graph(links.connected_graph(path, default_delay)?);
        let defaulted = links.laws.values().filter(|(law, _)| law.is_none()).count();
        let size = format!("{} processes and {} links", network.n(), links.laws.len());
        notes.push(format!("{size}, {defaulted} of them with the delay of --delay"));
        let spell = |((a, b), (law, _)): (&(usize, usize), &(Option<Law>, u64))| {
            let (names, law) = (&links.processes.names, law.map(|law| law.to_string()).unwrap_or_default());
            format!("{:?} {:?} {law}\n", names[*a], names[*b])
        };
        let content = links.laws.iter().map(spell).collect();
        Ok(Self { network, names: links.processes.names, uses_default_delay: defaulted > 0, content, notes })
    }
}
