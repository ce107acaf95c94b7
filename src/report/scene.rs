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

/// The options that all of the rows have in common, with their engine and machine.
pub fn shared_settings<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<(&'static str, String)> {
    let settings = rows.into_iter().map(|row| {
        let mut settings = row.scenario.values();
        settings.push(("engine", row.engine.to_string()));
        settings.extend(row.machine.as_ref().map(|machine| ("machine", machine.id.clone())));
        settings
    });
    let shared =
        settings.reduce(|shared, own| shared.into_iter().filter(|setting| own.contains(setting)).collect());
    shared.unwrap_or_default()
}

impl<'a> Scene<'a> {
    pub fn all(results: &'a Results, summaries: &'a [Summary]) -> Vec<Self> {
        let tables = results.tables();
        let shared = shared_settings(tables.iter().map(|table| table[0].row));
        let scene = |(trials, summaries): (Vec<Trials<'a>>, &'a [Summary])| {
            let mut differences = shared_settings([trials[0].row]);
            differences.retain(|setting| setting.0 != "topology" && !shared.contains(setting));
            let stem = Path::new(&summaries[0].topology).file_stem().unwrap_or_default();
            Self { trials, summaries, topology: stem.to_string_lossy().into(), differences }
        };
        tables.into_iter().zip(summaries.chunk_by(Summary::is_comparable_with)).map(scene).collect()
    }

    /// The differences, for the name of a file.
    pub fn suffix(&self) -> String {
        self.differences.iter().map(|(name, value)| format!(" {name} {value}")).collect()
    }

    /// No more than it takes to tell it from the others.
    pub fn label(&self) -> String {
        let differences = self.differences.iter().map(|(name, value)| format!(", {name}={value}"));
        std::iter::once(self.summaries[0].topology.clone()).chain(differences).collect()
    }

    /// The topology, the size, the engine and the differences.
    pub fn title(&self) -> String {
        let Summary { scenario, engine, .. } = &self.summaries[0];
        let others = self.differences.iter().filter(|(name, _)| !["n", "groups", "engine"].contains(name));
        let others: String = others.map(|(name, value)| format!(", {name}={value}")).collect();
        format!("{}, n={}, groups={}{others}, engine={engine}", self.topology, scenario.n, scenario.groups)
    }
}
