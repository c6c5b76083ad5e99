use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use kinestate_compiler::scenario::machine_line;
use kinestate_compiler::text::{closest, quote};
use kinestate_core::tables::{StateIndex, TableIndex, without_root};
use kinestate_verify::reach::{BOUND, Reach, reach};

use crate::files::Entity;
use crate::status::{BAD, Ending, ExitStatus, Stop, output, shown};

/// Find a scenario that gets a machine to a state, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
The search sets inputs, sends events, answers guards and lets time pass. It never uses `request`.

Examples:
  kinestate reach boss.fsm.json Brain/fight/roar
  kinestate reach boss.fsm.json roar > roar.scenario      the end of a path does, if it is unique

Exit status: 0 it printed a scenario; 1 there is none, or the search gave up.")]
pub(crate) struct ReachArgs {
    /// A machine file, or an ESEngine scene or prefab
    machine: PathBuf,
    /// The path of the state to get to
    state: String,
    /// Give up after this many steps, each about one transition asked
    #[arg(long, value_name = "STEPS", default_value_t = BOUND)]
    bound: u64,
    #[command(flatten)]
    entity: Entity,
}

impl ReachArgs {
    pub(crate) fn run(self) -> Ending {
        let chart = self.entity.load(&self.machine)?;
        let states = &chart.compiled().names.states;
        let goal = self.goal(states.iter())?;
        let mut progress = SearchProgress::new(self.bound);
        let found = reach(&chart, goal, self.bound, &mut |steps| progress.show(steps));
        progress.clear();

        let (mut out, goal) = (output(), quote(states.name(goal.index())));
        let status =
            if matches!(found, Reach::Scenario(_)) { ExitStatus::Fine } else { ExitStatus::Failed };
        match found {
            Reach::Scenario(lines) => write!(out, "{}\n{lines}", machine_line(&self.machine))?,
            Reach::Never(reason) => {
                writeln!(out, "{BAD}unreachable{BAD:#}: nothing can reach {goal}: {reason}")?
            }
            Reach::Unprovable(reason) => writeln!(
                out,
                "{BAD}undecided{BAD:#}: the search found no scenario for {goal}, and cannot prove that there is none: {reason}"
            )?,
            Reach::OutOfSteps => writeln!(
                out,
                "{BAD}undecided{BAD:#}: the search for {goal} stopped at its bound, with neither a scenario nor a proof; \
                 a larger `--bound` may decide it"
            )?,
        }
        out.flush()?;
        Ok(status)
    }

    fn goal<'n>(&self, paths: impl Iterator<Item = &'n str> + Clone) -> Result<StateIndex, Stop> {
        let wanted = without_root(&self.state);
        let ends_so = |(_, path): &(usize, &str)| {
            path.strip_suffix(&self.state).is_some_and(|start| start.ends_with('/'))
        };
        let whole = paths.clone().position(|path| path == wanted);
        let endings: Vec<_> = paths.clone().enumerate().filter(ends_so).take(2).collect();
        let advice = match (whole, &endings[..]) {
            (Some(index), _) | (None, &[(index, _)]) => return Ok(StateIndex::new(index)),
            (None, [(_, one), (_, other)]) => Some(format!("{} or {}", quote(one), quote(other))),
            (None, _) => {
                let names = paths.clone().filter_map(|path| path.rsplit('/').next());
                closest(wanted, paths).or_else(|| closest(wanted, names)).map(quote)
            }
        };
        let advice = advice.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
        Err(Stop::Message(format!(
            "{} has no state {}{advice}",
            shown(&self.machine),
            quote(&self.state)
        )))
    }
}

/// Says on standard error how far a search has got, once it has taken a while.
struct SearchProgress {
    bound: u64,
    last: Instant,
    /// On a terminal one line is rewritten. Elsewhere lines pile up, so they are rarer.
    rewrites: bool,
    has_shown: bool,
}

impl SearchProgress {
    fn new(bound: u64) -> Self {
        Self { bound, last: Instant::now(), rewrites: io::stderr().is_terminal(), has_shown: false }
    }

    fn show(&mut self, steps: u64) {
        if self.last.elapsed() >= Duration::from_millis(if self.rewrites { 200 } else { 1000 }) {
            (self.last, self.has_shown) = (Instant::now(), true);
            let percent = (steps as f64 / self.bound as f64 * 100.0).min(100.0);
            let end = if self.rewrites { '\r' } else { '\n' };
            _ = write!(io::stderr(), "searching: {steps} steps, {percent:.0}% of the limit{end}");
        }
    }

    fn clear(self) {
        if self.rewrites && self.has_shown {
            _ = write!(io::stderr(), "{:60}\r", "");
        }
    }
}
