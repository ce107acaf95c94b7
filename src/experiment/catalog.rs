//! The list of algorithms that commands choose from.

use std::sync::Arc;

use super::algorithm::Algorithm;
use crate::algorithms::{
    Adaptive, Capturing, Central, Concierge, Dynamic, Ra2, Raymond, RicartAgrawala, Sharing, TreeProcess,
    Variant,
};
use crate::base::error::quoted;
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

    /// Adds an algorithm, also to those that run by default. It replaces one of the same name.
    pub fn with(mut self, algorithm: Algorithm) -> Self {
        self.algorithms.retain(|known| known.name != algorithm.name);
        self.defaults.push(algorithm.name.clone());
        self.algorithms.push(algorithm);
        self
    }

    /// Adds algorithms named `NAME:PARAMETER`. `build` gets the parameter, and gives the algorithm
    /// or says what is wrong with it.
    pub fn with_family(
        mut self,
        name: &str,
        build: impl Fn(&str) -> Result<Algorithm, String> + Send + Sync + 'static,
    ) -> Self {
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

    pub(crate) fn find(&self, name: &str) -> Result<Algorithm, String> {
        if let Some(algorithm) =
            self.algorithms.iter().find(|algorithm| algorithm.name.eq_ignore_ascii_case(name))
        {
            return Ok(algorithm.clone());
        }
        if let Some((family, parameter)) = name.split_once(':')
            && let Some((family, build)) =
                self.families.iter().find(|(known, _)| known.eq_ignore_ascii_case(family))
        {
            // The parameter is part of the name, or two members would share a row.
            return Ok(Algorithm { name: format!("{family}:{parameter}"), ..build(parameter)? });
        }
        let families = self.family_names().map(|family| format!("{family}:K"));
        let known: Vec<String> =
            self.algorithms.iter().map(|algorithm| algorithm.name.clone()).chain(families).collect();
        Err(format!("there is no algorithm {}; choose from {}, or all", quoted(name), known.join(", ")))
    }

    /// The algorithms of a comma list, each once. None gives the default ones.
    pub(crate) fn select(&self, list: Option<&str>) -> Result<Vec<Algorithm>, String> {
        let defaults = self.defaults.join(",");
        let mut chosen: Vec<Algorithm> = Vec::new();
        for name in list.unwrap_or(&defaults).split(',').map(str::trim) {
            for algorithm in if name == "all" { self.algorithms.clone() } else { vec![self.find(name)?] } {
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
    if capturing == Capturing::Generations(0) {
        return algorithm.claims_concurrent_occupancy();
    }
    let finding = "Joung's Theorem 4.9 claims concurrent occupancy, but Fig. 6 does not have it: a capture \
        voids an acknowledgment, and the next one comes only when the successor leaves.";
    Algorithm { known_finding: Some(finding), ..algorithm }
}

fn tree(name: &str, variant: Variant, authors: &str, bounds: &str) -> Algorithm {
    Algorithm::new(name, TreeNeighbours, move |site| TreeProcess::new(site, variant))
        .source(&format!("{authors} (reconstruction)"))
        .bounds(bounds)
        .claims_concurrent_occupancy()
}
