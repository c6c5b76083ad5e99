use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use kinestate::Save;
use kinestate_scenario::Session;

use crate::files::{self, Entity};
use crate::live::{Followed, Live};
use crate::player::Player;
use crate::prompt;
use crate::seen::Seen;
use crate::status::{Ending, Stop, report, warn};
use crate::watch::{Watcher, announce_waiting};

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
pub(crate) struct Args {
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
    /// Write the instance to this file after the last line
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Follow the machine and its timelines: reload the running machine, or play a scenario file again
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    entity: Entity,
}

impl Args {
    pub(crate) fn run(self) -> Ending {
        let save = self.restore.as_deref().map(files::read_save).transpose()?;
        let names_its_machine = self.scenario.is_none()
            && self.machine.extension().is_some_and(|extension| extension == "scenario");
        let (machine, scenario) = match &self.scenario {
            _ if names_its_machine => (None, &*self.machine),
            scenario => (Some(&*self.machine), scenario.as_deref().unwrap_or(Path::new("-"))),
        };
        if scenario == "-" && (self.watch || io::stdin().is_terminal()) {
            return self.run_live(save.as_ref());
        }
        if !self.watch {
            return self.run_once(machine, scenario, save.as_ref(), &mut Seen::default());
        }
        let mut watcher = Watcher::new()?;
        loop {
            let mut seen = Seen::default();
            match self.run_once(machine, scenario, save.as_ref(), &mut seen) {
                Err(Stop::Output(error)) => return Err(error.into()),
                ending => report(ending),
            };
            announce_waiting()?;
            watcher.wait(|| seen.folders(), || seen.has_changed());
        }
    }

    fn run_once(
        &self,
        machine: Option<&Path>,
        scenario: &Path,
        save: Option<&Save>,
        seen: &mut Seen,
    ) -> Ending {
        let chart = machine.map(|machine| self.entity.load_seen(machine, seen)).transpose()?;
        let script = self.entity.script(scenario, chart.as_ref(), seen)?;
        if chart.is_none() {
            warn(script.chart.warnings());
        }
        let mut player = Player::new(&script.chart, self.json, self.why);
        let status = player.play(save, &script)?;
        self.write_save(&player.session).map(|()| status)
    }

    fn run_live(&self, save: Option<&Save>) -> Ending {
        let mut seen = Seen::default();
        let player =
            Player::new(&self.entity.load_seen(&self.machine, &mut seen)?, self.json, self.why);
        let followed = self.watch.then(|| Followed {
            path: self.machine.clone(),
            entity: self.entity.clone(),
            seen,
        });
        let live = Live::new(player, followed);
        live.with(|player| player.start(save))?;
        if io::stdin().is_terminal() { prompt::converse(&live) } else { live.read_lines() }?;
        live.with(|player| Ok(self.write_save(&player.session).and_then(|()| player.finish())))?
    }

    fn write_save(&self, session: &Session) -> Result<(), Stop> {
        self.save.iter().try_for_each(|path| {
            files::write(path, format!("{:#}\n", session.save()).as_bytes(), true)
        })
    }
}
