//! Any protocol behind one type, so that the checker is compiled once and not once an algorithm.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::protocol::{Group, Outbox, ProcessId, Protocol};

/// `Eq` and `Hash` in a form that a trait object can have.
trait Value: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Debug + Eq + Hash + Send + Sync> Value for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// A process's state, or a message.
#[derive(Clone)]
pub struct Opaque(Arc<dyn Value>);

impl Opaque {
    fn get<T: Any>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect("all processes of a system run one protocol")
    }

    /// Copies the value first if it is shared.
    fn get_mut<T: Value + Clone>(&mut self) -> &mut T {
        if Arc::strong_count(&self.0) > 1 {
            self.0 = Arc::new(self.get::<T>().clone());
        }
        let unshared = Arc::get_mut(&mut self.0).map(|value| value as &mut dyn Any);
        unshared.and_then(<dyn Any>::downcast_mut).expect("all processes of a system run one protocol")
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}

impl Eq for Opaque {}

impl Hash for Opaque {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (*self.0).feed(hasher);
    }
}

impl Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The arguments of one of the three handlers.
pub enum Input {
    Request(Group),
    Exit,
    Message { from: ProcessId, message: Opaque },
}

/// Calls the handler for an input on a process's state.
pub type Handler = fn(&mut Opaque, &Input) -> Outbox<Opaque>;

/// A process as it starts.
pub struct Process {
    pub(super) state: Opaque,
    pub(super) handler: Handler,
}

impl Process {
    pub fn new<P: Protocol>(protocol: P) -> Self {
        Self { state: Opaque(Arc::new(protocol)), handler: handle::<P> }
    }
}

fn handle<P: Protocol>(state: &mut Opaque, input: &Input) -> Outbox<Opaque> {
    let protocol = state.get_mut::<P>();
    let mut out = Outbox::new();
    match input {
        Input::Request(group) => protocol.on_request(*group, &mut out),
        Input::Exit => protocol.on_exit(&mut out),
        Input::Message { from, message } => {
            protocol.on_message(*from, message.get::<P::Message>().clone(), &mut out);
        }
    }
    let sends = out.sends.into_iter().map(|(to, message)| (to, Opaque(Arc::new(message)))).collect();
    Outbox { sends, entries: out.entries }
}
