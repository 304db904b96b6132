//! The results, as tables or JSON.

use clap::ValueEnum;
use qtesla::Backend;
use serde_json::json;

use super::{Contender, MESSAGE_BYTES, Operation};
use crate::report::console;
use crate::report::failure::Result;

impl Operation {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    /// The call of NIST's interface that does the same job.
    fn nist_equivalent(self) -> Self {
        match self {
            Self::Keygen => Self::Keygen,
            Self::Sign | Self::SignPrepared | Self::SignBatch => Self::Sign,
            Self::Verify | Self::VerifyPrepared | Self::VerifyBatch => Self::Verify,
        }
    }
}

impl Contender {
    fn mean(&self) -> f64 {
        self.samples.iter().sum::<f64>() / self.samples.len() as f64
    }

    fn median(&self) -> f64 {
        let mut sorted = self.samples.clone();
        *sorted.select_nth_unstable_by(self.samples.len() / 2, f64::total_cmp).1
    }

    fn is_ours(&self) -> bool {
        self.implementation == "qtesla" && self.threads.is_some()
    }
}

pub fn print_json(runs: &[Vec<Contender>], backend: Backend) -> Result<()> {
    let rounded = |micros: f64| (micros * 1000.0).round() / 1000.0;
    let rows = runs.iter().flatten().map(|row| {
        json!({
            "implementation": row.implementation,
            "params": row.params,
            "operation": row.operation.name(),
            "threads": row.threads.unwrap_or(1),
            "backend": row.is_ours().then(|| backend.name()),
            "mean_us": rounded(row.mean()),
            "median_us": rounded(row.median()),
            "samples": row.samples.len(),
        })
    });
    console::print_json(&rows.collect())
}

pub fn print_tables(runs: &[Vec<Contender>], backend: Backend) -> Result<()> {
    console::print(format_args!(
        "{backend} back end, {MESSAGE_BYTES}-byte messages, microseconds"
    ))?;
    for run in runs {
        let has_peers = run.iter().any(|row| row.threads.is_none());
        let last = if has_peers { "vs best peer" } else { "" };
        let heading = ["operation", "implementation", "params", "threads", "mean", "median", last];
        let mut table = vec![heading.map(String::from).to_vec()];
        let mut rows = Vec::from_iter(run);
        rows.sort_by_key(|row| row.operation);
        for row in rows {
            let peers = run.iter().filter(|peer| {
                peer.threads.is_none() && peer.operation == row.operation.nist_equivalent()
            });
            let best = peers.map(Contender::mean).min_by(f64::total_cmp).filter(|_| row.is_ours());
            table.push(vec![
                row.operation.name(),
                row.implementation.clone(),
                row.params.clone(),
                row.threads.map_or("-".into(), |count| count.to_string()),
                format!("{:.1}", row.mean()),
                format!("{:.1}", row.median()),
                best.map(|best| format!("{:.2}x", best / row.mean())).unwrap_or_default(),
            ]);
        }
        console::print("")?;
        console::print_table(&table, 3)?;
    }
    Ok(())
}
