use std::io::Write;
use std::path::PathBuf;

use kinestate_compiler::text::quote;
use kinestate_diagram::plot::{MAX_LANES, PlotData};
use kinestate_scenario::Script;

use crate::files::{self, Entity};
use crate::png;
use crate::status::{Ending, ExitStatus, Stop, shown};

/// Draw each property over a scenario's time, above the states of each layer and the cues
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate plot hero.fsm.json jump.scenario -o jump.svg
  kinestate plot hero.fsm.json jump.scenario -o tint.png --property Sprite.color")]
pub(crate) struct PlotArgs {
    /// A machine file, or an ESEngine scene or prefab
    machine: PathBuf,
    /// The scenario to play, or `-` for standard input. Its `expect` lines are not checked
    scenario: PathBuf,
    /// The picture to write: an .svg or a .png, or `-` for an SVG on standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw only the properties whose path holds this text. It may be given several times
    #[arg(long = "property", value_name = "TEXT")]
    properties: Vec<String>,
    #[command(flatten)]
    entity: Entity,
}

impl PlotArgs {
    pub(crate) fn run(self) -> Ending {
        let format = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        if format != "svg" && format != "png" && self.output != *"-" {
            return Err(Stop::Message(format!("{} must end in .svg or .png", shown(&self.output))));
        }
        let chart = self.entity.load(&self.machine)?;
        if let Some(unknown) = self
            .properties
            .iter()
            .find(|text| !chart.properties().any(|known| known.name().contains(*text)))
        {
            return Err(Stop::Message(format!(
                "no property of {} holds {}",
                shown(&self.machine),
                quote(unknown)
            )));
        }
        let script = Script::new(files::read(&self.scenario)?, &chart)?;
        let wanted = |path: &str| {
            self.properties.is_empty() || self.properties.iter().any(|text| path.contains(text))
        };
        let recording = PlotData::of(&script, wanted);
        if recording.left_out > 0 {
            let note = format!(
                "only the first {MAX_LANES} properties and layers are drawn; `--property` chooses others"
            );
            _ = writeln!(anstream::stderr(), "{note}");
        }
        let svg =
            recording.to_svg().map_err(|error| Stop::Message(format!("cannot draw: {error}")))?;
        let picture = if format == "png" { png::render(&svg)? } else { svg.into() };
        files::write(&self.output, &picture, true)?;
        Ok(ExitStatus::Fine)
    }
}
