use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use kinestate::{Chart, Save};
use kinestate_compiler::text::printable_json;

use crate::files::{self, Entity, ScriptLoader, TrackedFiles};
use crate::live::{LivePlayer, WatchedMachine};
use crate::player::ScenarioPlayer;
use crate::status::{Ending, ExitStatus, Output, Stop, output, report, warn};
use crate::watch::{Watcher, announce_waiting};
use crate::{interrupt, prompt};

/// Play a scenario on a machine, or drive the machine from a prompt
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate run hero.fsm.json                        a prompt, with completion and history
  kinestate run hero.fsm.json jump.scenario          a readable trace
  kinestate run hero.fsm.json jump.scenario --why    also why each transition did or did not fire
  kinestate run hero.fsm.json --watch                a prompt that takes in each edit of the file
  kinestate run jump.scenario                        the same, on the machine that it names
  echo 'update 1s' | kinestate run hero.fsm.json --json")]
pub(crate) struct RunArgs {
    /// A machine file, or an ESEngine scene or prefab
    machine: PathBuf,
    /// The scenario to play. Without one, or with `-`, standard input
    scenario: Option<PathBuf>,
    /// Print one JSON object for each call, in place of the readable trace
    #[arg(long)]
    json: bool,
    /// Explain each transition that is asked: taken, or which test failed and with what values
    #[arg(long)]
    why: bool,
    /// Begin from this save, in place of starting the machine
    #[arg(long, value_name = "FILE")]
    restore: Option<PathBuf>,
    /// Write the instance to this file after the last line, or at Ctrl-C. With `-`, the trace goes to standard error
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Follow the machine and its timelines: reload the running machine, or play a scenario file again
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    entity: Entity,
}

impl RunArgs {
    pub(crate) fn run(self) -> Ending {
        let names_its_machine = self.scenario.is_none()
            && self.machine.extension().is_some_and(|extension| extension == "scenario");
        let (machine, scenario) = match &self.scenario {
            _ if names_its_machine => (None, &*self.machine),
            scenario => (Some(&*self.machine), scenario.as_deref().unwrap_or(Path::new("-"))),
        };
        if scenario == "-" && self.restore.as_deref() == Some(scenario) {
            let message = "standard input cannot be both the save and the scenario";
            return Err(Stop::Message(message.into()));
        }
        let save = self.restore.as_deref().map(files::read_save).transpose()?;
        if scenario == "-" && (self.watch || io::stdin().is_terminal()) {
            return self.run_live(save.as_ref());
        }
        if !self.watch {
            return self.run_once(machine, scenario, save.as_ref(), &mut TrackedFiles::default());
        }
        let mut watcher = Watcher::new()?;
        loop {
            let mut tracked = TrackedFiles::default();
            match self.run_once(machine, scenario, save.as_ref(), &mut tracked) {
                ending @ (Ok(ExitStatus::Interrupted) | Err(Stop::Output(_))) => return ending,
                ending => report(ending),
            };
            announce_waiting()?;
            watcher.wait(|| tracked.folders(), || tracked.has_changed());
        }
    }

    fn run_once(
        &self,
        machine: Option<&Path>,
        scenario: &Path,
        save: Option<&Save>,
        tracked: &mut TrackedFiles,
    ) -> Ending {
        let chart =
            machine.map(|machine| self.entity.load_tracked(machine, tracked)).transpose()?;
        let script = ScriptLoader::new(&self.entity, chart, tracked).load(scenario)?;
        if machine.is_none() {
            warn(script.chart.warnings());
        }
        let mut player = self.player(&script.chart)?;
        let _catcher = if self.save.is_some() { Some(interrupt::catch()?) } else { None };
        player.play(save, &script, self.save.is_some())?;
        let status = self.finish(&mut player)?;
        // Nobody would see another run.
        if self.watch && self.save.is_none() && player.out.is_closed() {
            return Err(io::Error::from(io::ErrorKind::BrokenPipe).into());
        }
        Ok(status)
    }

    fn run_live(&self, save: Option<&Save>) -> Ending {
        let (stdin, mut tracked) = (files::stdin(), TrackedFiles::default());
        let player = self.player(&self.entity.load_tracked(&self.machine, &mut tracked)?)?;
        let watched = self.watch.then(|| WatchedMachine {
            path: self.machine.clone(),
            entity: self.entity.clone(),
            tracked,
        });
        let live = LivePlayer::new(player, watched);
        let _catcher = interrupt::catch()?;
        live.with(|player| player.start(save))?;
        let played =
            if stdin.is_terminal() { prompt::interact(&live) } else { live.read_lines(stdin) };
        // The session is saved even if its input or output has failed.
        let finished = live.with(|player| Ok(self.finish(player)))?;
        played.and(finished)
    }

    /// Checks the path of `--save` first, so that no session is played only to be lost.
    fn player(&self, chart: &Chart) -> Result<ScenarioPlayer, Stop> {
        let out = match &self.save {
            Some(path) if path == "-" => Output::new(anstream::stderr()),
            Some(path) => files::require_save_slot(path).map(|()| output())?,
            None => output(),
        };
        Ok(ScenarioPlayer::new(chart, out, self.json, self.why))
    }

    fn finish(&self, player: &mut ScenarioPlayer) -> Ending {
        let ending = player.finish();
        if let Some(path) = &self.save {
            let save = format!("{:#}", player.session.save());
            let save: String = save.lines().map(|line| printable_json(line) + "\n").collect();
            files::write(path, save.as_bytes(), true)?;
        }
        ending
    }
}
