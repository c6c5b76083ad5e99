//! Lowering transitions.

use kinestate_core::tables::{
    EventIndex, Fade, FadeIndex, Features, History, Reenter, Route, Span, StateIndex, TableIndex,
    Target, Test, TransitionDef, TransitionIndex, TransitionList, TransitionSource,
};

use super::outline::ReferenceScope;
use super::{Compiler, TransitionOrigin, append};
use crate::document::TransitionDecl;
use crate::text::{self, quote};
use crate::words::{DONE, EXIT, POP};
use crate::{Code, Place, PlacedText};

impl Compiler<'_> {
    pub(super) fn transitions(
        &mut self,
        transitions: &[TransitionDecl],
        scope: ReferenceScope,
    ) -> TransitionList {
        let transitions: Vec<_> = transitions
            .iter()
            .map(|transition| (transition, self.transition(transition, scope)))
            .collect();
        let [interrupts, plain] = [true, false].map(|interrupt| -> Span<TransitionIndex> {
            let chosen =
                transitions.iter().enumerate().filter(|(_, (it, _))| it.interrupt == interrupt);
            self.origins.transitions.extend(chosen.clone().map(|(index, (transition, _))| {
                let ReferenceScope { region, state } = scope;
                let source = TransitionSource { region, state, list_index: index as u16 };
                TransitionOrigin { place: transition.place, source }
            }));
            append(&mut self.tables.transitions, chosen.map(|(_, &(_, transition))| transition))
        });
        if !interrupts.is_empty() {
            self.require(Features::INTERRUPTS);
        }
        TransitionList { interrupts, plain }
    }

    fn transition(&mut self, transition: &TransitionDecl, scope: ReferenceScope) -> TransitionDef {
        let event = match &transition.event {
            Some(event) if event.value == DONE => EventIndex::DONE,
            Some(event) => self.event(event.as_name()).unwrap_or(EventIndex::DONE),
            None => EventIndex::UPDATE,
        };
        let mut tests = self.time_tests(transition);
        let mut triggers = Vec::new();
        for condition in &transition.conditions {
            tests.extend(self.condition(condition, &mut triggers));
        }
        if let Some(when) = &transition.when {
            tests.extend(self.when(when, scope, &mut triggers));
        }
        triggers.sort_unstable();
        triggers.dedup();
        let (tests, origins): (Vec<_>, Vec<_>) = tests.into_iter().unzip();
        self.origins.tests.extend(origins);
        let fade = Fade { duration: transition.duration, easing: transition.easing };
        TransitionDef {
            event,
            tests: append(&mut self.tables.tests, tests),
            target: self.target(transition, scope, !triggers.is_empty()).unwrap_or(Target::None),
            triggers: append(&mut self.tables.trigger_lists, triggers),
            actions: self.commands(&transition.actions, scope),
            fade: (fade.duration > 0).then(|| FadeIndex::new(self.fades.insert_full(fade).0)),
        }
    }

    fn time_tests(&mut self, transition: &TransitionDecl) -> Vec<(Test, PlacedText)> {
        let mut tests = Vec::new();
        let mut add =
            |test, value: String, place: Place| tests.push((test, PlacedText { value, place }));
        if let Some(after) = transition.after.filter(|after| after.value > 0) {
            let runs_once = transition.target.is_none() && transition.event.is_none();
            let test =
                if runs_once { Test::Reaches(after.value) } else { Test::After(after.value) };
            add(test, format!("after {}", text::time(after.value)), after.place);
        }
        if let Some(before) = transition.before {
            add(
                Test::Before(before.value),
                format!("before {}", text::time(before.value)),
                before.place,
            );
        }
        if let Some(exit) = transition.exit_time {
            add(
                Test::ExitTime(exit.value),
                format!("exitTime {}", exit.value as f64 / Test::WHOLE as f64),
                exit.place,
            );
        }
        tests
    }

    fn target(
        &mut self,
        transition: &TransitionDecl,
        scope: ReferenceScope,
        names_a_trigger: bool,
    ) -> Option<Target> {
        let target = match transition.target.as_ref() {
            None => {
                if let Some(exit) = transition.exit_time {
                    self.report.error(Code::BadValue, exit.place, "`exitTime` needs a `target`");
                }
                Target::None
            }
            Some(name) if name.value == POP => Target::Pop,
            Some(name) if name.value == EXIT => {
                self.require(Features::FINISHING);
                Target::Exit
            }
            Some(name) if name.value.is_empty() => {
                self.report
                    .error(Code::UnknownName, name.place, "the `target` is empty")
                    .help("name a state, or leave the key out to only run the actions");
                return None;
            }
            Some(name) => return self.route(transition, name, scope, names_a_trigger),
        };
        for (key, place) in [
            ("push", transition.push),
            ("history", transition.history.map(|history| history.place)),
        ] {
            if let Some(place) = place {
                self.report.error(
                    Code::BadValue,
                    place,
                    format!("`{key}` needs a state as its `target`"),
                );
            }
        }
        Some(target)
    }

    fn route(
        &mut self,
        transition: &TransitionDecl,
        name: &PlacedText,
        scope: ReferenceScope,
        names_a_trigger: bool,
    ) -> Option<Target> {
        let target = self.outline.resolve(name.as_name(), scope, &[EXIT, POP], &mut self.report)?;
        let child_of_source = self.child_on_the_way(scope, target);
        let Some(top) = child_of_source.or_else(|| self.sibling_on_the_way(scope, target)) else {
            self.report
                .error(
                    Code::BadValue,
                    name.place,
                    format!(
                        "{} lies in another layer, which no transition can reach",
                        quote(&name.value)
                    ),
                )
                .help(format!(
                    "to move that layer, use the action {}",
                    quote(&format!("request {}", name.value))
                ));
            return None;
        };
        let is_timed = transition.after.is_some() || transition.exit_time.is_some();
        let momentary = transition.event.is_some()
            || (is_timed && scope.state.is_some() && child_of_source.is_none());
        let reenter = match transition.reenter {
            Some(true) => Reenter::Always,
            None if momentary => Reenter::Always,
            None if names_a_trigger => Reenter::IfTriggered,
            Some(false) | None => Reenter::Never,
        };
        if transition.push.is_some() {
            self.require(Features::STACK);
        }
        if transition.history.is_some() {
            self.require(Features::HISTORY);
        }
        let history = transition.history.map_or(History::None, |history| history.value);
        Some(Target::State(
            Route { top, target, history, push: transition.push.is_some() },
            reenter,
        ))
    }

    /// If `target` is inside the source, the source's child that is or contains it.
    fn child_on_the_way(&self, scope: ReferenceScope, target: StateIndex) -> Option<StateIndex> {
        let source = scope.state?;
        let owner = |state| self.outline.region(self.outline.state(state).region).owner;
        self.outline.outwards(target).find(|&state| owner(state) == Some(source))
    }

    /// `target` or its ancestor in the innermost region that also contains the source.
    fn sibling_on_the_way(&self, scope: ReferenceScope, target: StateIndex) -> Option<StateIndex> {
        let around_source: Vec<_> = self.outline.regions_outwards(scope.region).collect();
        self.outline
            .outwards(target)
            .find(|&state| around_source.contains(&self.outline.state(state).region))
    }
}
