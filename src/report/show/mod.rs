//! One run, step by step: as text, as data, as a diagram or as a trace.

mod diagram;
mod formats;
mod layout;
mod perfetto;
mod run;

pub use diagram::draw;
pub use formats::ShowFormat;
pub use run::Run;
