//! `--pause`, `--crash` and `--isolate`: who is down when, as the user writes it.

use std::fmt::{self, Display};

use super::value::Value;
use crate::base::{Nanos, exact, quoted, time};
use crate::model::OutageKind;

/// A comma list, as in `3@10s+2s,holder@20s+1s`. `none` is the empty one, for a plan's axis.
#[derive(Clone)]
pub struct OutageList(pub Vec<Planned>);

#[derive(Clone)]
pub struct Planned {
    pub who: String,
    pub at: Nanos,
    /// None for a crash.
    pub length: Option<Nanos>,
}

impl Value for OutageList {}

pub fn outage_list(kind: OutageKind) -> impl Fn(&str) -> Result<OutageList, String> {
    let example = if kind == OutageKind::Crash { "holder@10s" } else { "holder@10s+2s" };
    let item = move |text: &str| {
        let malformed = || format!("{} is not of the form {example}", quoted(text));
        let (who, times) = text.rsplit_once('@').ok_or_else(malformed)?;
        let (at, length) = times.split_once('+').map_or((times, None), |(at, length)| (at, Some(length)));
        let (at, length) = (time::parse(at.trim())?, length.map(|it| time::parse(it.trim())).transpose()?);
        match (kind, length) {
            (OutageKind::Crash, Some(_)) => {
                Err("a crash has no end; for one who comes back, use --pause".into())
            }
            (OutageKind::Pause | OutageKind::Isolate, None | Some(0)) => {
                Err(format!("give it a length, as in {example}"))
            }
            _ => Ok(Planned { who: who.trim().into(), at, length }),
        }
    };
    move |text| text.split(',').filter(|_| text != "none").map(item).collect::<Result<_, _>>().map(OutageList)
}

impl Display for OutageList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |Planned { who, at, length }: &Planned| {
            format!("{who}@{}{}", exact(*at), length.map(|it| format!("+{}", exact(it))).unwrap_or_default())
        };
        let items = Vec::from_iter(self.0.iter().map(item));
        f.write_str(&if items.is_empty() { "none".into() } else { items.join(",") })
    }
}
