//! Writing arrows as transitions.

use std::collections::HashMap;

use kinestate_compiler::text::quote;
use kinestate_compiler::words::{DONE, EXIT};
use kinestate_compiler::{Code, Json, Place, limits};

use super::MachineWriter;
use crate::json::object;
use crate::machine::report_file_limit;
use crate::mermaid::diagram::{DiagramArrow, DiagramRegion, StateIndex, Stereotype};
use crate::mermaid::label::ArrowLabel;

impl MachineWriter<'_> {
    /// The transitions of each state. Returns `None` after reporting an error.
    pub(super) fn transitions(&mut self) -> Option<Vec<Vec<Json>>> {
        let diagram = self.diagram;
        for arrow in &diagram.arrows {
            if let (Some(source), None) = (arrow.from, arrow.to) {
                self.ending.insert(self.region_ended_by(arrow, source));
            }
        }
        let outgoing = diagram.arrows_by(|arrow| arrow.from).into_iter().enumerate();
        outgoing.map(|(source, arrows)| self.transitions_of(source, &arrows)).collect()
    }

    fn transitions_of(&mut self, source: StateIndex, arrows: &[usize]) -> Option<Vec<Json>> {
        let state = &self.diagram.states[source];
        let is_choice = state.kind == Stereotype::Choice;
        if is_choice {
            let message = format!("the choice {} becomes a state", quote(&state.id));
            self.report
                .warning(Code::NotImported, state.place, message)
                .help("it is left by the next update in which a guard holds, or by an event");
        }
        let labelled = arrows.iter().map(|&arrow| {
            let arrow = &self.diagram.arrows[arrow];
            let parse = |text| ArrowLabel::parse(text, is_choice, &mut self.inputs, self.report);
            (arrow, arrow.label.as_ref().map(parse).unwrap_or_default())
        });
        let mut arrows: Vec<_> = labelled.collect();
        arrows.sort_by_key(|(_, label)| label.is_fallback || label.is_unconditional());

        let parts = self.parts(Some(source));
        let finishes = !parts.is_empty() && parts.iter().all(|part| self.ending.contains(part));
        // A choice, or a state that only leads to `[*]`, is meant to be brief, so gets no warning.
        let is_passing = is_choice || matches!(&arrows[..], [(only, _)] if only.to.is_none());
        let (mut transitions, mut unguarded) = (Vec::new(), HashMap::new());
        for (arrow, mut label) in arrows {
            let Some(target) = self.target(arrow, source) else { continue };
            self.target_bytes += target.len();
            if self.target_bytes > limits::FILE_BYTES {
                return report_file_limit(arrow.place, self.report);
            }
            let is_bare = label.is_unconditional() && !label.is_fallback;
            if is_bare && finishes {
                label.event = Some(DONE.into());
            }
            if let Some(&earlier) = unguarded.get(&label.event) {
                self.report
                    .warning(Code::NotImported, arrow.place, "this arrow is never taken")
                    .related(earlier, "this one always wins")
                    .help("give each an event or a `[guard]` of its own");
            } else if is_bare && !finishes && !is_passing {
                self.report_automatic(arrow.place, !parts.is_empty());
            }
            if label.guard.is_none() && label.after.is_none() {
                unguarded.entry(label.event.clone()).or_insert(arrow.place);
            }
            transitions.push(self.transition(arrow, &label, target));
        }
        Some(transitions)
    }

    fn report_automatic(&mut self, place: Place, holds_states: bool) {
        let message = "this arrow waits for nothing, so the next update takes it";
        self.report.warning(Code::NotImported, place, message).help(if holds_states {
            "give it a label, or lead each region of its state to `[*]`"
        } else {
            "give it a label: an event, a `[guard]`, or a time such as `after 2s`"
        });
    }

    fn transition(&mut self, arrow: &DiagramArrow, label: &ArrowLabel, target: String) -> Json {
        let place = arrow.label.as_ref().map_or(arrow.place, |label| label.place);
        let when = label.guard.as_ref().map(|guard| self.inputs.guard(guard, place, self.report));
        let mut members = vec![
            ("event", label.event.as_deref().unwrap_or_default().into()),
            ("after", label.after.as_deref().unwrap_or_default().into()),
            ("when", Json::String(when.unwrap_or_default())),
            ("target", Json::String(target)),
            ("history", arrow.history.unwrap_or_default().into()),
            ("actions", Json::List(self.inputs.commands(&label.actions, place, self.report))),
        ];
        // With no event or time, a transition into a state that is active would not be taken.
        let is_around = |source| self.diagram.outwards(source).any(|id| Some(id) == arrow.to);
        if label.event.is_none() && label.after.is_none() && arrow.from.is_some_and(is_around) {
            members.push(("reenter", true.into()));
        }
        object(members)
    }

    fn region_ended_by(&self, arrow: &DiagramArrow, source: StateIndex) -> DiagramRegion {
        let holder = self.diagram.holder(source, arrow.region);
        self.diagram.states[holder.unwrap_or(source)].region
    }

    /// Returns `None`, with a warning, if the arrow is left out.
    fn target(&mut self, arrow: &DiagramArrow, source: StateIndex) -> Option<String> {
        let home = self.diagram.states[source].region;
        let Some(target) = arrow.to else { return Some(self.end(arrow, source)) };
        let region = self.diagram.states[target].region;
        if region == home {
            return Some(self.names[target].clone());
        }
        match self.crossing(source, target) {
            None => {}
            Some(DiagramRegion { owner: Some(owner), .. }) => {
                let message = format!(
                    "this arrow leads to a parallel region, so it leaves {} and enters it again",
                    quote(&self.names[owner])
                );
                self.report
                    .warning(Code::NotImported, arrow.place, message)
                    .help("to move only the other region, draw the arrow inside that region");
            }
            Some(_) => {
                let message = "this arrow is left out: it leads to a parallel region";
                self.report.warning(Code::NotImported, arrow.place, message);
                return None;
            }
        }
        Some(self.path(region, &self.names[target]))
    }

    fn end(&mut self, arrow: &DiagramArrow, source: StateIndex) -> String {
        let (state, ended) = (&self.diagram.states[source], self.region_ended_by(arrow, source));
        if ended != arrow.region {
            let message = format!("this ends the block that {} lies in", quote(&state.id));
            self.report.warning(Code::NotImported, arrow.place, message);
        }
        if ended == state.region {
            return EXIT.into();
        }
        self.add_end_state(ended);
        let name = &self.end_states[&ended];
        let message = format!("this leads to a new state {}, which ends its region", quote(name));
        self.report
            .warning(Code::NotImported, arrow.place, message)
            .help("a transition can end only the region that its state lies in");
        self.path(ended, name)
    }

    /// If the two states are in parallel regions, the one of those that holds `source`.
    fn crossing(&self, source: StateIndex, target: StateIndex) -> Option<DiagramRegion> {
        let inwards = |state| {
            let regions = self.diagram.outwards(state).map(|id| self.diagram.states[id].region);
            regions.collect::<Vec<_>>().into_iter().rev()
        };
        let (from, to) = inwards(source).zip(inwards(target)).find(|(from, to)| from != to)?;
        (from.owner == to.owner).then_some(from)
    }

    /// The absolute path of a state. A relative one could resolve to a nearer state of that name.
    fn path(&self, region: DiagramRegion, name: &str) -> String {
        let above = region.owner.map_or(String::new(), |owner| {
            self.path(self.diagram.states[owner].region, &self.names[owner])
        });
        match self.layers.get(&region) {
            Some(layer) => format!("{above}/{layer}/{name}"),
            None => format!("{above}/{name}"),
        }
    }
}
