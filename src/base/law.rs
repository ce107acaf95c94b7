//! The laws that think times, holds and delays are drawn from.

use std::fmt;
use std::str::FromStr;

use rand::RngExt;
use rand_distr::{Distribution, Exp1, Gamma, LogNormal};

use super::limits;
use super::random::Stream;
use super::text::quoted;
use super::time::{self, Nanos};

const FORMS: &str = "0, 2ms, exp:2ms, uniform:0..4ms, lognormal:2ms:0.5 or 20ms+exp:1ms";

/// A constant time plus a random one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Law {
    base: Nanos,
    spread: Spread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spread {
    None,
    Exponential { mean: Nanos },
    Uniform { low: Nanos, high: Nanos },
    LogNormal { mean: Nanos, variation: f64, distribution: LogNormal<f64> },
}

impl Law {
    pub fn constant(time: Nanos) -> Self {
        Self { base: time, spread: Spread::None }
    }

    pub fn is_constant(&self) -> bool {
        self.spread == Spread::None
    }

    pub fn mean(&self) -> f64 {
        self.base as f64
            + match self.spread {
                Spread::None => 0.0,
                Spread::Exponential { mean } | Spread::LogNormal { mean, .. } => mean as f64,
                Spread::Uniform { low, high } => (low + high) as f64 / 2.0,
            }
    }

    #[inline(always)]
    pub fn draw(&self, stream: &mut Stream) -> Nanos {
        self.base
            + match self.spread {
                Spread::None => 0,
                Spread::Exponential { mean } => exponential(mean as i64 as f64, stream),
                _ => self.draw_other(stream),
            }
    }

    /// Apart, so that the common laws stay small enough to inline.
    #[inline(never)]
    fn draw_other(&self, stream: &mut Stream) -> Nanos {
        match self.spread {
            Spread::Uniform { low, high } => stream.random_range(low..=high),
            Spread::LogNormal { distribution, .. } => nearest(distribution.sample(stream)),
            Spread::None | Spread::Exponential { .. } => unreachable!("`draw` has these"),
        }
    }

    /// What is left of a draw at a moment chosen at random. Such a moment falls into a long draw
    /// more often than into a short one.
    pub fn draw_remainder(&self, stream: &mut Stream) -> Nanos {
        let spread = match self.spread {
            // An exponential time has no memory.
            Spread::Exponential { .. } if self.base == 0 => return self.draw(stream),
            _ if stream.random::<f64>() * self.mean() <= self.base as f64 => self.draw(stream) - self.base,
            Spread::None => 0,
            Spread::Exponential { mean } => {
                exponential(mean as f64, stream) + exponential(mean as f64, stream)
            }
            Spread::Uniform { low, high } => {
                nearest(stream.random_range((low as f64).powi(2)..=(high as f64).powi(2)).sqrt())
            }
            Spread::LogNormal { variation, distribution, .. } => {
                nearest(distribution.sample(stream) * (1.0 + variation * variation))
            }
        };
        stream.random_range(0..=self.base + spread)
    }

    /// The sum of `count` draws. Where the sum has a law of its own, one draw from that does.
    pub fn draw_sum(&self, count: u32, stream: &mut Stream) -> Nanos {
        let bases = self.base.saturating_mul(count.into());
        match self.spread {
            Spread::None => bases,
            Spread::Exponential { mean } if count > 6 => {
                let erlang =
                    Gamma::new(count.into(), mean as f64).expect("the shape and the mean are positive");
                bases.saturating_add(nearest(erlang.sample(stream)))
            }
            _ => (0..count).fold(0, |sum, _| self.draw(stream).saturating_add(sum)),
        }
    }
}

#[inline(always)]
pub fn exponential(mean: f64, stream: &mut Stream) -> Nanos {
    nearest(mean * Distribution::<f64>::sample(&Exp1, stream))
}

#[inline]
fn nearest(nanos: f64) -> Nanos {
    // The signed conversion is a single instruction, and its ceiling keeps sums within 64 bits.
    (nanos + 0.5) as i64 as Nanos
}

impl FromStr for Law {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut law = Self::constant(0);
        for term in text.split('+') {
            match term.split_once(':') {
                None => law.base += time::parse(term)?,
                Some(_) if law.spread != Spread::None => {
                    return Err(format!("a law has one random part at most; write {FORMS}"));
                }
                Some((name, parameters)) => law.spread = parse_spread(name, parameters)?,
            }
            if law.base > limits::DURATION {
                return Err("a time must be at most 10 years".into());
            }
        }
        Ok(law)
    }
}

fn parse_spread(name: &str, parameters: &str) -> Result<Spread, String> {
    match name.trim().to_lowercase().as_str() {
        "exp" => Ok(match time::parse(parameters)? {
            0 => Spread::None,
            mean => Spread::Exponential { mean },
        }),
        "uniform" => {
            let (low, high) = parameters.split_once("..").ok_or("write a range as uniform:1ms..4ms")?;
            match (time::parse(low)?, time::parse(high)?) {
                (low, high) if low > high => {
                    Err("the range runs backwards; put the shorter time first".into())
                }
                (low, high) => Ok(Spread::Uniform { low, high }),
            }
        }
        "lognormal" => {
            let form =
                "write lognormal:2ms:0.5, a mean above 0 and then the deviation over the mean, from 0 to 100";
            let (mean, variation) = parameters.split_once(':').ok_or(form)?;
            let (mean, variation) = (time::parse(mean)?, variation.trim().parse().map_err(|_| form)?);
            if mean == 0 || !(0.0..=100.0).contains(&variation) {
                return Err(form.into());
            }
            let sigma_squared = f64::ln_1p(variation * variation);
            let distribution = LogNormal::new((mean as f64).ln() - sigma_squared / 2.0, sigma_squared.sqrt());
            Ok(Spread::LogNormal { mean, variation, distribution: distribution.map_err(|_| form)? })
        }
        _ => Err(format!("there is no law {}; write {FORMS}", quoted(name))),
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spread = match self.spread {
            Spread::None => return f.write_str(&time::exact(self.base)),
            Spread::Exponential { mean } => format!("exp:{}", time::exact(mean)),
            Spread::Uniform { low, high } => format!("uniform:{}..{}", time::exact(low), time::exact(high)),
            Spread::LogNormal { mean, variation, .. } => {
                format!("lognormal:{}:{variation}", time::exact(mean))
            }
        };
        match self.base {
            0 => f.write_str(&spread),
            base => write!(f, "{}+{spread}", time::exact(base)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{Purpose, Seed};
    use statrs::statistics::Statistics;

    fn stream() -> Stream {
        Seed { seed: 1, trial: 0 }.stream(0, Purpose::Delay)
    }

    #[test]
    fn sums_of_draws_have_the_mean_and_deviation_of_their_law() {
        for (text, mean_ms, deviation_ms) in [
            ("2ms", 2.0, 0.0),
            ("exp:2ms", 2.0, 2.0),
            ("uniform:1ms..4ms", 2.5, 0.866),
            ("lognormal:2ms:0.5", 2.0, 1.0),
            ("20ms+exp:1ms", 21.0, 1.0),
        ] {
            let (law, mut stream) = (text.parse::<Law>().unwrap(), stream());
            assert_eq!((law.to_string().as_str(), law.mean()), (text, mean_ms * 1e6));
            let left = (0..50_000).map(|_| law.draw_remainder(&mut stream) as f64 / 1e6).mean();
            let expected = (mean_ms * mean_ms + deviation_ms * deviation_ms) / (2.0 * mean_ms);
            assert!((left / expected - 1.0).abs() < 0.02, "{left} is left of {text}");
            for count in [1, 3, 9] {
                let sums: Vec<f64> =
                    (0..50_000).map(|_| law.draw_sum(count, &mut stream) as f64 / 1e6).collect();
                let (mean, deviation) = (mean_ms * f64::from(count), deviation_ms * f64::from(count).sqrt());
                assert!(((&sums).mean() - mean).abs() <= 0.02 * mean, "{text} x {count}");
                assert!(((&sums).std_dev() - deviation).abs() <= 0.02 * deviation, "{text} x {count}");
            }
        }
    }

    /// Published seeds stop repeating if a dependency changes how it samples.
    #[test]
    fn a_seed_gives_the_draws_that_it_always_gave() {
        let first = |text: &str| text.parse::<Law>().unwrap().draw(&mut stream());
        assert_eq!(
            ["exp:2ms", "uniform:0..4ms", "lognormal:2ms:0.5"].map(first),
            [2_670_513, 3_952_285, 3_340_206]
        );
    }
}
