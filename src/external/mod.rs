//! An algorithm as another program, which answers lines of JSON. docs/any-language.md has the protocol.

mod algorithm;
mod child;
mod process;
mod program;
mod wire;

pub use algorithm::External;

/// What `new` writes.
pub const STARTER: &str = include_str!("../../examples/starter.py");
