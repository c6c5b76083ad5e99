//! Transitions that are never taken, or that a player can miss.

use kinestate_compiler::Code;
use kinestate_compiler::text::{self, quote};
use kinestate_core::Gate;
use kinestate_core::tables::{EventId, Id, InputId, InputKind, RowId, StateId, Target, Test};
use kinestate_core::time::Micros;

use super::Checker;
use crate::analysis::{Atom, Dead};
use kinestate_scenario::explain::Explainer;

/// The shortest time that a game at 30 Hz cannot step over.
pub(super) const SLOW_FRAME: Micros = 33_334;
/// How many of the rows inside a state are tried as the one that outranks its trigger.
const INNER_ROWS: usize = 256;

impl Checker<'_> {
    pub(super) fn check_rows(&mut self) {
        for row in self.model.rows() {
            match self.model.dead(row) {
                Some(dead) => self.report_dead(row, dead),
                None => {
                    self.check_window(row);
                    self.check_trigger(row);
                }
            }
            self.check_exit_time(row);
        }
    }

    fn report_dead(&mut self, row: RowId, dead: &Dead) {
        let never = |code, cause: &str, fix: &str| (code, cause.to_owned(), fix.to_owned());
        let (code, cause, fix) = match dead {
            Dead::Impossible => match self.window(row) {
                Some((after, before)) if before <= after => {
                    let cause = format!(
                        "its window closes at {} and opens at {}",
                        text::time(before),
                        text::time(after)
                    );
                    never(Code::ImpossibleCondition, &cause, "make `before` later than `after`")
                }
                _ => {
                    let cause = format!(
                        "{} cannot hold",
                        quote(&Explainer(self.model.compiled).cause(row))
                    );
                    never(
                        Code::ImpossibleCondition,
                        &cause,
                        "every test must hold at once; correct one, or join alternatives with `||`",
                    )
                }
            },
            Dead::TargetActive => never(
                Code::NeverTaken,
                "its target is active whenever its tests hold, and it may not re-enter",
                r#"choose another target; or, to enter it again, add an event, a trigger or `"reenter": true`"#,
            ),
            Dead::PushesActive => never(
                Code::NeverTaken,
                "the state that it pushes is active whenever its tests hold",
                "push another state, or remove `push`",
            ),
            Dead::NothingPushed => never(
                Code::NeverTaken,
                "nothing is ever suspended for it to resume",
                r#"give the transition that leads here `"push": true`"#,
            ),
            Dead::NeverDone => never(
                Code::NeverTaken,
                "`__done__` comes only to a state whose own regions have all finished",
                "put it on a state that holds states, and give each region there a transition to `__exit__`",
            ),
            Dead::Shadowed(rivals) => {
                let names: Vec<_> = rivals.iter().map(|&rival| self.row(rival)).collect();
                let cause = format!("whenever it could be, {} comes first", names.join(" or "));
                never(
                    Code::ShadowedTransition,
                    &cause,
                    "move it above the other, or narrow the other's tests",
                )
            }
        };
        let rival = if let Dead::Shadowed(rivals) = dead {
            rivals.first().map(|&rival| self.place(rival))
        } else {
            None
        };
        let cause = format!("{} is never taken: {cause}", self.row(row));
        if let Some((warning, rival)) = self.warn(code, self.place(row), cause, fix).zip(rival) {
            warning.related(rival, "this is asked first");
        }
    }

    /// The `after` and the `before` of a row that has a `before`.
    fn window(&self, row: RowId) -> Option<(Micros, Micros)> {
        let (mut after, mut before) = (0, None);
        for &test in self.model.row(row).tests.of(&self.model.tables.tests) {
            match test {
                Test::After(time) | Test::Reaches(time) => after = time,
                Test::Before(time) => before = Some(time),
                _ => {}
            }
        }
        Some((after, before?))
    }

    fn check_window(&mut self, row: RowId) {
        let Some((after, before)) = self.window(row) else { return };
        let length = before.saturating_sub(after);
        if length < SLOW_FRAME {
            let cause = format!(
                "the window of {} is open for {}, so a frame at 30 Hz can step over it",
                self.row(row),
                text::time(length)
            );
            self.warn(
                Code::ShortWindow,
                self.place(row),
                cause,
                "leave at least 34ms between `after` and `before`",
            );
        }
    }

    fn check_exit_time(&mut self, row: RowId) {
        let (model, tables) = (self.model, self.model.tables);
        for test in model.row(row).tests.ids() {
            // An `exitTime` of 0 is open at once with a timeline too.
            let Test::ExitTime(fraction @ 1..) = tables.tests[test.index()] else { continue };
            if model
                .sources(row)
                .iter()
                .all(|&state| tables.animation.gate(state, fraction) == Gate::Open)
            {
                let source =
                    model.origin(row).state.map_or("no state here has a".into(), |state| {
                        format!("{} has no", self.state(state))
                    });
                self.warn(
                    Code::ExitTimeWithoutTimeline,
                    self.origins.tests[test.index()].place,
                    format!("this `exitTime` is always open, because {source} timeline to follow"),
                    "to wait for a time, use `after`",
                );
            }
        }
    }

    fn check_trigger(&mut self, id: RowId) {
        let (model, tables, row) = (self.model, self.model.tables, self.model.row(id));
        let Some(parent) =
            model.origin(id).state.filter(|&state| tables.state(state).rows.plain.contains(id))
        else {
            return;
        };
        if row.event != EventId::UPDATE || tables.state(parent).regions.is_empty() {
            return;
        }
        let unbuffered =
            |trigger: &&InputId| tables.inputs[trigger.index()].kind == InputKind::Trigger(None);
        let needed = |&&trigger: &&InputId| {
            !model.may_hold(id, |situation| {
                !situation.answer(Atom::Flag(trigger)) && situation.passes(id)
            })
        };
        let Some(&trigger) =
            row.triggers.of(&tables.trigger_lists).iter().filter(unbuffered).find(needed)
        else {
            return;
        };
        let Some(rival) =
            self.rows_inside(parent).take(INNER_ROWS).find(|&rival| self.can_outrank(rival, id))
        else {
            return;
        };
        let name = quote(model.compiled.names.inputs.name(trigger.index()));
        let cause = format!(
            "{name} is lost if it is fired in a frame in which {} is taken",
            self.row(rival)
        );
        let fix = format!(r#"give this transition `"interrupt": true`, or give {name} a `buffer`"#);
        let rival = self.place(rival);
        if let Some(warning) = self.warn(Code::TriggerCanBeLost, self.place(id), cause, fix) {
            warning.related(rival, "this is asked first");
        }
    }

    fn rows_inside(&self, parent: StateId) -> impl Iterator<Item = RowId> {
        let tables = self.model.tables;
        let states = &tables.states[parent.index()..=tables.state(parent).last_inside.index()];
        let wildcards = states
            .iter()
            .flat_map(|state| state.regions.ids())
            .flat_map(|region| tables.region(region).wildcards.ids());
        states[1..].iter().flat_map(|state| state.rows.ids()).chain(wildcards)
    }

    /// Whether the inner row `rival` can be taken, with no trigger, in a pass in which `row` would be.
    fn can_outrank(&self, rival: RowId, row: RowId) -> bool {
        let (model, inner) = (self.model, self.model.row(rival));
        let untimed = || {
            model
                .row(row)
                .tests
                .ids()
                .filter(|test| matches!(model.tables.tests[test.index()], Test::Holds(_)))
        };
        inner.event == EventId::UPDATE
            && inner.target != Target::None
            && model.dead(rival).is_none()
            && model.may_hold(rival, |situation| {
                untimed()
                    .all(|test| model.formulas.test(test).holds(&mut |atom| situation.answer(atom)))
                    && model.may_be_enabled(rival, situation)
                    && !situation.uses_a_trigger(rival)
            })
    }
}
