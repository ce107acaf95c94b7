//! The list of algorithms that commands choose from.

use std::fmt;
use std::sync::Arc;

use super::coordinator::{central, concierge};
use super::tree::Variant::{Alpha, Beta, Gamma, Optimal};
use super::{adaptive, dynamic, joung, raymond, tree};
use crate::base::quoted;
use crate::engine::Algorithm;

type Family = Arc<dyn Fn(&str) -> Result<Algorithm, String> + Send + Sync>;

/// The algorithms that `--algorithm` can name.
#[derive(Clone)]
pub struct Catalog {
    algorithms: Vec<Algorithm>,
    families: Vec<(String, Family)>,
    /// What runs without `--algorithm`.
    defaults: Vec<String>,
}

impl Catalog {
    /// The algorithms of this crate.
    pub fn built_in() -> Self {
        let mut algorithms = Vec::from(joung::algorithms());
        algorithms.push(concierge::algorithm());
        algorithms.extend([Alpha, Beta, Gamma, Optimal].map(tree::algorithm));
        algorithms.extend([joung::ricart_agrawala(), raymond::algorithm(), central::algorithm()]);
        algorithms.extend([adaptive::algorithm(), dynamic::algorithm()]);
        let defaults = ["ra1", "ra2", "alpha", "beta", "gamma", "optimal"].map(String::from).into();
        Self { algorithms, families: Vec::new(), defaults }.with_family("ra2", joung::ra2_with)
    }

    /// Adds an algorithm, also to those that run by default. It replaces one of the same name,
    /// and stands beside one whose name differs in case.
    pub fn with(mut self, algorithm: Algorithm) -> Self {
        self.algorithms.retain(|known| known.name != algorithm.name);
        self.defaults.push(algorithm.name.clone());
        self.algorithms.push(algorithm);
        self
    }

    /// Adds algorithms named `NAME:PARAMETER`. `build` gets the parameter, and gives the algorithm
    /// or says what is wrong with it. It replaces a family of the same name.
    pub fn with_family(
        mut self,
        name: &str,
        build: impl Fn(&str) -> Result<Algorithm, String> + Send + Sync + 'static,
    ) -> Self {
        self.families.retain(|(known, _)| known != name);
        self.families.insert(0, (name.into(), Arc::new(build)));
        self
    }

    /// What `--algorithm all` runs.
    pub fn algorithms(&self) -> &[Algorithm] {
        &self.algorithms
    }

    pub(crate) fn family_names(&self) -> impl Iterator<Item = &str> {
        self.families.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn describe_families(&self) -> String {
        let names: Vec<String> = self.family_names().map(|family| format!("{family}:K")).collect();
        format!("With a parameter: {}. {}", names.join(", "), joung::RA2_FAMILY)
    }

    /// The algorithm that `--algorithm` means by a name, or else why there is none. The exact
    /// spelling comes first. Failing that, case is ignored, and the latest added wins.
    pub fn find(&self, name: &str) -> Result<Algorithm, String> {
        let found = self.find_by(name, str::eq).or_else(|| self.find_by(name, str::eq_ignore_ascii_case));
        found.unwrap_or_else(|| Err(self.no_such(name)))
    }

    fn find_by(&self, name: &str, same: fn(&str, &str) -> bool) -> Option<Result<Algorithm, String>> {
        if let Some(algorithm) = self.algorithms.iter().rfind(|algorithm| same(&algorithm.name, name)) {
            return Some(Ok(algorithm.clone()));
        }
        let (family, parameter) = name.split_once(':')?;
        let (family, build) = self.families.iter().find(|(known, _)| same(known, family))?;
        // The parameter is part of the name, or two members would share a row.
        Some(build(parameter).map(|member| Algorithm { name: format!("{family}:{parameter}"), ..member }))
    }

    fn no_such(&self, name: &str) -> String {
        let families = self.family_names().map(|family| format!("{family}:K"));
        let known: Vec<String> =
            self.algorithms.iter().map(|algorithm| algorithm.name.clone()).chain(families).collect();
        format!("there is no algorithm {}; choose from {}, or all", quoted(name), known.join(", "))
    }

    /// Whether a name stands for every algorithm. An algorithm that is named `all` keeps its name.
    pub(crate) fn means_all(&self, name: &str) -> bool {
        name == "all" && self.algorithms.iter().all(|algorithm| algorithm.name != name)
    }

    /// A list would take such a name for others, and run those.
    pub(crate) fn refuse_unlistable_names(&self) -> Result<(), String> {
        let mut names = self.algorithms.iter().map(Algorithm::name).chain(self.family_names());
        match names.find(|name| name.contains(',') || name.trim() != *name) {
            Some(name) => Err(format!(
                "a list cannot hold the name {name:?}; rename it without commas, or spaces at its ends"
            )),
            None => Ok(()),
        }
    }

    /// The algorithms of a comma list, each once. None gives the default ones.
    pub(crate) fn select(&self, list: Option<&str>) -> Result<Vec<Algorithm>, String> {
        self.refuse_unlistable_names()?;
        let defaults = self.defaults.join(",");
        let mut chosen: Vec<Algorithm> = Vec::new();
        for name in list.unwrap_or(&defaults).split(',').map(str::trim) {
            for algorithm in
                if self.means_all(name) { self.algorithms.clone() } else { vec![self.find(name)?] }
            {
                if chosen.iter().all(|earlier| earlier.name != algorithm.name) {
                    chosen.push(algorithm);
                }
            }
        }
        Ok(chosen)
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.algorithms).finish()
    }
}
