//! The lock recipe of etcd and Curator, with its round trips.
//!
//! The server admits nobody. It holds a key for each request, in order, and each client finds out
//! for itself that no key of another group is ahead of its own.

use std::collections::BTreeMap;

use crate::protocol::{Group, Outbox, ProcessId, Protocol, Site};

/// A key's place in the order of the live ones.
type Revision = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Put(Group),
    Created(Revision),
    /// Asks for the latest key of another group before this one.
    Get(Revision),
    Earlier(Option<Revision>),
    Watch(Revision),
    Deleted,
    Delete(Revision),
    Acknowledged,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key {
    group: Group,
    /// The first of the unbroken run of its group's keys that it belongs to. That saves a scan.
    run_start: Revision,
    watchers: Vec<ProcessId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Etcd {
    server: ProcessId,
    /// The key of this process's request.
    own: Revision,
    /// At the server only.
    keys: BTreeMap<Revision, Key>,
}

impl Etcd {
    pub fn new(site: Site) -> Self {
        Self { server: site.coordinator(), own: 0, keys: BTreeMap::new() }
    }

    /// A number may come again once no later key lives, since then nobody can be about to watch it.
    fn create(&mut self, group: Group) -> Revision {
        let last = self.keys.last_key_value();
        let revision = last.map_or(0, |(revision, _)| revision + 1);
        let run_start = last.filter(|(_, key)| key.group == group).map_or(revision, |(_, key)| key.run_start);
        self.keys.insert(revision, Key { group, run_start, watchers: Vec::new() });
        revision
    }
}

impl Protocol for Etcd {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        out.send(self.server, Message::Put(group));
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        out.send(self.server, Message::Delete(std::mem::take(&mut self.own)));
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Put(group) => out.send(from, Message::Created(self.create(group))),
            Message::Get(own) => {
                let earlier = self.keys.range(..self.keys[&own].run_start).next_back();
                out.send(from, Message::Earlier(earlier.map(|(revision, _)| *revision)));
            }
            Message::Watch(revision) => match self.keys.get_mut(&revision) {
                Some(key) => key.watchers.push(from),
                None => out.send(from, Message::Deleted),
            },
            Message::Delete(own) => {
                let key = self.keys.remove(&own).expect("a client deletes its key once");
                key.watchers.into_iter().for_each(|watcher| out.send(watcher, Message::Deleted));
                out.send(from, Message::Acknowledged);
            }
            Message::Created(revision) => {
                self.own = revision;
                out.send(from, Message::Get(self.own));
            }
            Message::Deleted => out.send(from, Message::Get(self.own)),
            Message::Earlier(Some(revision)) => out.send(from, Message::Watch(revision)),
            Message::Earlier(None) => out.enter(),
            Message::Acknowledged => {}
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        usize::from(!matches!(message, Message::Earlier(None) | Message::Deleted | Message::Acknowledged))
    }
}
