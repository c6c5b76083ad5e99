//! Transitions that are never taken, or that a player can miss.

use kinestate_compiler::Code;
use kinestate_compiler::text::{self, quote};
use kinestate_core::ExitWindow;
use kinestate_core::tables::{
    Bound, EventIndex, InputIndex, InputKind, StateIndex, TableIndex, Target, Test, TransitionIndex,
};
use kinestate_core::time::Micros;

use super::{Checker, SLOW_FRAME};
use crate::analysis::{Atom, DeadReason};

/// How many of the transitions inside a state are tried as the one that outranks its trigger.
const INNER_TRANSITIONS: usize = 256;

impl Checker<'_> {
    pub(super) fn check_transitions(&mut self) {
        for transition in self.analysis.transitions() {
            match self.analysis.dead(transition) {
                Some(dead) => self.report_dead(transition, dead),
                None => {
                    self.check_window(transition);
                    self.check_trigger(transition);
                    self.check_chance(transition);
                }
            }
            self.check_exit_time(transition);
        }
    }

    fn report_dead(&mut self, transition: TransitionIndex, dead: &DeadReason) {
        let never = |code, cause: &str, fix: &str| (code, cause.to_owned(), fix.to_owned());
        let (code, cause, fix) = match dead {
            DeadReason::Impossible => match self.window(transition) {
                Some((after, before)) if before <= after => {
                    let cause = format!(
                        "its window closes at {} and opens at {}",
                        text::time(before),
                        text::time(after)
                    );
                    never(Code::ImpossibleCondition, &cause, "make `before` later than `after`")
                }
                _ => {
                    let cause =
                        format!("{} cannot hold", quote(&self.analysis.describe.label(transition)));
                    never(
                        Code::ImpossibleCondition,
                        &cause,
                        "every test must hold at once; correct one, or join alternatives with `||`",
                    )
                }
            },
            DeadReason::TargetActive => never(
                Code::NeverTaken,
                "its target is active whenever its tests hold, and it may not re-enter",
                r#"choose another target; or, to enter it again, add an event, a trigger or `"reenter": true`"#,
            ),
            DeadReason::PushesActive => never(
                Code::NeverTaken,
                "the state that it pushes is active whenever its tests hold",
                "push another state, or remove `push`",
            ),
            DeadReason::NothingPushed => never(
                Code::NeverTaken,
                "nothing is ever suspended for it to resume",
                r#"give the transition that leads here `"push": true`"#,
            ),
            DeadReason::NeverDone => never(
                Code::NeverTaken,
                "`__done__` comes only to a state whose own regions have all finished",
                "put it on a state that holds states, and give each region there a transition to `__exit__`",
            ),
            DeadReason::Shadowed(rivals) => {
                let names: Vec<_> = rivals.iter().map(|&rival| self.transition(rival)).collect();
                let cause = format!("whenever it could be, {} comes first", names.join(" or "));
                never(
                    Code::ShadowedTransition,
                    &cause,
                    "move it above the other, or narrow the other's tests",
                )
            }
        };
        let rival = if let DeadReason::Shadowed(rivals) = dead {
            rivals.first().map(|&rival| self.place(rival))
        } else {
            None
        };
        let cause = format!("{} is never taken: {cause}", self.transition(transition));
        if let Some((warning, rival)) =
            self.warn(code, self.place(transition), cause, fix).zip(rival)
        {
            warning.related(rival, "this is asked first");
        }
    }

    /// The `after` and the `before` of a transition that has a `before`.
    fn window(&self, transition: TransitionIndex) -> Option<(Micros, Micros)> {
        let (mut after, mut before) = (0, None);
        for &test in self.analysis.transition(transition).tests.of(&self.analysis.tables.tests) {
            match test {
                Test::Time(Bound::After | Bound::Reaches, time) => after = time,
                Test::Time(Bound::Before, time) => before = Some(time),
                Test::DataTime(..) | Test::ExitTime(_) | Test::Holds(_) | Test::Cooled(_) => {}
            }
        }
        Some((after, before?))
    }

    fn check_window(&mut self, transition: TransitionIndex) {
        let Some((after, before)) = self.window(transition) else { return };
        let length = before.saturating_sub(after);
        if length < SLOW_FRAME {
            let cause = format!(
                "the window of {} is open for {}, so a frame at 30 Hz can step over it",
                self.transition(transition),
                text::time(length)
            );
            self.warn(
                Code::ShortWindow,
                self.place(transition),
                cause,
                "leave at least 34ms between `after` and `before`",
            );
        }
    }

    fn check_chance(&mut self, transition: TransitionIndex) {
        if self.analysis.draw_of(transition).eq([transition]) {
            self.warn(
                Code::LoneChance,
                self.place(transition),
                format!("{} wins every draw: a `chance` is a weight, and no other transition of its source and event has one", self.transition(transition)),
                "add the alternative as a transition with a `chance` of its own, such as one back to the same state",
            );
        }
    }

    fn check_exit_time(&mut self, transition: TransitionIndex) {
        let (analysis, tables) = (self.analysis, self.analysis.tables);
        for test in analysis.transition(transition).tests.ids() {
            // An `exitTime` of 0 is open at once with a timeline too.
            let Test::ExitTime(fraction @ 1..) = tables.tests[test.index()] else { continue };
            if analysis
                .sources(transition)
                .iter()
                .all(|&state| tables.animation.exit_window(state, fraction) == ExitWindow::Always)
            {
                let source = analysis
                    .origin(transition)
                    .state
                    .map_or("no state here has a".into(), |state| {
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

    fn check_trigger(&mut self, id: TransitionIndex) {
        let (analysis, tables, transition) =
            (self.analysis, self.analysis.tables, self.analysis.transition(id));
        let Some(parent) = analysis
            .origin(id)
            .state
            .filter(|&state| tables.state(state).transitions.plain.contains(id))
        else {
            return;
        };
        if transition.event != EventIndex::UPDATE || tables.state(parent).regions.is_empty() {
            return;
        }
        let unbuffered =
            |trigger: &&InputIndex| tables.inputs[trigger.index()].kind == InputKind::Trigger(None);
        let needed = |&&trigger: &&InputIndex| {
            !analysis.may_hold(id, |assumptions| {
                !assumptions.answer(Atom::Flag(trigger)) && assumptions.passes(id)
            })
        };
        let Some(&trigger) =
            transition.triggers.of(&tables.trigger_lists).iter().filter(unbuffered).find(needed)
        else {
            return;
        };
        let Some(rival) = self
            .transitions_inside(parent)
            .take(INNER_TRANSITIONS)
            .find(|&rival| self.can_outrank(rival, id))
        else {
            return;
        };
        let name = quote(analysis.compiled.names.inputs.name(trigger.index()));
        let cause = format!(
            "{name} is lost if it is fired in a frame in which {} is taken",
            self.transition(rival)
        );
        let fix = format!(r#"give this transition `"interrupt": true`, or give {name} a `buffer`"#);
        let rival = self.place(rival);
        if let Some(warning) = self.warn(Code::TriggerCanBeLost, self.place(id), cause, fix) {
            warning.related(rival, "this is asked first");
        }
    }

    fn transitions_inside(&self, parent: StateIndex) -> impl Iterator<Item = TransitionIndex> {
        let tables = self.analysis.tables;
        let states = &tables.states[parent.index()..=tables.state(parent).last_inside.index()];
        let wildcards = states
            .iter()
            .flat_map(|state| state.regions.ids())
            .flat_map(|region| tables.region(region).wildcards.ids());
        states[1..].iter().flat_map(|state| state.transitions.ids()).chain(wildcards)
    }

    /// True if the inner transition `rival` needs no trigger, and can win a pass that `transition` would.
    fn can_outrank(&self, rival: TransitionIndex, transition: TransitionIndex) -> bool {
        let (analysis, inner) = (self.analysis, self.analysis.transition(rival));
        let untimed = || {
            analysis.transition(transition).tests.ids().filter(|&test| !analysis.reads_time(test))
        };
        inner.event == EventIndex::UPDATE
            && inner.target != Target::None
            && analysis.dead(rival).is_none()
            && analysis.may_hold(rival, |assumptions| {
                untimed().all(|test| {
                    analysis.formulas.test(test).holds(&mut |atom| assumptions.answer(atom))
                }) && analysis.may_be_enabled(rival, assumptions)
                    && !assumptions.uses_a_trigger(rival)
            })
    }
}
