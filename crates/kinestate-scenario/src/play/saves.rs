//! Saving and restoring a session, and moving it to an edited machine.

use kinestate::why::CallTrace;
use kinestate::{Chart, Dropped, Save, Value};
use kinestate_compiler::document::Literal;

use super::expect::as_value;
use super::journal::Journal;
use super::session::{Checkpoint, Session};

impl Session {
    /// The instance, with the scenario's clock and all its held values.
    pub fn save(&self) -> Save {
        let others = self.others.iter().map(|(name, value)| (name.as_str(), as_value(value)));
        Save::of(&self.instance).in_scenario(self.time, others)
    }

    /// Takes the state in `save`, catches up with any edit of the machine, and reports it.
    pub fn load(&mut self, save: &Save) -> Vec<Dropped> {
        let dropped = save.restore_with(&mut self.instance, &mut self.journal);
        let (time, others) = save.scenario();
        let literal = |value: Value<'_>| match (value.as_number(), value.as_bool()) {
            (Some(number), _) => Literal::Number(number),
            (_, Some(flag)) => Literal::Bool(flag),
            _ => Literal::Text(value.as_text().unwrap_or_default().into()),
        };
        (self.time, self.others) =
            (time, others.map(|(name, value)| (name.into(), literal(value))).collect());
        self.forget_last_call();
        dropped
    }

    /// Moves to an edited chart, catches up with the edit, and reports it. Guards keep their answers.
    pub fn reload(&mut self, chart: &Chart) -> Vec<Dropped> {
        let old = std::mem::replace(&mut self.journal, Journal::new(chart));
        for (guard, answers) in self.instance.chart().guards().zip(old.answers) {
            if let Some(index) = chart.compiled().names.guards.find(guard.name()) {
                self.journal.answers[index] = answers;
            }
        }
        let dropped = self.instance.reload_with(chart, &mut self.journal);
        self.log.clear();
        self.forget_last_call();
        dropped
    }

    pub(super) fn checkpoint(&mut self, name: &str) {
        let checkpoint = Checkpoint {
            snapshot: self.instance.snapshot(),
            time: self.time,
            others: self.others.clone(),
        };
        self.saves.insert(name.into(), checkpoint);
    }

    pub(super) fn restore(&mut self, name: &str) {
        let Some(Checkpoint { snapshot, time, others }) = self.saves.get(name) else { return };
        self.instance.restore(snapshot);
        (self.time, self.others) = (*time, others.clone());
        self.forget_last_call();
    }

    pub(super) fn forget_last_call(&mut self) {
        self.journal.entries.clear();
        self.trace = CallTrace::at(self.time);
    }
}
