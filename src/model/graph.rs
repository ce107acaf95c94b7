//! Links with their delay laws, and shortest paths by mean delay.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::Law;
use crate::protocol::ProcessId;

#[derive(Debug)]
pub struct Graph {
    /// Each process's links, in ascending order of neighbour.
    links: Vec<Vec<Link>>,
    /// Apart from the links, so that a search reads little memory.
    laws: Vec<Law>,
    link_count: usize,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    neighbour: u32,
    /// Of the way to the neighbour.
    law: u32,
    mean_delay: u64,
    mean_delay_back: u64,
}

/// Which delay of each link a path goes by, seen from where the search starts.
#[derive(Clone, Copy)]
pub enum Direction {
    Outward,
    Inward,
    RoundTrip,
}

impl Link {
    fn length(&self, direction: Direction) -> u64 {
        match direction {
            Direction::Outward => self.mean_delay,
            Direction::Inward => self.mean_delay_back,
            Direction::RoundTrip => self.mean_delay + self.mean_delay_back,
        }
    }
}

/// Mean delay, and then hops: so the path of fewer hops wins a tie, also when all delays are 0.
type Distance = (u64, u32);

/// The shortest paths between one process and the others.
pub struct Paths {
    pub previous: Vec<Option<ProcessId>>,
    /// The processes that can be reached, nearest first.
    pub order: Vec<ProcessId>,
    distances: Vec<Distance>,
}

impl Graph {
    pub fn new(n: usize, undirected: impl IntoIterator<Item = (ProcessId, ProcessId, Law)>) -> Self {
        Self::directed(n, undirected.into_iter().map(|(a, b, law)| (a, b, [law; 2])))
    }

    /// Each link has its law from the first process to the second, and its law back.
    pub fn directed(n: usize, pairs: impl IntoIterator<Item = (ProcessId, ProcessId, [Law; 2])>) -> Self {
        let (mut links, mut laws, mut link_count) = (vec![Vec::new(); n], Vec::new(), 0);
        for (a, b, [there, back]) in pairs {
            for (from, to, law, opposite) in [(a, b, there, back), (b, a, back, there)] {
                if from == a || there != back {
                    laws.push(law);
                }
                links[from].push(Link {
                    neighbour: to as u32,
                    law: laws.len() as u32 - 1,
                    mean_delay: law.mean() as u64,
                    mean_delay_back: opposite.mean() as u64,
                });
            }
            link_count += 1;
        }
        for list in &mut links {
            list.sort_by_key(|link| link.neighbour);
        }
        Self { links, laws, link_count }
    }

    pub fn n(&self) -> usize {
        self.links.len()
    }

    /// The answer holds for a connected graph.
    pub fn is_tree(&self) -> bool {
        self.link_count == self.n() - 1
    }

    /// Whether every link has one law for both directions.
    pub fn is_symmetric(&self) -> bool {
        self.laws.len() == self.link_count
    }

    pub fn law(&self, from: ProcessId, to: ProcessId) -> Option<&Law> {
        let links = &self.links[from];
        let index = links.binary_search_by_key(&to, |link| link.neighbour as ProcessId).ok()?;
        Some(&self.laws[links[index].law as usize])
    }

    /// The law of every link.
    pub fn laws(&self) -> impl Iterator<Item = &Law> {
        self.laws.iter()
    }

    pub fn common_law(&self) -> Option<Law> {
        let first = self.laws().next()?;
        self.laws().all(|law| law == first).then_some(*first)
    }

    /// The paths of a spanning tree, whose links are used in both directions.
    pub fn paths_from(&self, source: ProcessId) -> Paths {
        self.paths(source, Direction::RoundTrip)
    }

    pub fn paths(&self, source: ProcessId, direction: Direction) -> Paths {
        let mut paths = Paths {
            previous: vec![None; self.n()],
            order: Vec::with_capacity(self.n()),
            distances: vec![(u64::MAX, u32::MAX); self.n()],
        };
        paths.distances[source] = (0, 0);
        let mut frontier = BinaryHeap::from([Reverse((paths.distances[source], source))]);
        while let Some(Reverse(((delay, hops), process))) = frontier.pop() {
            if (delay, hops) > paths.distances[process] {
                continue;
            }
            paths.order.push(process);
            for link in &self.links[process] {
                let (neighbour, distance) =
                    (link.neighbour as ProcessId, (delay.saturating_add(link.length(direction)), hops + 1));
                if distance < paths.distances[neighbour] {
                    paths.distances[neighbour] = distance;
                    paths.previous[neighbour] = Some(process);
                    frontier.push(Reverse((distance, neighbour)));
                }
            }
        }
        paths
    }

    /// The process whose farthest peer is nearest, there and back; the lowest of several.
    pub fn centre(&self) -> ProcessId {
        let farthest = |paths: &Paths| paths.order[paths.order.len() - 1];
        let eccentricities: Vec<Distance> = if self.is_tree() {
            // In a tree, the farthest from anywhere is an end of a longest path.
            let one_end = self.paths_from(farthest(&self.paths_from(0)));
            let other_end = self.paths_from(farthest(&one_end));
            one_end.distances.into_iter().zip(other_end.distances).map(|(a, b)| a.max(b)).collect()
        } else {
            let paths = (0..self.n()).map(|source| self.paths_from(source));
            paths.map(|paths| paths.distances[farthest(&paths)]).collect()
        };
        (0..self.n()).min_by_key(|process| eccentricities[*process]).expect("a graph has a process")
    }

    /// The process that is nearest to all on average, there and back, with these weights.
    pub fn median(&self, weights: &[usize]) -> ProcessId {
        if !self.is_tree() {
            // A request and its answer each take their own path.
            let directions = &[Direction::Outward, Direction::Inward][usize::from(self.is_symmetric())..];
            let total = |source: &ProcessId| {
                let one_way = |it: &Direction| self.paths(*source, *it).distances.into_iter().zip(weights);
                let distances = directions.iter().flat_map(one_way);
                let weighted = distances.map(|((delay, hops), weight)| {
                    [delay, hops.into()].map(|it| it as u128 * *weight as u128)
                });
                weighted.fold((0, 0), |sum, [delay, hops]| (sum.0 + delay, sum.1 + hops))
            };
            return (0..self.n()).min_by_key(total).expect("a graph has a process");
        }
        // In a tree, a step towards more than half of the weight shortens the sum, whatever the delays.
        let (paths, mut below) = (self.paths_from(0), weights.to_vec());
        let half = weights.iter().sum::<usize>() / 2;
        for &process in paths.order.iter().rev() {
            match paths.previous[process] {
                Some(parent) if below[process] <= half => below[parent] += below[process],
                _ => return process,
            }
        }
        unreachable!("the root comes last")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(n: usize, links: &[(usize, usize, u64)]) -> Graph {
        Graph::new(n, links.iter().map(|&(a, b, delay)| (a, b, Law::constant(delay))))
    }

    #[test]
    fn the_centre_goes_by_delay_and_then_by_hops() {
        assert_eq!(graph(5, &[(0, 1, 0), (1, 2, 0), (2, 3, 0), (3, 4, 0)]).centre(), 2);
        assert_eq!(graph(5, &[(0, 1, 1), (1, 2, 1), (2, 3, 1), (3, 4, 9)]).centre(), 3);
        assert_eq!(graph(3, &[(0, 1, 1), (1, 2, 1), (0, 2, 5)]).centre(), 1);
    }

    #[test]
    fn the_median_goes_by_the_weights() {
        let line = graph(4, &[(0, 1, 1), (1, 2, 1), (2, 3, 90)]);
        assert_eq!(
            [[1, 1, 1, 0], [1, 0, 0, 2], [3, 1, 0, 1]].map(|weights| line.median(&weights)),
            [1, 3, 0]
        );
        let ring = graph(3, &[(0, 1, 1), (1, 2, 1), (0, 2, 5)]);
        assert_eq!([[1, 0, 1], [1, 1, 1], [1, 1, 3]].map(|weights| ring.median(&weights)), [0, 1, 2]);
    }

    #[test]
    fn the_tree_the_centre_and_the_median_go_by_both_directions() {
        // Process 0 reaches the others soonest, and 1 is reached soonest.
        let links = [(0, 1, [1, 20]), (0, 2, [3, 4]), (1, 2, [4, 3])];
        let graph = Graph::directed(3, links.map(|(a, b, delays)| (a, b, delays.map(Law::constant))));
        assert_eq!(graph.paths(0, Direction::Outward).previous, [None, Some(0), Some(0)]);
        assert_eq!(graph.paths_from(0).previous, [None, Some(2), Some(0)]);
        assert_eq!((graph.centre(), graph.median(&[1, 1, 1]), graph.is_tree()), (2, 2, false));
    }

    #[test]
    fn a_path_goes_round_a_slow_link() {
        let paths = graph(4, &[(0, 1, 9), (0, 2, 1), (2, 1, 1), (1, 3, 1)]).paths_from(0);
        assert_eq!(paths.previous, [None, Some(2), Some(0), Some(1)]);
    }
}
