//! Runs every subject of a workload in turn, and prints medians, ratios and bytes per instance.

#[cfg(feature = "bevy")]
mod bevy;
mod crowd;
mod events;
mod measure;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use measure::{Figure, Subject};

/// Kinestate beside its peers. Build it with --release
#[derive(Parser)]
struct Cli {
    /// The workloads to run. By default, all
    workloads: Vec<Workload>,
    /// Print one JSON object for each subject
    #[arg(long)]
    json: bool,
    /// Run only these subjects, for a profiler or a large crowd
    #[arg(long, value_name = "SUBJECT,…", value_delimiter = ',')]
    only: Vec<String>,
    /// How often each subject is timed
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
    /// How many instances a crowd has. The other Bevy workloads have a tenth as many entities
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    instances: u32,
    /// Also draw the crowd workloads as an SVG bar chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Workload {
    Flat,
    Nested,
    CrowdIdle,
    CrowdSparse,
    CrowdJitter,
    CrowdChaos,
    CrowdClips,
    CrowdHooks,
    CrowdCharacter,
    /// A crowd for each feature of the format. It is not among the default workloads
    CrowdFeatures,
    #[cfg(feature = "bevy")]
    BevyIdle,
    #[cfg(feature = "bevy")]
    BevyFading,
    #[cfg(feature = "bevy")]
    BevyGuards,
    #[cfg(feature = "bevy")]
    BevyCrowd,
}

impl Workload {
    /// Each part of each workload, with its name. Only `crowd-features` has several.
    fn parts() -> impl Iterator<Item = ((Self, usize), String)> {
        Self::value_variants().iter().flat_map(|&workload| {
            let names: Vec<_> = match workload {
                Self::CrowdFeatures => {
                    crowd::FEATURES.iter().map(|(name, _)| format!("feature-{name}")).collect()
                }
                _ => workload
                    .to_possible_value()
                    .map(|value| value.get_name().to_owned())
                    .into_iter()
                    .collect(),
            };
            (0..).map(move |part| (workload, part)).zip(names)
        })
    }
}

/// Too many for a branch predictor to learn.
const EVENTS: usize = 1_000_000;

impl Cli {
    fn measure(
        &self,
        (workload, part): (Workload, usize),
        events: usize,
    ) -> Result<Vec<Figure>, String> {
        let wanted = |name: &str| self.only.is_empty() || self.only.iter().any(|only| only == name);
        let (samples, instances) = (self.samples.into(), self.instances as usize);
        let of_events = |mut subjects: Vec<Subject>| {
            subjects.retain(|subject| wanted(subject.name));
            measure::measure(&mut subjects, events, samples)
        };
        let of_crowd = |workload| crowd::measure(workload, instances, samples, wanted);
        #[cfg(feature = "bevy")]
        let of_swings =
            |workload| bevy::swings::measure(workload, instances.div_ceil(10), samples, wanted);
        match workload {
            Workload::Flat => of_events(events::flat(events)),
            Workload::Nested => of_events(events::nested(events)),
            Workload::CrowdIdle => of_crowd(crowd::Workload::Idle),
            Workload::CrowdSparse => of_crowd(crowd::Workload::Sparse),
            Workload::CrowdJitter => of_crowd(crowd::Workload::Jitter),
            Workload::CrowdChaos => of_crowd(crowd::Workload::Chaos),
            Workload::CrowdClips => of_crowd(crowd::Workload::Clips),
            Workload::CrowdHooks => of_crowd(crowd::Workload::Hooks),
            Workload::CrowdCharacter => of_crowd(crowd::Workload::Character),
            Workload::CrowdFeatures => of_crowd(crowd::Workload::Feature(part)),
            #[cfg(feature = "bevy")]
            Workload::BevyIdle => of_swings(bevy::swings::Workload::Idle),
            #[cfg(feature = "bevy")]
            Workload::BevyFading => of_swings(bevy::swings::Workload::Fading),
            #[cfg(feature = "bevy")]
            Workload::BevyGuards => of_swings(bevy::swings::Workload::Guards),
            #[cfg(feature = "bevy")]
            Workload::BevyCrowd => bevy::walkers::measure(instances, samples, wanted),
        }
    }

    fn run(&self) -> Result<(), String> {
        let mut crowds = Vec::new();
        let is_wanted = |workload: &Workload| match self.workloads.is_empty() {
            true => *workload != Workload::CrowdFeatures,
            false => self.workloads.contains(workload),
        };
        for (workload, name) in Workload::parts().filter(|((workload, _), _)| is_wanted(workload)) {
            let figures =
                self.measure(workload, EVENTS).map_err(|error| format!("in {name}, {error}"))?;
            if figures.is_empty() {
                continue;
            }
            (if self.json { report::json } else { report::table })(&name, &figures);
            if name.starts_with("crowd") && figures[0].subject == "hand" {
                crowds.push((name, figures));
            }
        }
        let Some(path) = &self.chart else { return Ok(()) };
        crowd::bars::svg(&crowds, self.instances as usize)
            .and_then(|svg| Ok(std::fs::write(path, svg)?))
            .map_err(|error| format!("cannot draw {}: {error}", path.display()))
    }
}

fn main() -> ExitCode {
    if let Err(error) = Cli::parse().run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

#[test]
fn the_subjects_of_every_workload_agree() {
    // Not a multiple of the SIMD width, so that the leftover lanes are tested too.
    let cli = Cli::parse_from(["bench", "--samples", "10", "--instances", "1003"]);
    for (workload, _) in Workload::parts() {
        let figures = cli.measure(workload, 5_000).unwrap();
        let subjects = figures.iter().filter(|figure| figure.subject != "fyrox").count();
        let expected = match workload.0 {
            Workload::CrowdCharacter | Workload::CrowdFeatures => 3,
            Workload::CrowdSparse | Workload::CrowdHooks => 6,
            _ if figures[0].subject == "plugin" => 2,
            _ => 5,
        };
        assert_eq!(subjects, expected);
    }
}
