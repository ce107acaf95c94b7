//! Algorithms in which a coordinator admits the others. docs/policies.md compares them.

mod balanced;
mod central;
mod concierge;
mod etcd;
mod lease;
mod policy;
mod queue;

use std::time::Duration;

use super::family::Family;
use crate::base::time;
use crate::engine::Algorithm;
use crate::protocol::{Reach, Site};
use balanced::Balanced;
use central::Central;
pub use concierge::algorithm as concierge;
use etcd::Etcd;
use lease::Leased;
use policy::Policy;

/// One coordinator, with each order of admission.
pub fn policies() -> Vec<Algorithm> {
    let greedy = with_policy("greedy", |_| Policy::Greedy).built_in(13).source("llama-swap, Ollama");
    let greedy = greedy.good_for("a light load, where a rare group may wait without end").may_starve();
    let etcd = Algorithm::new("etcd", Reach::Coordinator, Etcd::new).built_in(14);
    let etcd = etcd.source("the lock recipe of etcd and Curator").bounds("6 messages, and 4 for each watch");
    let balanced = with_policy("balanced", |site| Policy::Balanced(Balanced::new(site))).built_in(15);
    vec![
        central(),
        Algorithm { also_checked: &["greedy:1s"], ..greedy },
        etcd.good_for("etcd at hand, and strict order of arrival").claims_concurrent_occupancy(),
        balanced.source("this project's own").good_for("a resource that is slow to switch, such as a GPU"),
    ]
}

pub fn central() -> Algorithm {
    let algorithm = with_policy("central", |_| Policy::Fair).built_in(6).source("a plain coordinator");
    algorithm.good_for("one machine that can hear of every request")
}

pub fn families() -> Vec<Family> {
    let greedy = |text: &str| {
        let limit = Duration::from_nanos(time::parse(text)?);
        Ok(with_policy("greedy", move |_| Policy::GreedyUntil { limit, overdue: [].into() }).built_in(13))
    };
    let lease = |text: &str| match Duration::from_nanos(time::parse(text)?) {
        term if term < lease::SHORTEST_TERM => Err("give a term of 1us or more, as in lease:10s".into()),
        term => {
            let algorithm = Algorithm::new("lease", Reach::Coordinator, move |site| Leased::new(site, term));
            Ok(algorithm.built_in(16).claims_concurrent_occupancy().safe_only_if_timely())
        }
    };
    vec![
        Family::new("greedy", greedy).described("T", "as greedy, until another group has waited for T"),
        Family::new("lease", lease)
            .described("T", "as central, but a holder that is silent for T is dropped"),
    ]
}

fn with_policy(name: &str, policy: impl Fn(Site) -> Policy + Send + Sync + 'static) -> Algorithm {
    let algorithm = Algorithm::new(name, Reach::Coordinator, move |site| Central::new(site, &policy));
    algorithm.bounds("3 messages").claims_concurrent_occupancy()
}
