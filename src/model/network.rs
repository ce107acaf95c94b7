//! The physical network: who is linked to whom, and how long a message takes.

use std::sync::OnceLock;

use super::graph::Graph;
use super::routes::Routes;
use super::shape::Shape;
use crate::base::Law;
use crate::protocol::{ProcessId, Site, Tree};

#[derive(Debug)]
pub struct Network {
    /// None when every pair is linked.
    graph: Option<Graph>,
    /// The law of every link, where they all have the same.
    pub(super) common_law: Option<Law>,
    /// What tree algorithms run on.
    tree: Tree,
    centre: ProcessId,
    /// Worked out when an algorithm first talks to everyone.
    routes: OnceLock<Routes>,
}

impl Network {
    pub fn built_in(shape: Shape, n: usize, delay: Law, seed: u64) -> Self {
        let parents = shape.parents(n, seed);
        if shape != Shape::Complete {
            return Self::of_tree(&parents, delay);
        }
        let tree = Tree::new(&parents);
        Self { graph: None, common_law: Some(delay), tree, centre: 0, routes: OnceLock::new() }
    }

    pub fn of_tree(parents: &[Option<ProcessId>], delay: Law) -> Self {
        let links = parents.iter().enumerate().filter_map(|(child, parent)| Some(((*parent)?, child, delay)));
        Self::of_graph(Graph::new(parents.len(), links))
    }

    /// The graph must be connected. If it is a tree, process 0 is the root.
    pub fn of_graph(graph: Graph) -> Self {
        let centre = graph.centre();
        let root = if graph.is_tree() { 0 } else { centre };
        let tree = Tree::new(&graph.paths_from(root).previous);
        Self { tree, common_law: graph.common_law(), graph: Some(graph), centre, routes: OnceLock::new() }
    }

    pub fn n(&self) -> usize {
        self.tree.n()
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn site(&self, id: ProcessId, groups: usize) -> Site<'_> {
        Site { id, groups, centre: self.centre, tree: &self.tree }
    }

    pub fn is_tree(&self) -> bool {
        self.graph.as_ref().map_or(self.n() <= 2, Graph::is_tree)
    }

    /// The mean delay of each link.
    pub fn mean_delays(&self) -> Vec<f64> {
        match &self.graph {
            Some(graph) => graph.laws().map(Law::mean).collect(),
            None => self.common_law.iter().map(Law::mean).collect(),
        }
    }

    pub(super) fn law(&self, from: ProcessId, to: ProcessId) -> &Law {
        let of_link = || self.graph.as_ref()?.law(from, to);
        self.common_law.as_ref().or_else(of_link).expect("messages cross only links that exist")
    }

    /// None when every message takes one hop.
    pub(super) fn routes(&self) -> Option<&Routes> {
        self.graph.as_ref().map(|graph| self.routes.get_or_init(|| Routes::new(graph)))
    }
}
