//! The physical network: sites and their links, and the processes at each site.
//!
//! A site's first process has the site's number. Its further clients are numbered after all those.

use std::sync::OnceLock;

use super::graph::{Direction, Graph};
use super::routes::{Routes, RoutesFrom};
use super::shape::Shape;
use crate::base::Law;
use crate::protocol::{ProcessId, Site, Tree};

#[derive(Debug)]
pub struct Network {
    /// None when every pair of sites is linked.
    graph: Option<Graph>,
    /// The law of every link, where they all have the same.
    pub(super) common_law: Option<Law>,
    /// By site: how many of its processes ask.
    clients: Vec<usize>,
    /// The site of each further client.
    further: Vec<usize>,
    /// What tree algorithms run on. Further clients are leaves of their site's first process.
    tree: Tree,
    centre: ProcessId,
    coordinator: ProcessId,
    /// What a message takes of its sender's time, and again of its receiver's.
    pub handling: Option<Law>,
    /// The bits a second that a process can send.
    pub bandwidth: Option<f64>,
    /// These are worked out when an algorithm first needs them.
    routes: OnceLock<Routes>,
    from_coordinator: OnceLock<RoutesFrom>,
    to_coordinator: OnceLock<RoutesFrom>,
}

impl Network {
    pub fn built_in(shape: Shape, n: usize, delay: Law, seed: u64) -> Self {
        let parents = shape.parents(n, seed);
        if shape == Shape::Complete {
            return Self::new(None, Some(delay), &parents, 0);
        }
        let links = parents.iter().enumerate().filter_map(|(child, parent)| Some(((*parent)?, child, delay)));
        Self::of_graph(Graph::new(n, links))
    }

    /// The graph must be connected. If it is a tree, site 0 is the root.
    pub fn of_graph(graph: Graph) -> Self {
        let (centre, common_law) = (graph.centre(), graph.common_law());
        let parents = graph.paths_from(if graph.is_tree() { 0 } else { centre }).previous;
        Self::new(Some(graph), common_law, &parents, centre)
    }

    /// With one process a site, and the coordinator at the centre.
    fn new(graph: Option<Graph>, common_law: Option<Law>, parents: &[Option<usize>], centre: usize) -> Self {
        Self {
            graph,
            common_law,
            clients: vec![1; parents.len()],
            further: Vec::new(),
            tree: Tree::new(parents),
            centre,
            coordinator: centre,
            handling: None,
            bandwidth: None,
            routes: OnceLock::new(),
            from_coordinator: OnceLock::new(),
            to_coordinator: OnceLock::new(),
        }
    }

    pub fn set_clients(&mut self, clients: Vec<usize>) {
        let further = (0..).zip(&clients).flat_map(|(site, count)| (1..*count).map(move |_| site));
        (self.further, self.clients) = (further.collect(), clients);
        self.grow_tree((0..self.sites()).map(|site| self.tree.parent(site)).collect());
    }

    /// Puts the coordinator, the centre and the tree's root at one site.
    pub fn set_coordinator(&mut self, site: usize) {
        (self.centre, self.coordinator) = (site, site);
        let star = || (0..self.sites()).map(|other| (other != site).then_some(site)).collect();
        self.grow_tree(self.graph.as_ref().map_or_else(star, |graph| graph.paths_from(site).previous));
    }

    /// Puts the coordinator nearest to the requests on average, given each site's share of them.
    pub fn place_coordinator(&mut self, demand: &[usize]) {
        let busiest = || (0..demand.len()).rev().max_by_key(|site| demand[*site]).unwrap_or(0);
        self.coordinator = self.graph.as_ref().map_or_else(busiest, |graph| graph.median(demand));
    }

    fn grow_tree(&mut self, mut parents: Vec<Option<usize>>) {
        parents.extend(self.further.iter().copied().map(Some));
        self.tree = Tree::new(&parents);
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.tree.n()
    }

    #[inline]
    pub fn sites(&self) -> usize {
        self.clients.len()
    }

    pub fn clients(&self) -> &[usize] {
        &self.clients
    }

    /// The number of processes that ask.
    pub fn client_count(&self) -> usize {
        self.clients.iter().sum()
    }

    #[inline]
    pub fn site_of(&self, process: ProcessId) -> usize {
        process.checked_sub(self.sites()).map_or(process, |further| self.further[further])
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn coordinator(&self) -> ProcessId {
        self.coordinator
    }

    pub fn site(&self, id: ProcessId, groups: usize) -> Site<'_> {
        Site { centre: self.centre, coordinator: self.coordinator, ..Site::new(id, groups, &self.tree) }
    }

    pub fn is_tree(&self) -> bool {
        self.graph.as_ref().map_or(self.sites() <= 2, Graph::is_tree)
    }

    pub fn has_message_costs(&self) -> bool {
        self.handling.is_some() || self.bandwidth.is_some()
    }

    /// The mean delay of each link.
    pub fn mean_delays(&self) -> Vec<f64> {
        match &self.graph {
            Some(graph) => graph.laws().map(Law::mean).collect(),
            None => self.common_law.iter().map(Law::mean).collect(),
        }
    }

    pub(super) fn law(&self, from: usize, to: usize) -> &Law {
        let of_link = || self.graph.as_ref()?.law(from, to);
        self.common_law.as_ref().or_else(of_link).expect("messages cross only links that exist")
    }

    /// None when every message between sites takes one hop.
    pub(super) fn routes_from(&self, site: usize) -> Option<&RoutesFrom> {
        self.graph.as_ref().map(|graph| self.routes.get_or_init(|| Routes::new(graph)).from(site))
    }

    /// To the coordinator or from it. An algorithm that needs no others takes no memory for each pair.
    pub(super) fn coordinator_routes(&self, is_inbound: bool) -> Option<&RoutesFrom> {
        let graph = self.graph.as_ref()?;
        let (routes, direction) = match is_inbound && !graph.is_symmetric() {
            true => (&self.to_coordinator, Direction::Inward),
            false => (&self.from_coordinator, Direction::Outward),
        };
        Some(routes.get_or_init(|| RoutesFrom::new(graph, self.coordinator, direction)))
    }
}
