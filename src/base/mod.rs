//! What every other module stands on: errors, limits, times, random laws and cancelling.

mod cancel;
mod error;
mod law;
pub mod limits;
mod random;
pub mod time;

pub use cancel::Cancel;
pub use error::{Error, Result, choose_from, is_unprintable, printable, quoted, shortened};
pub use law::{Law, exponential};
pub use random::{Purpose, Seed, Stream};
pub use time::{
    MICROSECOND, MILLISECOND, NEVER, Nanos, SECOND, exact, rounded, seconds, shown, three_digits, tidy_above,
};
