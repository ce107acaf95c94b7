//! The list of algorithms that commands choose from.

use std::fmt;

use super::family::Family;
use super::tree::Variant::{Alpha, Beta, Gamma, Optimal};
use super::{adaptive, broadcast, coordinator, dynamic, joung, naimi_trehel, quorum, raymond, tree};
use crate::base::quoted;
use crate::engine::Algorithm;
use crate::protocol::Reach;

const PAPERS: [&str; 6] = ["ra1", "ra2", "alpha", "beta", "gamma", "optimal"];

type IsMember = fn(&Algorithm) -> bool;

/// Names that stand for several algorithms.
const SETS: [(&str, IsMember); 4] = [
    ("papers", |it| PAPERS.contains(&it.name())),
    ("trees", |it| it.reach == Reach::TreeNeighbours),
    ("coordinators", |it| it.reach == Reach::Coordinator),
    ("all", |_| true),
];

/// The algorithms that `--algorithm` can name.
#[derive(Clone)]
pub struct Catalog {
    algorithms: Vec<Algorithm>,
    families: Vec<Family>,
    /// What runs without `--algorithm`.
    defaults: Vec<String>,
}

impl Catalog {
    /// The algorithms of this crate.
    pub fn built_in() -> Self {
        let mut algorithms = Vec::from(joung::algorithms());
        algorithms.push(coordinator::concierge());
        algorithms.extend([Alpha, Beta, Gamma, Optimal].map(tree::algorithm));
        algorithms.extend([broadcast::token_gme(), quorum::surrogate(), quorum::maekawa_m()]);
        algorithms.extend([joung::ricart_agrawala(), raymond::algorithm()]);
        algorithms.extend([broadcast::suzuki_kasami(), naimi_trehel::algorithm(), quorum::maekawa()]);
        algorithms.extend(coordinator::policies());
        algorithms.extend([adaptive::algorithm(), dynamic::algorithm()]);
        let families = [joung::ra2_family()].into_iter().chain(coordinator::families()).collect();
        Self { algorithms, families, defaults: PAPERS.map(String::from).into() }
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
        self.families.retain(|known| known.name != name);
        self.families.insert(0, Family::new(name, build));
        self
    }

    /// What `--algorithm all` runs.
    pub fn algorithms(&self) -> &[Algorithm] {
        &self.algorithms
    }

    pub(crate) fn families(&self) -> &[Family] {
        &self.families
    }

    /// The sets that no algorithm of the same name hides, each with its members.
    pub(crate) fn sets(&self) -> impl Iterator<Item = (&'static str, Vec<&Algorithm>)> {
        let visible = SETS.into_iter().filter(|(name, _)| self.algorithms.iter().all(|it| it.name != *name));
        visible.map(|(name, is_member)| (name, self.algorithms.iter().filter(|it| is_member(it)).collect()))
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
        let Family { name, build, .. } = self.families.iter().find(|known| same(&known.name, family))?;
        // The parameter is part of the name, or two members would share a row.
        Some(build(parameter).map(|member| Algorithm { name: format!("{name}:{parameter}"), ..member }))
    }

    fn no_such(&self, name: &str) -> String {
        let names = self.algorithms.iter().map(|algorithm| algorithm.name.clone());
        let known = Vec::from_iter(names.chain(self.families.iter().map(Family::pattern))).join(", ");
        let sets = Vec::from_iter(self.sets().map(|(name, _)| name)).join(", ");
        format!("there is no algorithm {}; choose from {known}, or the sets {sets}", quoted(name))
    }

    /// Whether a name stands for every algorithm. An algorithm that is named `all` keeps its name.
    pub(crate) fn means_all(&self, name: &str) -> bool {
        name == "all" && self.algorithms.iter().all(|algorithm| algorithm.name != name)
    }

    /// A list would take such a name for others, and run those.
    pub(crate) fn refuse_unlistable_names(&self) -> Result<(), String> {
        let mut names = self
            .algorithms
            .iter()
            .map(Algorithm::name)
            .chain(self.families.iter().map(|it| it.name.as_str()));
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
            let set =
                self.sets().find(|(set, _)| *set == name).map(|(_, members)| members.into_iter().cloned());
            for algorithm in
                set.map_or_else(|| self.find(name).map(|it| vec![it]), |set| Ok(set.collect()))?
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
