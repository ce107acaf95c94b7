//! A process's way into the network: it says when each message is due, and counts the traffic.

use smallvec::{SmallVec, smallvec};

use super::network::Network;
use super::routes::RoutesFrom;
use crate::base::{Law, Nanos, Stream};
use crate::protocol::{ProcessId, Reach};

pub struct Port<'a> {
    network: &'a Network,
    site: usize,
    /// It has a lane to every process, in order. Otherwise the first lane leads to its parent or
    /// its coordinator, and any others to its children, in order.
    reaches_all: bool,
    /// The routes start at the coordinator, and are taken backwards.
    is_inbound: bool,
    /// None when every message between sites takes one hop.
    routes: Option<&'a RoutesFrom>,
    lanes: SmallVec<[Lane; 3]>,
    delays: Stream,
    /// Where every message has the same law, the next delay is drawn ahead. The processor then
    /// knows at once when a message is due.
    ahead: Option<(Nanos, &'a Law)>,
}

#[derive(Clone, Copy)]
struct Lane {
    to: u32,
    /// 0 within a site.
    hops: u32,
    /// No later message may be due before this.
    last_due: Nanos,
    counted: u64,
}

/// What crossed the network while it counted.
pub struct Traffic {
    pub messages: u64,
    pub hops: u64,
    pub bytes: u64,
    /// By process: the messages that it received or forwarded.
    pub load: Vec<u64>,
    /// By process: the messages that it sent or received.
    pub handled: Vec<u64>,
    /// By site: the messages to the coordinator, whose forwarding is added for all at once.
    inbound: Vec<u64>,
}

impl Traffic {
    pub fn new(network: &Network) -> Self {
        let (load, inbound) = (vec![0; network.n()], Vec::new());
        Self { messages: 0, hops: 0, bytes: 0, handled: load.clone(), load, inbound }
    }

    /// Call it once all ports are added.
    pub fn finish(mut self, network: &Network) -> Self {
        if let Some(routes) = self.inbound.first().and_then(|_| network.coordinator_routes(true)) {
            routes.add_forwarding(|site| self.inbound[site], &mut self.load);
        }
        self
    }
}

impl<'a> Port<'a> {
    pub fn new(network: &'a Network, me: ProcessId, reach: Reach, mut delays: Stream) -> Self {
        let site = network.site_of(me);
        let is_inbound = reach == Reach::Coordinator && me != network.coordinator();
        let routes = match reach {
            Reach::Everyone => network.routes_from(site),
            Reach::TreeNeighbours => None,
            Reach::Coordinator => network.coordinator_routes(is_inbound),
        };
        let lane = |to: ProcessId| {
            let there = network.site_of(to);
            let hops =
                routes.map_or(u32::from(there != site), |it| it.hops(if is_inbound { site } else { there }));
            Lane { to: to as u32, hops, last_due: 0, counted: 0 }
        };
        let lanes: SmallVec<[Lane; 3]> = match reach {
            Reach::TreeNeighbours => network.tree().neighbours(me).iter().copied().map(lane).collect(),
            _ if is_inbound => smallvec![lane(network.coordinator())],
            Reach::Everyone | Reach::Coordinator => (0..network.n()).map(lane).collect(),
        };
        let reaches_all = reach != Reach::TreeNeighbours && !is_inbound;
        let is_direct = lanes.iter().all(|lane| lane.hops == 1 || lane.to as ProcessId == me);
        let ahead = network.common_law.as_ref().filter(|_| is_direct).map(|law| (law.draw(&mut delays), law));
        Self { network, site, reaches_all, is_inbound, routes, lanes, delays, ahead }
    }

    /// When a message sent to another process `now` is due there. None if that is out of reach.
    #[inline(always)]
    pub fn due(&mut self, to: ProcessId, now: Nanos, counts: bool) -> Option<Nanos> {
        let index = self.lane_index(to)?;
        let delay = match &mut self.ahead {
            Some((delay, law)) => std::mem::replace(delay, law.draw(&mut self.delays)),
            None => self.delay(self.lanes[index].hops, to),
        };
        let lane = &mut self.lanes[index];
        lane.last_due = lane.last_due.max(now.saturating_add(delay));
        lane.counted += u64::from(counts);
        Some(lane.last_due)
    }

    #[inline]
    fn lane_index(&self, to: ProcessId) -> Option<usize> {
        if self.reaches_all {
            return (to < self.lanes.len()).then_some(to);
        }
        // Children mostly have consecutive numbers, so a guess from the last one saves a search.
        let (last, leads_to) = (self.lanes.len().checked_sub(1)?, |lane: &Lane| lane.to as ProcessId);
        let of_child = (last + to).wrapping_sub(leads_to(&self.lanes[last]));
        let guess = std::hint::select_unpredictable(leads_to(&self.lanes[0]) == to, 0, of_child);
        if self.lanes.get(guess).map(leads_to) == Some(to) {
            return Some(guess);
        }
        Some(1 + self.lanes[1..].binary_search_by_key(&to, leads_to).ok()?)
    }

    #[inline(never)]
    fn delay(&mut self, hops: u32, to: ProcessId) -> Nanos {
        match &self.network.common_law {
            _ if hops == 0 => 0,
            Some(law) => law.draw_sum(hops, &mut self.delays),
            None => self.delay_link_by_link(hops, self.network.site_of(to)),
        }
    }

    fn delay_link_by_link(&mut self, hops: u32, there: usize) -> Nanos {
        let mut add = |sum, (a, b)| self.network.law(a, b).draw(&mut self.delays).saturating_add(sum);
        // Links are drawn from the receiver's end, so that a message's delay is the same under any reach.
        match self.routes.filter(|_| hops > 1) {
            None => add(0, (self.site, there)),
            Some(routes) if self.is_inbound => {
                let backwards = routes.links(self.site).map(|(end, start)| (start, end));
                backwards.collect::<SmallVec<[_; 16]>>().into_iter().rev().fold(0, add)
            }
            Some(routes) => routes.links(there).fold(0, add),
        }
    }

    /// The messages that have counted, and their hops.
    pub fn counted(&self) -> [u64; 2] {
        let hops = |lane: &Lane| lane.counted * u64::from(lane.hops);
        [self.lanes.iter().map(|lane| lane.counted).sum(), self.lanes.iter().map(hops).sum()]
    }

    pub fn add_to(&self, me: ProcessId, traffic: &mut Traffic) {
        let [messages, hops] = self.counted();
        traffic.messages += messages;
        traffic.hops += hops;
        traffic.handled[me] += messages;
        for lane in &self.lanes {
            traffic.load[lane.to as ProcessId] += lane.counted;
            traffic.handled[lane.to as ProcessId] += lane.counted;
        }
        if self.is_inbound {
            traffic.inbound.resize(self.network.sites(), 0);
            traffic.inbound[self.site] += messages;
        } else if let Some(routes) = self.routes {
            let mut sent = vec![0; self.network.sites()];
            self.lanes
                .iter()
                .for_each(|lane| sent[self.network.site_of(lane.to as ProcessId)] += lane.counted);
            routes.add_forwarding(|site| sent[site], &mut traffic.load);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Purpose, Seed};
    use crate::model::Graph;
    use crate::model::Shape;

    fn port(network: &Network, me: ProcessId, reach: Reach) -> Port<'_> {
        Port::new(network, me, reach, Seed { seed: 1, trial: 0 }.stream(me, Purpose::Delay))
    }

    #[test]
    fn a_routed_message_pays_for_every_hop_and_loads_those_between() {
        let network = Network::built_in(Shape::Binary, 7, Law::constant(10), 0);
        let (mut port, mut traffic) = (port(&network, 3, Reach::Everyone), Traffic::new(&network));
        assert_eq!([6, 1, 7].map(|to| port.due(to, 100, true)), [Some(140), Some(110), None]);
        port.due(4, 100, false);
        port.add_to(3, &mut traffic);
        assert_eq!((traffic.messages, traffic.hops, traffic.load), (2, 5, vec![1, 2, 1, 0, 0, 0, 1]));
    }

    #[test]
    fn a_neighbour_is_reached_directly_and_others_by_the_quickest_path() {
        let links =
            [(0, 1, 90), (0, 2, 1), (2, 1, 2), (1, 3, 4)].map(|(a, b, delay)| (a, b, Law::constant(delay)));
        let network = Network::of_graph(Graph::new(4, links));
        let (mut port, mut traffic) = (port(&network, 0, Reach::Everyone), Traffic::new(&network));
        assert_eq!([1, 3].map(|to| port.due(to, 0, true)), [Some(90), Some(7)]);
        port.add_to(0, &mut traffic);
        assert_eq!((traffic.hops, traffic.load), (4, vec![0, 2, 1, 1]));
    }

    #[test]
    fn each_direction_has_its_own_delay_and_route() {
        // The quick way round the ring is 0, 1, 2, 3.
        let links = [(0, 1, [1, 100]), (1, 2, [2, 200]), (2, 3, [4, 400]), (3, 0, [8, 800])];
        let graph = Graph::directed(4, links.map(|(a, b, delays)| (a, b, delays.map(Law::constant))));
        let mut network = Network::of_graph(graph);
        network.set_coordinator(0);
        for reach in [Reach::Everyone, Reach::Coordinator] {
            let due = |(from, to)| port(&network, from, reach).due(to, 0, true).unwrap();
            assert_eq!([(0, 1), (1, 0), (0, 2), (2, 0)].map(due), [1, 100, 3, 12]);
            let (mut port, mut traffic) = (port(&network, 2, reach), Traffic::new(&network));
            port.due(0, 0, true);
            port.add_to(2, &mut traffic);
            assert_eq!(traffic.finish(&network).load, [1, 0, 0, 1]);
        }
        assert_eq!(port(&network, 1, Reach::TreeNeighbours).due(0, 0, true), Some(100));
    }

    #[test]
    fn a_client_reaches_only_the_coordinator_and_its_own_site_is_no_hop() {
        let mut network = Network::built_in(Shape::Line, 4, Law::constant(10), 0);
        network.set_clients(vec![2, 1, 1, 2]);
        network.set_coordinator(3);
        let mut traffic = Traffic::new(&network);
        for (client, due) in [(4, 30), (5, 0)] {
            let mut port = port(&network, client, Reach::Coordinator);
            assert_eq!([3, 0].map(|to| port.due(to, 0, true)), [Some(due), None]);
            port.add_to(client, &mut traffic);
        }
        let Traffic { messages, hops, load, handled, .. } = traffic.finish(&network);
        assert_eq!((messages, hops, load, handled), (2, 3, vec![0, 1, 1, 2, 0, 0], vec![0, 0, 0, 2, 1, 1]));
    }

    #[test]
    fn a_tree_algorithm_reaches_only_its_neighbours() {
        let network = Network::built_in(Shape::Binary, 7, Law::constant(1), 0);
        let mut port = port(&network, 1, Reach::TreeNeighbours);
        assert_eq!(Vec::from_iter((0..8).filter(|to| port.due(*to, 0, true).is_some())), [0, 3, 4]);
    }
}
