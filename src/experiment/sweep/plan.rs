//! Reads a plan: TOML whose keys are the options' names, in which a list makes an axis.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::error::{Error, Result, quoted};
use crate::base::limits;
use crate::experiment::options::OPTIONS;
use crate::network::Shape;

/// The value that leaves an option out, where a figure would otherwise inherit it.
pub const LEFT_OUT: &str = "false";
/// An `x` that runs along `think`, as Joung plots it: hold / (think + hold).
pub const CONTENTION: &str = "contention";
/// The keys that are not options. They make no axes.
const FIGURE_KEYS: [&str; 6] = ["title", "x", "curves", "measures", "ratios", "claims"];

pub struct Plan {
    pub(super) path: PathBuf,
    pub(super) text: String,
    /// A plan without figures is one itself.
    pub(super) sections: Vec<Section>,
}

/// A figure's keys, with those that it inherits from the top of the plan.
#[derive(Clone, Default)]
pub struct Section {
    /// None for a plan without figures.
    pub line: Option<u64>,
    pub settings: IndexMap<&'static str, Setting>,
}

#[derive(Clone)]
pub struct Setting {
    /// None if it comes from the command line.
    pub line: Option<u64>,
    pub values: IndexSet<String>,
}

impl Section {
    pub fn values(&self, key: &str) -> impl Iterator<Item = &String> {
        let all = self.settings.get(key).into_iter().flat_map(|setting| &setting.values);
        all.filter(|value| *value != LEFT_OUT)
    }

    /// The options whose values span the grid: all but the algorithms, which share each scenario.
    pub fn dimensions(&self) -> impl Iterator<Item = (&'static str, &IndexSet<String>)> {
        let options = self.settings.iter().map(|(key, setting)| (*key, &setting.values));
        options.filter(|(key, _)| *key != "algorithm" && !FIGURE_KEYS.contains(key))
    }

    pub fn scenario_count(&self) -> usize {
        self.dimensions().fold(1, |count, (_, values)| count.saturating_mul(values.len()))
    }
}

impl Plan {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let file = File::open(path).map_err(Error::reading(path))?;
        file.take(limits::PLAN_BYTES + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
        if bytes.len() as u64 > limits::PLAN_BYTES {
            return Err(Error::in_file(path, "a plan is at most 1 MB of TOML; is this another file?"));
        }
        let text = String::from_utf8(bytes).map_err(|_| Error::in_file(path, "save the plan as UTF-8"))?;
        Self::parse(path, &text)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let reader = Reader { path, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
        let mut top = DeTable::parse(text)
            .map_err(|error| {
                let cause = format!("{}; a plan is TOML, as in hold = \"exp:2ms\"", error.message());
                reader.error(error.span().unwrap_or_default(), cause)
            })?
            .into_inner();
        // A failed copy leaves such a file, and it would run the default comparison.
        if top.is_empty() {
            return Err(Error::in_file(
                path,
                "the plan is empty; give it options, as in groups = [2, 5, 10]",
            ));
        }
        let figures = top.remove("figure");
        let common = reader.section(&top, Section::default())?;
        let sections = match figures {
            Some(figures) => reader.figures(&figures, &common)?,
            None => reader.check_size(common.scenario_count()).map(|()| vec![common])?,
        };
        Ok(Self { path: path.to_owned(), text: text.into(), sections })
    }

    /// Gives an option one value in every figure.
    pub fn set(&mut self, key: &'static str, value: &str) {
        for section in &mut self.sections {
            section.settings.insert(key, Setting { line: None, values: [value.into()].into() });
            let replaced: &[&str] = match (key, value) {
                ("requests", _) => &["duration", "warmup"],
                ("engine", "sim") => &["waiting", "time-scale"],
                _ => &[],
            };
            section.settings.retain(|key, _| !replaced.contains(key));
        }
    }

    /// Adds the algorithms of a comma list to every figure that names its own.
    pub fn add_algorithms(&mut self, list: &str) {
        for setting in self.sections.iter_mut().filter_map(|section| section.settings.get_mut("algorithm")) {
            setting.values.extend(items("algorithm", list));
            setting.line = None;
        }
    }

    /// Names the line of `key`, or else that of the figure.
    pub(super) fn error(&self, section: &Section, key: &str, cause: impl Display) -> Error {
        match section.settings.get(key).map(|setting| setting.line) {
            Some(None) => Error::Input(format!("--{cause}")),
            line => match line.flatten().or(section.line) {
                Some(line) => Error::at_line(&self.path, line, cause),
                None => Error::in_file(&self.path, cause),
            },
        }
    }
}

struct Reader<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
}

impl Reader<'_> {
    fn line(&self, span: Range<usize>) -> u64 {
        1 + self.line_ends.partition_point(|end| *end < span.start) as u64
    }

    fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        Error::at_line(self.path, self.line(span), cause)
    }

    fn check_size(&self, scenarios: usize) -> Result<()> {
        let most = limits::SWEEP_SCENARIOS;
        if scenarios > most {
            let cause = format!("the grid is over the limit of {most} scenarios; shorten its lists");
            return Err(Error::in_file(self.path, cause));
        }
        Ok(())
    }

    fn figures(&self, figures: &Spanned<DeValue>, common: &Section) -> Result<Vec<Section>> {
        let form = |span| self.error(span, "start each figure with a line [[figure]]");
        let figures =
            figures.get_ref().as_array().filter(|all| !all.is_empty()).ok_or(form(figures.span()))?;
        let (mut sections, mut scenarios) = (Vec::new(), 0_usize);
        for figure in figures.iter() {
            let table = figure.get_ref().as_table().ok_or_else(|| form(figure.span()))?;
            let line = Some(self.line(figure.span()));
            let section = self.section(table, Section { line, ..common.clone() })?;
            scenarios = scenarios.saturating_add(section.scenario_count());
            self.check_size(scenarios)?;
            sections.push(section);
        }
        Ok(sections)
    }

    fn section(&self, table: &DeTable, mut section: Section) -> Result<Section> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut seen = IndexSet::new();
        for (written, value) in entries {
            let key = known_key(written.get_ref()).map_err(|cause| self.error(written.span(), cause))?;
            if !seen.insert(key) {
                return Err(self.error(written.span(), format!("{key} is given twice; leave one out")));
            }
            let setting = Setting { line: Some(self.line(written.span())), values: self.values(key, value)? };
            section.settings.insert(key, setting);
        }
        Ok(section)
    }

    fn values(&self, key: &str, value: &Spanned<DeValue>) -> Result<IndexSet<String>> {
        let listed = match value.get_ref() {
            DeValue::Array(listed) if !["title", "x"].contains(&key) => &listed[..],
            _ => std::slice::from_ref(value),
        };
        let mut values = IndexSet::new();
        for item in listed {
            let text = scalar(item.get_ref()).ok_or_else(|| {
                self.error(item.span(), format!("give {key} a number, or a text in quotes"))
            })?;
            values.extend(items(key, &text));
        }
        let most = if key == "algorithm" || FIGURE_KEYS.contains(&key) {
            limits::PLAN_NAMES
        } else {
            limits::SWEEP_SCENARIOS
        };
        match values.len() {
            0 if !FIGURE_KEYS.contains(&key) => {
                Err(self.error(value.span(), format!("the list of {key} is empty; give a value or more")))
            }
            count if count > most => {
                Err(self.error(value.span(), format!("{key} is over the limit of {most} values; shorten it")))
            }
            _ => Ok(values),
        }
    }
}

fn scalar(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) => {
            Some(i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string())
        }
        DeValue::Float(number) => Some(number.as_str().into()),
        DeValue::Datetime(date) => Some(date.to_string()),
        DeValue::Boolean(false) => Some(LEFT_OUT.into()),
        DeValue::Boolean(true) | DeValue::Array(_) | DeValue::Table(_) => None,
    }
}

/// The command line's comma lists are lists here too.
fn items(key: &str, text: &str) -> Vec<String> {
    if !["algorithm", "topology"].contains(&key) {
        return vec![text.into()];
    }
    let expand = |name: &str| match (key, name.trim()) {
        ("topology", "all") => Shape::TREES.iter().map(Shape::to_string).collect(),
        (_, name) => vec![name.to_owned()],
    };
    text.split(',').flat_map(expand).collect()
}

fn known_key(written: &str) -> Result<&'static str, String> {
    let known = || OPTIONS.iter().map(|spec| spec.name).chain(FIGURE_KEYS);
    let spelling = written.replace('_', "-");
    if let Some(key) = known().find(|key| *key == spelling) {
        return Ok(key);
    }
    let way_out = match spelling.as_str() {
        "figure" => "start each figure with a line [[figure]]".into(),
        "out" | "format" | "force" | "shard" => format!("give --{spelling} on the command line"),
        _ => choose_from(&spelling, known().chain(["figure"])),
    };
    Err(format!("there is no key {}; {way_out}", quoted(written)))
}

/// The way out of a misspelling: the name that was likely meant, or else all of them.
pub fn choose_from<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.collect();
    let likeness = |name: &str| strsim::jaro(name, &written.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) > 0.8 => format!("did you mean {name}?"),
        _ => format!("choose from {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::experiment::{Catalog, Sweep};

    #[rustfmt::skip]
    const VALUES: [&str; 24] = [
        "0", "3", "-1", "0x10", "1e400", "nan", "false", "true", "[]", "[2, 3]", "[[2]]", "{ n = 2 }", "''", "'all'",
        "'sim'", "'ra2:3'", "['ra1', false]", "'groups'", "'contention'", "'wait_ns_p99'", "['0', 'exp:1ms']",
        "'joung'", "1979-05-27T07:32:00Z", "99999999999999999999999999999999999999999",
    ];

    /// Mostly keys and values that exist, since random text hardly gets past TOML's own rules.
    fn line() -> impl Strategy<Value = String> {
        let keys: Vec<&str> = OPTIONS.iter().map(|spec| spec.name).chain(FIGURE_KEYS).collect();
        let setting = (prop::sample::select(keys), prop::sample::select(&VALUES[..]));
        prop_oneof![
            12 => setting.prop_map(|(key, value)| format!("{key} = {value}")),
            3 => Just("[[figure]]".to_owned()),
            1 => "[\\[\\]{}=.,'\"#\\\\a-z0-9 é\u{feff}\r\u{0}]{0,30}",
            1 => ".{0,30}",
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1_500, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn no_text_makes_a_plan_panic_or_hang(lines in prop::collection::vec(line(), 0..5)) {
            let plan = Plan::parse(Path::new("plan.toml"), &lines.join("\n"));
            if let Err(error) = plan.and_then(|plan| Sweep::new(&[plan], &Catalog::built_in())) {
                prop_assert!(error.to_string().starts_with("plan.toml"), "{error}");
            }
        }
    }

    #[test]
    fn deep_or_vast_plans_are_refused() {
        let hundred: Vec<u32> = (1..=100).collect();
        let vast: String = OPTIONS.iter().map(|spec| format!("{} = {hundred:?}\n", spec.name)).collect();
        for (text, cause) in [
            (format!("n = {}", "[".repeat(100_000)), "line 1"),
            (format!("{}n = 1", "a.".repeat(100_000)), "line 1"),
            ("[[figure]]\n".repeat(20_000), "limit"),
            (vast, "limit"),
        ] {
            let error = Plan::parse(Path::new("plan.toml"), &text).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
