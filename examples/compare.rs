//! A comparison called from Rust: which tree algorithm is fastest as the groups grow in number?
//! `cargo run --release --example compare`

use gme_bench::{Catalog, Comparison, Error, Options, Summary};

fn main() -> Result<(), Error> {
    let slow_links = Options::new()
        .with("engine", "sim")?
        .with("algorithm", "beta,gamma,optimal,raymond")?
        .with("delay", "exp:4ms")?
        .with("hold", "uniform:0..4ms")?
        .with("think", "exp:4ms")?
        .with("requests", 100)?;
    for groups in [2, 5, 25, 100] {
        let options = slow_links.clone().with("groups", groups)?;
        let results = Comparison::new(&options, &Catalog::built_in())?.run()?;
        assert!(results.failures().is_empty(), "{}", results.failures()[0]);
        let throughput = |row: &Summary| row.throughput_per_s.mean.unwrap_or(0.0);
        let rows = results.summaries();
        if let Some(best) = rows.iter().max_by(|one, other| throughput(one).total_cmp(&throughput(other))) {
            println!("{groups} groups: {} makes {:.0} entries a second", best.algorithm, throughput(best));
        }
    }
    Ok(())
}
