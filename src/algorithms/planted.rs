//! Plants a mistake in an algorithm, for the tests that show that the checks can fail.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

pub use crate::Event;
use crate::{
    Algorithm, Catalog, Check, Finding, Group, Options, Outbox, ProcessId, Property, Protocol, Reach, Site,
    Timer,
};

/// Stands in for all the handlers, and tampers with the event, the state or the outbox.
pub type Mistake<P> = fn(&mut P, Event<<P as Protocol>::Message>, &mut Outbox<<P as Protocol>::Message>);

#[derive(Clone)]
struct Planted<P: Protocol>(P, Mistake<P>);

impl<P: Protocol> Protocol for Planted<P> {
    type Message = P::Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<P::Message>) {
        self.1(&mut self.0, Event::Request(group), out);
    }

    fn on_exit(&mut self, out: &mut Outbox<P::Message>) {
        self.1(&mut self.0, Event::Exit, out);
    }

    fn on_message(&mut self, from: ProcessId, message: P::Message, out: &mut Outbox<P::Message>) {
        self.1(&mut self.0, Event::Message(from, message), out);
    }

    fn on_timer(&mut self, timer: Timer, out: &mut Outbox<P::Message>) {
        self.1(&mut self.0, Event::Timer(timer), out);
    }

    fn numbers_in(&self, message: &P::Message) -> usize {
        self.0.numbers_in(message)
    }
}

impl<P: Protocol> PartialEq for Planted<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P: Protocol> Eq for Planted<P> {}

impl<P: Protocol> Hash for Planted<P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<P: Protocol> Debug for Planted<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An algorithm with a mistake in it.
pub struct Suspect(Algorithm);

impl Suspect {
    pub fn new<P: Protocol>(reach: Reach, build: fn(Site) -> P, mistake: Mistake<P>) -> Self {
        Self(Algorithm::new("suspect", reach, move |site| Planted(build(site), mistake)))
    }

    pub fn claims_concurrent_occupancy(self) -> Self {
        Self(self.0.claims_concurrent_occupancy())
    }

    /// The property that a search of three processes finds violated, in the fewest steps.
    pub fn searched(&self) -> Option<Property> {
        self.caught(Options::new().with("n", 3).unwrap(), |check| check.schedules(0))
    }

    /// The property that the default random schedules find violated.
    pub fn scheduled(&self) -> Option<Property> {
        self.caught(Options::new(), Check::no_search)
    }

    fn caught(&self, options: Options, narrow: fn(Check) -> Check) -> Option<Property> {
        let catalog = Catalog::built_in().with(self.0.clone());
        let checked =
            narrow(Check::new(&options.with("algorithm", "suspect").unwrap(), &catalog).unwrap()).run();
        let shortest = checked.faults().min_by_key(|fault| fault.counterexample.steps.len());
        assert_eq!(checked.passed(), shortest.is_none(), "the check is incomplete");
        shortest.map(|Finding { counterexample, .. }| counterexample.property)
    }
}
