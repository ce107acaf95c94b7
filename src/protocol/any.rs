//! Any protocol behind one type. The checker is thus compiled once, and a user can wrap any algorithm.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::handlers::{Group, Outbox, ProcessId, Protocol, Timer};
use super::step::Event;

/// `Eq` and `Hash` in a form that a trait object can have.
trait Erased: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Debug + Eq + Hash + Send + Sync> Erased for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// A message of an [`AnyProtocol`]. It prints and compares as what it holds.
#[derive(Clone)]
pub struct AnyValue(Arc<dyn Erased>);

impl AnyValue {
    fn get<T: Any>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect("all processes of a system run one protocol")
    }

    /// Copies the value first if it is shared.
    fn get_mut<T: Erased + Clone>(&mut self) -> &mut T {
        if Arc::strong_count(&self.0) > 1 {
            self.0 = Arc::new(self.get::<T>().clone());
        }
        let unshared = Arc::get_mut(&mut self.0).map(|value| value as &mut dyn Any);
        unshared.and_then(<dyn Any>::downcast_mut).expect("all processes of a system run one protocol")
    }
}

impl PartialEq for AnyValue {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}

impl Eq for AnyValue {}

impl Hash for AnyValue {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (*self.0).feed(hasher);
    }
}

impl Debug for AnyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A process of any algorithm, from [`Algorithm::build`](crate::Algorithm::build).
#[derive(Clone)]
pub struct AnyProtocol {
    state: AnyValue,
    handle: fn(&mut AnyValue, Event<AnyValue>, &mut Outbox<AnyValue>),
    numbers_in: fn(&AnyValue, &AnyValue) -> usize,
}

impl AnyProtocol {
    pub(crate) fn new<P: Protocol>(protocol: P) -> Self {
        let numbers_in = |state: &AnyValue, message: &AnyValue| state.get::<P>().numbers_in(message.get());
        Self { state: AnyValue(Arc::new(protocol)), handle: handle::<P>, numbers_in }
    }
}

fn handle<P: Protocol>(state: &mut AnyValue, event: Event<AnyValue>, out: &mut Outbox<AnyValue>) {
    let event = match event {
        Event::Request(group) => Event::Request(group),
        Event::Exit => Event::Exit,
        Event::Timer(timer) => Event::Timer(timer),
        Event::Message(from, message) => Event::Message(from, message.get::<P::Message>().clone()),
    };
    out.wrap(|message| AnyValue(Arc::new(message)), |inner| event.dispatch(state.get_mut::<P>(), inner));
}

impl Protocol for AnyProtocol {
    type Message = AnyValue;

    fn on_request(&mut self, group: Group, out: &mut Outbox<AnyValue>) {
        (self.handle)(&mut self.state, Event::Request(group), out);
    }

    fn on_exit(&mut self, out: &mut Outbox<AnyValue>) {
        (self.handle)(&mut self.state, Event::Exit, out);
    }

    fn on_message(&mut self, from: ProcessId, message: AnyValue, out: &mut Outbox<AnyValue>) {
        (self.handle)(&mut self.state, Event::Message(from, message), out);
    }

    fn on_timer(&mut self, timer: Timer, out: &mut Outbox<AnyValue>) {
        (self.handle)(&mut self.state, Event::Timer(timer), out);
    }

    fn numbers_in(&self, message: &AnyValue) -> usize {
        (self.numbers_in)(&self.state, message)
    }
}

impl PartialEq for AnyProtocol {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for AnyProtocol {}

impl Hash for AnyProtocol {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl Debug for AnyProtocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
