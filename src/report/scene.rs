//! The rows of each scenario, with a name that tells it from the other scenarios of its run.

use std::path::Path;

use crate::experiment::{Results, Row, Summary, Trials};

pub struct Scene<'a> {
    /// One for each algorithm, in the order of `summaries`.
    pub trials: Vec<Trials<'a>>,
    pub summaries: &'a [Summary],
    /// The shape, or the stem of the file of edges.
    pub topology: String,
    /// The other options and the machine, as far as they are not the same in all scenarios.
    pub differences: Vec<(&'static str, String)>,
}

fn settings(row: &Row) -> Vec<(&'static str, String)> {
    let mut settings = row.scenario.values();
    settings.retain(|(name, _)| *name != "topology");
    settings.push(("engine", row.engine.to_string()));
    settings.extend(row.machine.as_ref().map(|machine| ("machine", machine.id.clone())));
    settings
}

impl<'a> Scene<'a> {
    pub fn all(results: &'a Results, summaries: &'a [Summary]) -> Vec<Self> {
        let tables = results.tables();
        let settings: Vec<_> = tables.iter().map(|table| settings(table[0].row)).collect();
        let mut common = settings.first().cloned().unwrap_or_default();
        common.retain(|setting| settings.iter().all(|own| own.contains(setting)));
        let scene = |((trials, mut differences), summaries): ((_, Vec<_>), &'a [Summary])| {
            differences.retain(|setting| !common.contains(setting));
            let stem = Path::new(&summaries[0].topology).file_stem().unwrap_or_default();
            Self { trials, summaries, topology: stem.to_string_lossy().into(), differences }
        };
        tables
            .into_iter()
            .zip(settings)
            .zip(summaries.chunk_by(Summary::is_comparable_with))
            .map(scene)
            .collect()
    }

    /// The differences, for the name of a file.
    pub fn suffix(&self) -> String {
        self.differences.iter().map(|(name, value)| format!(" {name} {value}")).collect()
    }

    /// The size, the engine and the differences, for people.
    pub fn setting(&self) -> String {
        let Summary { scenario, engine, .. } = &self.summaries[0];
        let others = self.differences.iter().filter(|(name, _)| !["n", "groups", "engine"].contains(name));
        let others: String = others.map(|(name, value)| format!(", {name}={value}")).collect();
        format!("n={}, groups={}{others}, engine={engine}", scenario.n, scenario.groups)
    }

    /// No more than it takes to tell it from the others.
    pub fn label(&self) -> String {
        let differences = self.differences.iter().map(|(name, value)| format!(", {name}={value}"));
        std::iter::once(self.summaries[0].topology.clone()).chain(differences).collect()
    }

    pub fn title(&self) -> String {
        format!("{}, {}", self.topology, self.setting())
    }
}
