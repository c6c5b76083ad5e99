//! Lowering transitions.

use kinestate_core::tables::{
    Chance, EventIndex, FadeIndex, Features, History, MAX_CHANCES, Reenter, Route, Span,
    StateIndex, TableIndex, Target, Test, TransitionDef, TransitionIndex, TransitionList,
    TransitionOffset, TransitionSource,
};

use super::conditions::LabelledTest;
use super::outline::ReferenceScope;
use super::{Compiler, TransitionOrigin, append};
use crate::document::TransitionDecl;
use crate::text::quote;
use crate::words::{DONE, EXIT, POP};
use crate::{Code, PlacedText};

impl Compiler<'_> {
    pub(super) fn transitions(
        &mut self,
        transitions: &[TransitionDecl],
        scope: ReferenceScope,
    ) -> TransitionList {
        if let Some(chance) = transitions.iter().filter_map(|it| it.chance).nth(MAX_CHANCES) {
            let message = format!(
                "this is past the limit of {MAX_CHANCES} transitions with a `chance` in one state"
            );
            self.report.error(Code::Limit, chance.place, message);
        }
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
            let lowered = chosen.clone().map(|(_, &(_, transition))| transition);
            let span: Span<TransitionIndex> = append(&mut self.tables.transitions, lowered);
            for (transition, (_, (written, _))) in span.ids().zip(chosen) {
                let chance = written.chance.map(|it| Chance { transition, weight: it.value });
                self.tables.chances.extend(chance);
                let offset =
                    written.offset.map(|it| TransitionOffset { transition, fraction: it.value });
                self.tables.animation.offsets.extend(offset);
            }
            span
        });
        if !interrupts.is_empty() {
            self.require(Features::INTERRUPTS);
        }
        TransitionList { interrupts, plain }
    }

    fn transition(&mut self, transition: &TransitionDecl, scope: ReferenceScope) -> TransitionDef {
        let event = match &transition.event {
            Some(event) if event.value == DONE => EventIndex::DONE,
            Some(event) => self.event(event.as_name()),
            None => EventIndex::UPDATE,
        };
        let (mut tests, triggers) = self.tests(transition, scope, event);
        let target = self.target(transition, scope, !triggers.is_empty());
        if let Some(Target::State(route, _)) = target {
            tests.extend(self.cooldown_tests(route));
        }
        let (tests, origins): (Vec<_>, Vec<_>) = tests.into_iter().unzip();
        self.origins.tests.extend(origins);
        let fade = self.fade_of(transition, scope.region);
        TransitionDef {
            event,
            tests: append(&mut self.tables.tests, tests),
            target: target.unwrap_or(Target::None),
            carries: self.carries(transition),
            has_chance: self.has_chance(transition),
            triggers: append(&mut self.tables.trigger_lists, triggers),
            actions: self.commands(&transition.actions, scope, Some(event)),
            fade: fade.map(|fade| FadeIndex::new(self.fades.insert_full(fade).0)),
        }
    }

    /// A test for each state with a cooldown that `route` enters on its way, outermost first.
    fn cooldown_tests(&self, route: Route) -> Vec<LabelledTest> {
        let entered = self.outline.outwards(route.target).take_while(|&state| state >= route.top);
        let test = |id| {
            let (cooldown, state) = (self.tables.cooldown_of(id)?, self.outline.state(id));
            let value = format!("cooldown of {}", state.path);
            Some((
                Test::Cooled(cooldown),
                PlacedText { value, place: state.written.cooldown?.place },
            ))
        };
        let mut tests: Vec<_> = entered.filter_map(test).collect();
        tests.reverse();
        tests
    }

    fn carries(&mut self, transition: &TransitionDecl) -> bool {
        let Some(place) = transition.carry else { return false };
        let (problem, advice) = if transition.event.is_some() {
            ("`carry` cannot go with an `event`", "only an update leaves time over")
        } else if transition.after.is_none() && transition.exit_time.is_none() {
            (
                "`carry` needs an `after` or an `exitTime`",
                "it keeps the time by which an update went past one",
            )
        } else {
            self.require(Features::CARRY);
            if transition.exit_time.is_some() {
                self.require(Features::EXIT_CARRY);
            }
            return true;
        };
        self.report.error(Code::BadValue, place, problem).help(advice);
        false
    }

    fn has_chance(&mut self, transition: &TransitionDecl) -> bool {
        let Some(chance) = transition.chance else { return false };
        if transition.target.is_none() {
            self.report.error(Code::BadValue, chance.place, "`chance` needs a `target`");
        }
        self.require(Features::CHANCE.and(Features::RANDOM));
        true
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
            ("carry", transition.carry),
            ("offset", transition.offset.map(|offset| offset.place)),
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
