use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use kinestate_diagram::graph::{self, Diagram};

use crate::files::{self, Entity};
use crate::png;
use crate::status::{Ending, ExitStatus, Stop, shown};

/// Draw a machine's states and transitions as SVG, PNG, Mermaid or DOT
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate graph hero.fsm.json -o hero.svg
  kinestate graph hero.fsm.json -o hero.png --theme dark
  kinestate graph hero.fsm.json --format mermaid")]
pub(crate) struct GraphArgs {
    /// A machine file, a Unity controller, or an ESEngine machine, scene or prefab
    machine: PathBuf,
    /// The file to write: .svg, .png, .mmd, .mermaid, .md, .dot or .gv; `-` for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// What to write [default: what the file's extension says, or svg on standard output]
    #[arg(long)]
    format: Option<Format>,
    /// The colours. With `auto` an SVG follows its viewer, and a PNG or DOT is light
    #[arg(long, default_value = "auto")]
    theme: Theme,
    #[command(flatten)]
    entity: Entity,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Png,
    Mermaid,
    Dot,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Theme {
    Auto,
    Light,
    Dark,
}

impl GraphArgs {
    pub(crate) fn run(self) -> Ending {
        let format = self.format()?;
        let theme = match self.theme {
            Theme::Auto => graph::DiagramTheme::Auto,
            Theme::Light => graph::DiagramTheme::Light,
            Theme::Dark => graph::DiagramTheme::Dark,
        };
        let diagram = Diagram::of(&self.entity.load(&self.machine)?);
        let svg = || {
            diagram.to_svg(theme).map_err(|error| {
                let machine = shown(&self.machine);
                Stop::Message(format!(
                    "cannot draw {machine}: {error}; `--format dot` has no limit"
                ))
            })
        };
        let is_markdown = extension(&self.output) == "md";
        let contents = match format {
            Format::Svg => svg()?.into(),
            Format::Png => png::render(&svg()?)?,
            Format::Mermaid if is_markdown => {
                format!("```mermaid\n{}```\n", diagram.to_mermaid(theme)).into()
            }
            Format::Mermaid => diagram.to_mermaid(theme).into(),
            Format::Dot => diagram.to_dot(theme).into(),
        };
        files::write(&self.output, &contents, true)?;
        Ok(ExitStatus::Fine)
    }

    fn format(&self) -> Result<Format, Stop> {
        let file = Some(&self.output).filter(|path| *path != "-");
        match (self.format, file) {
            (Some(Format::Png), None) if io::stdout().is_terminal() => {
                Err(Stop::Message("a terminal cannot show a PNG; name a file with `-o`".into()))
            }
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Svg),
            (None, Some(path)) => match extension(path).as_str() {
                "svg" => Ok(Format::Svg),
                "png" => Ok(Format::Png),
                "mmd" | "mermaid" | "md" => Ok(Format::Mermaid),
                "dot" | "gv" => Ok(Format::Dot),
                _ => Err(Stop::Message(format!(
                    "{} must end in .svg, .png, .mmd, .mermaid, .md, .dot or .gv, \
                     unless `--format` says what to write",
                    shown(path)
                ))),
            },
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
