//! What the options say of a trial's length.

use crate::base::error::Result;
use crate::base::limits;
use crate::base::time::{self, Nanos};
use crate::experiment::options::{Options, within};
use crate::workload::{Arrivals, Workload};

#[derive(Clone, Copy)]
pub enum Length {
    /// What is not given is found by pilots, for each algorithm.
    Window { warmup: Option<Nanos>, duration: Option<Nanos> },
    /// The whole run counts.
    Requests(u64),
}

pub fn of(options: &Options, n: usize, workload: &Workload) -> Result<Length> {
    if matches!(workload.arrivals, Arrivals::Trace(_)) {
        options.forbid(
            &["requests", "duration", "warmup"],
            "the whole trace counts, as cut by --from and --to",
        )?;
        return Ok(Length::Requests(u64::MAX));
    }
    if let Some(requests) = options.optional("requests", within(1..=limits::REQUESTS / n as u64))? {
        options.forbid(&["duration", "warmup"], "with --requests the whole run counts")?;
        return Ok(Length::Requests(requests));
    }
    let duration = options.optional("duration", time::parse)?;
    let seconds = duration.map_or(1.0, time::seconds);
    match workload.arrivals {
        _ if duration == Some(0) => {
            Err(options.error("duration", "nothing can be measured in no time; give a window such as 1s"))
        }
        Arrivals::Think(think) if think.mean() + workload.hold.mean() == 0.0 => Err(options
            .error("hold", "with no thinking and no holding a window may never end; use --requests instead")),
        Arrivals::Rate(rate) if rate * seconds > limits::REQUESTS as f64 => {
            let most = limits::REQUESTS;
            Err(options.error(
                "rate",
                format!("that is over {most} requests a trial; lower it, or shorten --duration"),
            ))
        }
        _ => Ok(Length::Window { warmup: options.optional("warmup", time::parse)?, duration }),
    }
}
