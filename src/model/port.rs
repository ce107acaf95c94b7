//! A process's way into the network: it says when each message is due, and counts the traffic.

use smallvec::SmallVec;

use super::network::Network;
use super::routes::RoutesFrom;
use crate::base::{Nanos, Stream};
use crate::protocol::{ProcessId, Reach};

pub struct Port<'a> {
    network: &'a Network,
    me: ProcessId,
    reach: Reach,
    /// None when every message takes one hop.
    routes: Option<&'a RoutesFrom>,
    /// One for each process within reach. For a tree: the parent, then the children in order.
    lanes: SmallVec<[Lane; 3]>,
    delays: Stream,
}

#[derive(Clone, Copy)]
struct Lane {
    to: ProcessId,
    /// No later message may be due before this.
    last_due: Nanos,
    counted: u64,
}

/// What crossed the network while it counted.
#[derive(Default)]
pub struct Traffic {
    pub messages: u64,
    pub hops: u64,
    pub bytes: u64,
    /// By process: the messages that it received or forwarded.
    pub load: Vec<u64>,
}

impl<'a> Port<'a> {
    pub fn new(network: &'a Network, me: ProcessId, reach: Reach, delays: Stream) -> Self {
        let lane = |to| Lane { to, last_due: 0, counted: 0 };
        let (lanes, routes) = match reach {
            Reach::Everyone => {
                ((0..network.n()).map(lane).collect(), network.routes().map(|routes| routes.from(me)))
            }
            Reach::TreeNeighbours => {
                (network.tree().neighbours(me).iter().copied().map(lane).collect(), None)
            }
        };
        Self { network, me, reach, routes, lanes, delays }
    }

    /// When a message sent to another process `now` is due there. None if that is out of reach.
    #[inline(always)]
    pub fn due(&mut self, to: ProcessId, now: Nanos, counts: bool) -> Option<Nanos> {
        let index = self.lane_index(to)?;
        let delay = match self.routes {
            Some(routes) if routes.hops(to) > 1 => self.routed_delay(routes, to),
            _ => self.network.law(self.me, to).draw(&mut self.delays),
        };
        let lane = &mut self.lanes[index];
        lane.last_due = lane.last_due.max(now.saturating_add(delay));
        lane.counted += u64::from(counts);
        Some(lane.last_due)
    }

    #[inline]
    fn lane_index(&self, to: ProcessId) -> Option<usize> {
        match self.reach {
            Reach::Everyone => (to < self.lanes.len()).then_some(to),
            Reach::TreeNeighbours if self.lanes.first()?.to == to => Some(0),
            Reach::TreeNeighbours => {
                Some(1 + self.lanes[1..].binary_search_by_key(&to, |lane| lane.to).ok()?)
            }
        }
    }

    fn routed_delay(&mut self, routes: &RoutesFrom, to: ProcessId) -> Nanos {
        match &self.network.common_law {
            Some(law) => law.draw_sum(routes.hops(to), &mut self.delays),
            None => routes
                .links(to)
                .fold(0, |sum, (a, b)| self.network.law(a, b).draw(&mut self.delays).saturating_add(sum)),
        }
    }

    /// The messages that have counted, and their hops.
    pub fn counted(&self) -> [u64; 2] {
        let hops = |lane: &Lane| lane.counted * self.routes.map_or(1, |routes| routes.hops(lane.to).into());
        [self.lanes.iter().map(|lane| lane.counted).sum(), self.lanes.iter().map(hops).sum()]
    }

    pub fn add_to(&self, traffic: &mut Traffic) {
        let [messages, hops] = self.counted();
        traffic.messages += messages;
        traffic.hops += hops;
        traffic.load.resize(self.network.n(), 0);
        for lane in &self.lanes {
            traffic.load[lane.to] += lane.counted;
        }
        if let Some(routes) = self.routes {
            routes.add_forwarding(|to| self.lanes[to].counted, &mut traffic.load);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Law;
    use crate::base::{Purpose, Seed};
    use crate::model::Graph;
    use crate::model::Shape;

    fn port(network: &Network, me: ProcessId, reach: Reach) -> Port<'_> {
        Port::new(network, me, reach, Seed { seed: 1, trial: 0 }.stream(me, Purpose::Delay))
    }

    #[test]
    fn a_routed_message_pays_for_every_hop_and_loads_those_between() {
        let network = Network::built_in(Shape::Binary, 7, Law::constant(10), 0);
        let (mut port, mut traffic) = (port(&network, 3, Reach::Everyone), Traffic::default());
        assert_eq!([6, 1, 7].map(|to| port.due(to, 100, true)), [Some(140), Some(110), None]);
        port.due(4, 100, false);
        port.add_to(&mut traffic);
        assert_eq!((traffic.messages, traffic.hops, traffic.load), (2, 5, vec![1, 2, 1, 0, 0, 0, 1]));
    }

    #[test]
    fn a_neighbour_is_reached_directly_and_others_by_the_quickest_path() {
        let links =
            [(0, 1, 90), (0, 2, 1), (2, 1, 2), (1, 3, 4)].map(|(a, b, delay)| (a, b, Law::constant(delay)));
        let network = Network::of_graph(Graph::new(4, links));
        let (mut port, mut traffic) = (port(&network, 0, Reach::Everyone), Traffic::default());
        assert_eq!([1, 3].map(|to| port.due(to, 0, true)), [Some(90), Some(7)]);
        port.add_to(&mut traffic);
        assert_eq!((traffic.hops, traffic.load), (4, vec![0, 2, 1, 1]));
    }

    #[test]
    fn a_tree_algorithm_reaches_only_its_neighbours() {
        let network = Network::built_in(Shape::Binary, 7, Law::constant(1), 0);
        let mut port = port(&network, 1, Reach::TreeNeighbours);
        assert_eq!(Vec::from_iter((0..8).filter(|to| port.due(*to, 0, true).is_some())), [0, 3, 4]);
    }
}
