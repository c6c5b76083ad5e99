//! Runs every subject of a workload in turn, and prints medians, ratios and bytes per instance.

mod events;
mod measure;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use measure::{Subject, measure};

/// Kinestate beside its peers. Build it with --release
#[derive(Parser)]
struct Cli {
    /// The workloads to run. By default, all
    workloads: Vec<Workload>,
    /// Print one JSON object for each subject
    #[arg(long)]
    json: bool,
    /// Run only this subject, for a profiler
    #[arg(long, value_name = "SUBJECT")]
    only: Option<String>,
    /// How often each subject is timed
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
}

#[derive(Clone, Copy, ValueEnum)]
enum Workload {
    Flat,
    Nested,
}

impl Workload {
    fn subjects(self, size: usize) -> Vec<Subject> {
        match self {
            Self::Flat => events::flat(size),
            Self::Nested => events::nested(size),
        }
    }
}

/// Too many for a branch predictor to learn.
const EVENTS: usize = 1_000_000;

fn main() -> ExitCode {
    let cli = Cli::parse();
    for workload in
        if cli.workloads.is_empty() { Workload::value_variants() } else { &cli.workloads }
    {
        let name = workload
            .to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default();
        let mut subjects = workload.subjects(EVENTS);
        subjects.retain(|subject| cli.only.as_ref().is_none_or(|only| only == subject.name));
        let figures = match measure(&mut subjects, EVENTS, cli.samples.into()) {
            Ok(figures) => figures,
            Err(disagreement) => {
                eprintln!("error: in {name}, {disagreement}");
                return ExitCode::FAILURE;
            }
        };
        let time_of = |subject| {
            figures
                .iter()
                .find(|figure| figure.subject == subject)
                .map_or(f64::NAN, |figure| figure.ns)
        };
        if !cli.json {
            println!("{name:8} {:>9} {:>8} {:>9} {:>6}", "ns/event", "× hand", "× statig", "bytes");
        }
        for &measure::Figure { subject, ns, bytes } in &figures {
            if cli.json {
                println!(
                    "{}",
                    serde_json::json!({"workload": name, "subject": subject, "ns": ns, "bytes": bytes})
                );
            } else {
                println!(
                    "  {subject:7}{ns:9.2} {:8.2} {:9.2} {bytes:6}",
                    ns / time_of("hand"),
                    ns / time_of("statig")
                );
            }
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn the_subjects_of_every_workload_agree() {
    for workload in Workload::value_variants() {
        assert_eq!(
            measure(&mut workload.subjects(5_000), 5_000, 1).map(|figures| figures.len()),
            Ok(5)
        );
    }
}
