use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use kinestate::Chart;
use kinestate_compiler::art::is_art;
use kinestate_compiler::{normalise, plain_path};
use kinestate_import::{
    AssetOptions, Imported, ImportedMachine, art, file_stem, import_asset, is_asset,
};

use crate::files::{self, TrackedFiles};
use crate::status::{Ending, ExitStatus, Stop, output, shown, warn};

/// Convert a Unity controller, a Mermaid state diagram or ESEngine's machines to machine files, or
/// start a machine from an Aseprite sheet or a glTF model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate import Hero.controller -o machines/      Hero.fsm.json, with its clips in Hero-clips/
  kinestate import guard.esfsm                       guard.fsm.json, beside it
  kinestate import door.mmd                          door.fsm.json, beside the diagram
  kinestate import design.md -o machines/            a machine for each state diagram in it
  kinestate import level.esscene                     ENTITY.fsm.json for each, beside the scene
  kinestate import level.esscene -o machines/
  kinestate import level.esscene --entity Door -o door.fsm.json
  kinestate import hero.json                         hero.fsm.json, with a state for each tag
  kinestate import hero.glb                          the same for each animation")]
pub(crate) struct ImportArgs {
    /// Unity's .controller or .overrideController; a Mermaid diagram, or Markdown with diagrams in it;
    /// ESEngine's .esfsm, .esanimator, .esanim, .esscene or .esprefab; a sheet's .json, a .gltf or a
    /// .glb; `-` for standard input
    file: PathBuf,
    /// The folder to write to or, for one machine, a .json file. By default, the folder of FILE
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Take only the machine of this entity, or the diagram of this name
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,
    /// The frame rate of the clips inside a Unity project's models, which Unity does not record
    #[arg(long, value_name = "RATE", value_parser = frame_rate)]
    #[arg(default_value_t = AssetOptions::default().model_frame_rate)]
    model_fps: f32,
}

fn frame_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.parse().ok().filter(|rate| (1.0..=1000.0).contains(rate));
    rate.ok_or("expected a number from 1 to 1000")
}

impl ImportArgs {
    pub(crate) fn run(self) -> Ending {
        let Imported { machines, warnings, errors } = self.convert()?;
        warn(&warnings);
        warn(&errors);
        let paths = self.paths(&machines)?;
        let timelines: Vec<_> = (machines.iter().flat_map(|machine| &machine.timelines))
            .map(|timeline| (self.output_folder().join(&timeline.path), &timeline.text))
            .collect();
        if !self.force {
            let all = paths.iter().chain(timelines.iter().map(|(path, _)| path));
            files::require_free(all.map(PathBuf::as_path), "`--force` replaces it")?;
        }
        let mut out = output();
        for (path, text) in &timelines {
            files::write(path, text.as_bytes(), self.force)?;
            writeln!(out, "wrote {}", shown(path))?;
        }
        let mut status = if errors.is_empty() { ExitStatus::Fine } else { ExitStatus::CouldNotRun };
        for (machine, path) in machines.iter().zip(&paths) {
            files::write(path, machine.text.as_bytes(), self.force)?;
            writeln!(out, "wrote {}", shown(path))?;
            out.flush()?;
            // Its timelines may be missing, or out of reach from this folder.
            if let Err(error) = Chart::load(path) {
                warn(error.diagnostics());
                status = status.max(ExitStatus::Failed);
            }
        }
        Ok(status)
    }

    fn convert(&self) -> Result<Imported, Stop> {
        if is_asset(&self.file) {
            let options = AssetOptions { model_frame_rate: self.model_fps };
            return Ok(import_asset(&self.file, &mut &mut TrackedFiles::default(), options)?);
        }
        let source = files::read(&self.file)?;
        Ok(match is_art(&source) {
            true => art::import(&source, &self.spelling()?)?,
            false => kinestate_import::import(&source, self.entity.as_deref())?,
        })
    }

    /// The one file to write, if `--output` names a file.
    fn output_file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")))
    }

    fn output_folder(&self) -> &Path {
        let folder = self.output_file().map_or(self.output.as_deref(), Path::parent);
        folder.or(self.file.parent()).unwrap_or(Path::new(""))
    }

    /// The path of the input, as a machine in the output folder names it.
    fn spelling(&self) -> Result<String, Stop> {
        if self.file == Path::new("-") {
            return Err(Stop::Message(
                "a machine names its sheet by path, so give the file and not `-`".into(),
            ));
        }
        let absolute = |path: &Path| {
            std::path::absolute(Path::new(".").join(path)).map(|path| normalise(&path))
        };
        let (file, folder) = (absolute(&self.file)?, absolute(self.output_folder())?);
        Ok(plain_path(&pathdiff::diff_paths(&file, folder).unwrap_or(file).to_string_lossy()))
    }

    fn paths(&self, machines: &[ImportedMachine]) -> Result<Vec<PathBuf>, Stop> {
        if let Some(output) = self.output_file() {
            return match machines.len() {
                1 => Ok(vec![output.to_owned()]),
                count => Err(Stop::Message(format!(
                    "{count} machines need a folder to go to; or choose one with `--entity`"
                ))),
            };
        }
        // Some file systems ignore letter case, so names must differ by more than that.
        let mut taken = HashSet::new();
        let path = |(index, machine): (usize, &ImportedMachine)| {
            let mut name = file_stem(&machine.name);
            while !taken.insert(name.to_lowercase()) {
                name = format!("{name}-{}", index + 1);
            }
            self.output_folder().join(name + ".fsm.json")
        };
        Ok(machines.iter().enumerate().map(path).collect())
    }
}
