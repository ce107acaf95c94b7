//! What every other module stands on: errors, words for messages, limits, times, random laws and cancelling.

mod cancel;
mod error;
mod law;
pub mod limits;
mod random;
mod text;
pub mod time;

pub use cancel::Cancel;
pub use error::{Error, Result};
pub use law::{Law, exponential};
pub use random::{Purpose, Seed, Stream};
pub use text::{
    choose_from, counted, is_unprintable, printable, program_name, quoted, shell_word, shortened,
};
pub use time::{
    MICROSECOND, MILLISECOND, NEVER, Nanos, SECOND, exact, rounded, seconds, shown, three_digits, tidy_above,
};
