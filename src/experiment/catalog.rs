//! The list of algorithms that commands choose from.

use std::sync::Arc;

use super::algorithm::{Algorithm, KnownRun};
use crate::algorithms::{
    Adaptive, Capturing, Central, Concierge, Dynamic, Ra2, Raymond, RicartAgrawala, Sharing, TreeProcess,
    Variant,
};
use crate::base::error::quoted;
use crate::engine::check::Transcript;
use crate::protocol::Reach::{Everyone, TreeNeighbours};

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
        let permission = |name, sharing| {
            Algorithm::new(name, Everyone, move |site| RicartAgrawala::new(site.id(), site.n(), sharing))
                .bounds("2(n-1) messages")
        };
        let algorithms = vec![
            permission("ra1", Sharing::WithinGroup).source("Joung, section 3").claims_concurrent_occupancy(),
            ra2("ra2", Capturing::Generations(1)).source("Joung, section 4"),
            ra2("ra2-star", Capturing::WhileUnopposed).source("Joung, section 4.4"),
            Algorithm::new("concierge", Everyone, Concierge::new)
                .source("Joung, section 1 (a sketch)")
                .bounds("2 min(n,m) + 1 messages"),
            tree("alpha", Variant::Alpha, "Beauquier et al.", "3(n-1) + h_I messages; sync 3h_I"),
            tree("beta", Variant::Beta, "Beauquier et al.", "4h_I messages; sync 3h_I"),
            tree("gamma", Variant::Gamma, "Beauquier et al.", "4h messages; sync 3h"),
            tree("optimal", Variant::Optimal, "Madenur and Mittal", "3h messages; sync h"),
            permission("ricart-agrawala", Sharing::Never).source("Ricart and Agrawala (ignores groups)"),
            Algorithm::new("raymond", TreeNeighbours, Raymond::new)
                .source("Raymond (ignores groups)")
                .bounds("2h messages; sync h"),
            Algorithm::new("central", Everyone, Central::new)
                .source("a plain coordinator")
                .bounds("3 messages")
                .claims_concurrent_occupancy(),
            Algorithm::new("adaptive", TreeNeighbours, Adaptive::new)
                .source("this project's own")
                .bounds("none proven")
                .claims_concurrent_occupancy(),
            Algorithm::new("dynamic", Everyone, Dynamic::new)
                .source("this project's own")
                .bounds("none proven")
                .claims_concurrent_occupancy(),
        ];
        let defaults = ["ra1", "ra2", "alpha", "beta", "gamma", "optimal"].map(String::from).into();
        Self { algorithms, families: Vec::new(), defaults }.with_family("ra2", |generations| {
            let generations =
                generations.parse().map_err(|_| "give the generations that capture, as in ra2:3")?;
            Ok(ra2(&format!("ra2:{generations}"), Capturing::Generations(generations)))
        })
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

    /// The exact spelling comes first. Failing that, case is ignored, and the latest added wins.
    pub(crate) fn find(&self, name: &str) -> Result<Algorithm, String> {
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

fn ra2(name: &str, capturing: Capturing) -> Algorithm {
    let algorithm = Algorithm::new(name, Everyone, move |site| Ra2::new(site.id(), site.n(), capturing))
        .bounds("3(n-1) messages, with vectors");
    let Some((explanation, parts)) = capturing.run_without_occupancy() else {
        return algorithm.claims_concurrent_occupancy();
    };
    Algorithm { known_run: Some(KnownRun { explanation, transcript: Transcript::new(&parts) }), ..algorithm }
}

fn tree(name: &str, variant: Variant, authors: &str, bounds: &str) -> Algorithm {
    Algorithm::new(name, TreeNeighbours, move |site| TreeProcess::new(site, variant))
        .source(&format!("{authors} (reconstruction)"))
        .bounds(bounds)
        .claims_concurrent_occupancy()
}
