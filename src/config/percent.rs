//! A share, as in `--precision 1%`.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Percent(f64);

impl Percent {
    pub fn share(self) -> f64 {
        self.0 / 100.0
    }
}

impl Value for Percent {}

impl FromStr for Percent {
    type Err = String;

    /// A bare 0.5 may be a half or half a percent, so the sign is needed.
    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.strip_suffix('%').and_then(|digits| digits.trim().parse().ok());
        let number = number.filter(|number: &f64| *number >= 0.0 && number.is_finite());
        number.map(Self).ok_or("give a percentage with its sign, as in 5% or 0.5%".into())
    }
}

impl Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}
