//! Why each transition did or did not fire in the last call.
//!
//! All of it is read from what the observer heard. Nothing here evaluates a rule.

use std::collections::{BTreeMap, HashMap};

use kinestate_compiler::Compiled;
use kinestate_compiler::scenario::LogKind;
use kinestate_compiler::text::{self, printable};
use kinestate_core::tables::{
    EventId, Id, InputId, Operand, RegionId, RowId, Span, StateId, Target,
};
use kinestate_core::time::Micros;
use kinestate_core::{Note, Outcome, Round, Verdict};

use crate::explain::Explainer;
use crate::play::Entry;

/// One round, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    /// What the round was for, and what came of it.
    pub title: String,
    /// The rows, in the order in which the round would ask them.
    pub rows: Vec<Answer>,
}

/// What came of one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The row.
    pub row: RowId,
    /// Its two ends: `idle → run`.
    pub name: String,
    /// Whether it was taken, or ran its actions.
    pub fired: bool,
    /// Why, or why not.
    pub reason: String,
}

/// What the calls so far have left, as far as that explains the next one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    active: BTreeMap<RegionId, StateId>,
    /// When each trigger last turned false, and the row that used it.
    drops: HashMap<InputId, (Micros, Option<RowId>)>,
    /// The rows that the round under way has found enabled.
    enabled: Vec<RowId>,
}

impl Past {
    /// That of a machine of which only the active states are known.
    pub(crate) fn of(compiled: &Compiled, active: impl Iterator<Item = StateId>) -> Self {
        Self {
            active: active.map(|state| (compiled.tables.state(state).region, state)).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn forget_trigger(&mut self, trigger: InputId) {
        self.drops.remove(&trigger);
    }

    /// Takes in one entry of a call that was made at `now`.
    pub(crate) fn hear(&mut self, compiled: &Compiled, entry: Entry, now: Micros) {
        let tables = &compiled.tables;
        match entry {
            Entry::Log(entry) if !matches!(entry.kind, LogKind::Do | LogKind::Cue) => {
                let state = StateId::new(entry.index as usize);
                match entry.kind {
                    LogKind::Enter | LogKind::Resume => {
                        self.active.insert(tables.state(state).region, state)
                    }
                    _ => self.active.remove(&tables.state(state).region),
                };
            }
            Entry::Note(Note::Round(_)) => self.enabled.clear(),
            Entry::Note(Note::Asked { row, verdict: Verdict::Enabled, .. }) => {
                self.enabled.push(row)
            }
            Entry::Note(Note::TriggerDropped { input, used }) => {
                let names_it = |row: &RowId| {
                    tables.rows[row.index()].triggers.of(&tables.trigger_lists).contains(&input)
                };
                self.drops.insert(
                    input,
                    (now, self.enabled.iter().copied().find(names_it).filter(|_| used)),
                );
            }
            _ => {}
        }
    }

    /// Each round of a call that followed it. With a `subject`, all rows from and to that state.
    pub(crate) fn explain(
        mut self,
        compiled: &Compiled,
        entries: &[Entry],
        now: Micros,
        subject: Option<StateId>,
    ) -> Vec<Account> {
        let (mut accounts, mut hearing) = (Vec::new(), None);
        for &entry in entries {
            match (entry, &mut hearing) {
                (Entry::Note(Note::Round(round)), _) => {
                    hearing = Some(Hearing::new(compiled, round, self.active.clone()))
                }
                (Entry::Note(Note::RoundEnded(outcome)), Some(hearing)) => {
                    accounts.push(hearing.account(outcome, subject))
                }
                (Entry::Note(note), Some(hearing)) => hearing.hear(note, &self),
                _ => {}
            }
            self.hear(compiled, entry, now);
        }
        accounts
    }
}

/// A row that ended a search.
struct Winner {
    row: RowId,
    /// The state that it was asked for, or else the outermost one that it left.
    state: StateId,
    /// Whether it only ended the list of an `__any__`.
    barred: bool,
}

/// One round, as it is heard.
struct Hearing<'c> {
    explain: Explainer<'c>,
    round: Round,
    /// As the round began.
    active: BTreeMap<RegionId, StateId>,
    reads: Vec<(Operand, u32)>,
    asked: HashMap<RowId, (bool, String)>,
    winners: Vec<Winner>,
}

impl<'c> Hearing<'c> {
    fn new(compiled: &'c Compiled, round: Round, active: BTreeMap<RegionId, StateId>) -> Self {
        Self {
            explain: Explainer(compiled),
            round,
            active,
            reads: Vec::new(),
            asked: HashMap::new(),
            winners: Vec::new(),
        }
    }

    fn hear(&mut self, note: Note, past: &Past) {
        let (explain, compiled) = (self.explain, self.explain.0);
        match note {
            Note::Read { operand, bits } => self.reads.push((operand, bits)),
            Note::Asked { row, state, time, verdict } => {
                let written = &compiled.tables.rows[row.index()];
                let fired = verdict == Verdict::Enabled;
                let reason = match written.target {
                    _ if !fired => {
                        explain.refusal(verdict, (state, time), &self.reads)
                            + &self.dropped_triggers(verdict, past)
                    }
                    Target::None => format!("ran its actions: {}", explain.cause(row)),
                    _ => format!("taken: {}", explain.cause(row)),
                };
                let barred = verdict == Verdict::AlreadyActive
                    && compiled.origins.rows[row.index()].state.is_none();
                let goes_on = written.target == Target::None && written.event == EventId::UPDATE;
                self.winners.extend((barred || (fired && !goes_on)).then_some(Winner {
                    row,
                    state,
                    barred,
                }));
                self.asked.insert(row, (fired, reason));
                self.reads.clear();
            }
            Note::Dropped(row) => {
                let reason = "enabled, but dropped: it would leave a state inside which this round has moved";
                self.asked.insert(row, (false, reason.into()));
            }
            Note::Moving { left: Some(left), .. } => {
                if let Some(winner) = self
                    .winners
                    .last_mut()
                    .filter(|winner| compiled.tables.holds(left, winner.state))
                {
                    winner.state = left;
                }
            }
            _ => {}
        }
    }

    /// When the triggers that a failed test found false were last true.
    fn dropped_triggers(&self, verdict: Verdict, past: &Past) -> String {
        let Verdict::Failed(test) = verdict else { return String::new() };
        let dropped = |(operand, bits)| {
            let Operand::Flag(trigger) = operand else { return None };
            let &(time, user) = past.drops.get(&trigger).filter(|_| bits == 0)?;
            let how =
                user.map_or("unused".into(), |row| format!("used by {}", self.explain.row(row)));
            let name = printable(self.explain.0.names.inputs.name(trigger.index()));
            Some(format!(" ({name} had already dropped at {}, {how})", text::time(time)))
        };
        self.explain.read_by(test, &self.reads).into_iter().filter_map(dropped).collect()
    }

    fn account(&self, outcome: Outcome, subject: Option<StateId>) -> Account {
        let (explain, tables) = (self.explain, &self.explain.0.tables);
        let mut rows = Vec::new();
        self.rows_in_order(tables.roots, &mut rows);
        let all = (0..tables.rows.len()).map(RowId::new);
        match subject {
            Some(subject) => {
                rows.extend(all.filter(|&row| self.active_source(row).is_none()));
                rows.retain(|&row| self.concerns(row, subject));
            }
            None if outcome == Outcome::NotInTable => {
                rows = all.filter(|&row| self.is_on_the_event(row)).collect()
            }
            None => rows.retain(|&row| self.is_on_the_event(row)),
        }
        let answer = |row| {
            let (fired, reason) = self
                .asked
                .get(&row)
                .cloned()
                .unwrap_or_else(|| (false, format!("not asked: {}", self.why_not_asked(row))));
            Answer { row, name: explain.row(row), fired, reason }
        };
        let mut title = self.title(outcome);
        if let Some(subject) = subject.filter(|_| rows.is_empty()) {
            title += &format!("; no transition leads from or to {}", explain.state(subject));
        }
        Account { title, rows: rows.into_iter().map(answer).collect() }
    }

    fn title(&self, outcome: Outcome) -> String {
        let explain = self.explain;
        match self.round {
            Round::Start => "start: the initial states were entered".into(),
            Round::Request(state) => {
                format!("request {}: taken, whatever the table says", explain.state(state))
            }
            Round::Restart(state) => {
                format!("restart {}: taken, whatever the table says", explain.state(state))
            }
            Round::Event(event) => format!("event {}: {outcome}", explain.event(event)),
            Round::Done(state) => {
                format!("{} of {}: {outcome}", explain.event(EventId::DONE), explain.state(state))
            }
            Round::Update if outcome == Outcome::Taken => "update pass: taken".into(),
            Round::Update if self.asked.is_empty() => "update pass: no transition was asked".into(),
            Round::Update => "update pass: no state changed".into(),
        }
    }

    fn rows_in_order(&self, regions: Span<RegionId>, rows: &mut Vec<RowId>) {
        let tables = &self.explain.0.tables;
        for (region, &state) in
            regions.ids().filter_map(|region| Some((region, self.active.get(&region)?)))
        {
            let (wildcards, state) = (tables.region(region).wildcards, tables.state(state));
            rows.extend(wildcards.interrupts.ids().chain(state.rows.interrupts.ids()));
            self.rows_in_order(state.regions, rows);
            rows.extend(state.rows.plain.ids().chain(wildcards.plain.ids()));
        }
    }

    fn is_on_the_event(&self, row: RowId) -> bool {
        let (event, origin) = (
            self.explain.0.tables.rows[row.index()].event,
            self.explain.0.origins.rows[row.index()],
        );
        match self.round {
            Round::Update => event == EventId::UPDATE,
            Round::Event(sent) => event == sent,
            Round::Done(state) => event == EventId::DONE && origin.state == Some(state),
            Round::Start | Round::Request(_) | Round::Restart(_) => false,
        }
    }

    /// Whether `row` leads out of `subject` or of something inside it, or into it.
    fn concerns(&self, row: RowId, subject: StateId) -> bool {
        let (tables, origin) = (&self.explain.0.tables, self.explain.0.origins.rows[row.index()]);
        let from_it = match origin.state {
            Some(source) => tables.holds(subject, source),
            None => self.active_source(row).is_some_and(|source| tables.holds(subject, source)),
        };
        from_it
            || matches!(tables.rows[row.index()].target, Target::State(route, _) if tables.holds(subject, route.target))
    }

    /// The state for which `row` could be asked, if that was active as the round began.
    fn active_source(&self, row: RowId) -> Option<StateId> {
        let origin = self.explain.0.origins.rows[row.index()];
        self.active
            .get(&origin.region)
            .copied()
            .filter(|&active| origin.state.is_none_or(|source| source == active))
    }

    fn why_not_asked(&self, row: RowId) -> String {
        let (explain, compiled) = (self.explain, self.explain.0);
        let (tables, origin) = (&compiled.tables, compiled.origins.rows[row.index()]);
        let Some(source) = self.active_source(row) else {
            return origin.state.map_or("its region had no active state".into(), |state| {
                format!("{} was not active", explain.state(state))
            });
        };
        if !self.is_on_the_event(row) {
            return match tables.rows[row.index()].event {
                EventId::UPDATE => "it waits for an update".into(),
                event => format!("it waits for {}", explain.event(event)),
            };
        }
        let stands_in_the_way = |winner: &&Winner| match winner.barred {
            true => origin.state.is_none() && winner.state == source,
            false => tables.holds(winner.state, source) || tables.holds(source, winner.state),
        };
        match self.winners.iter().find(stands_in_the_way) {
            Some(winner) if winner.barred => format!(
                "{} holds with its target active, which ends this list",
                explain.row(winner.row)
            ),
            Some(winner) => format!("{} won instead", explain.row(winner.row)),
            None => format!("{} was entered during this update", explain.state(source)),
        }
    }
}
