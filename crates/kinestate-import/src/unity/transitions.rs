//! Writing transitions: their exit times, fades, offsets and re-entry.

use std::collections::BTreeSet;

use kinestate_compiler::mention::{Mentioned, quoted};
use kinestate_compiler::text::quote;
use kinestate_compiler::words::{DONE, EXIT};
use kinestate_compiler::{Code, Diagnostic, Json};

use super::UnityImporter;
use super::asset::UnityField;
use super::graph::{Graph, ROOT};
use super::layers::{JsonMembers, UnityLayer};
use super::routes::{Destination, Link, OnwardRoute, RouteSearch};
use crate::inputs::{ImportedTest, when};
use crate::json::{allow, flag, milliseconds, object, optional};
use crate::warnings::some_of;

/// How many later Any State transitions are compared with one, to keep its `when` short.
const RIVALS: usize = 64;

/// The state that a transition leaves, or Any State.
struct TransitionSource<'l> {
    at: &'l UnityField,
    /// As messages name it.
    name: String,
    /// The seconds of a lap, and whether they vary.
    lap: (f64, bool),
    /// Whether `exitTime` has a timeline to read.
    is_timed: bool,
    loops: bool,
}

impl UnityImporter<'_> {
    pub(super) fn state_transitions(
        &mut self,
        layer: &UnityLayer,
        state: usize,
    ) -> Result<Vec<Json>, Diagnostic> {
        let (graph, playback) = (&layer.graph, &layer.playbacks[state]);
        let node = &graph.nodes[state];
        let origin = TransitionSource {
            at: &node.object,
            name: quote(&node.name),
            lap: (playback.lap, playback.varies),
            is_timed: playback.motion.has_phase(),
            loops: playback.loops,
        };
        let mut written = Vec::new();
        for link in self.links(graph, node.parent, &node.transitions)? {
            // `__exit__` takes no offset, and uses up its triggers before `__done__` could read them.
            let passes_exits = link.object.get("m_TransitionOffset").number() != 0.0
                || self.exit_reads_trigger(graph, &link)?;
            let mut search = RouteSearch::new(graph, Some(state), passes_exits);
            for route in self.routes(&mut search, link.destination)? {
                let tests = self.tests(&origin, &link, &route)?;
                let is_momentary =
                    link.exit_time.is_some_and(|time| time > 1e-3 || origin.is_timed)
                        || uses_trigger(&tests);
                let restarts = route.target == Destination::Node(state) && !is_momentary;
                let mut members = vec![target(graph, node.parent, &route), ("when", when(&tests))];
                members.extend(self.timing(layer, &origin, &link, &route));
                members.push(("reenter", flag(restarts)));
                written.push(object(members));
            }
        }
        Ok(written)
    }

    fn exit_reads_trigger(&mut self, graph: &Graph, link: &Link) -> Result<bool, Diagnostic> {
        if !matches!(link.destination, Destination::Exit(_)) || !uses_trigger(&link.tests) {
            return Ok(false);
        }
        let routes = self.routes(&mut RouteSearch::new(graph, None, true), link.destination)?;
        Ok(routes.iter().any(|route| uses_trigger(&route.tests)))
    }

    pub(super) fn any_state_transitions(
        &mut self,
        layer: &UnityLayer,
    ) -> Result<Vec<Json>, Diagnostic> {
        let graph = &layer.graph;
        let states = graph.nodes.iter().zip(&layer.playbacks).filter(|(node, _)| !node.is_machine);
        let laps: Vec<_> = states.map(|(_, playback)| playback.lap).collect();
        let mean = laps.iter().sum::<f64>() / laps.len().max(1) as f64;
        let origin = TransitionSource {
            at: &graph.nodes[ROOT].object,
            name: "Any State".into(),
            lap: (mean, laps.iter().any(|&lap| lap != laps[0])),
            is_timed: true,
            loops: false,
        };
        let (links, mut written) = (self.links(graph, ROOT, &graph.any_state)?, Vec::new());
        for (index, link) in links.iter().enumerate() {
            let routes = self.routes(&mut RouteSearch::new(graph, None, true), link.destination)?;
            let may_restart = link.object.get("m_CanTransitionToSelf").integer_or(1) != 0;
            // Where `reenter` refuses a transition it ends the list, but Unity asks the next one.
            let hides_another = routes.len() == 1 && may_hide(link, &links[index + 1..]);
            for route in &routes {
                let mut tests = self.tests(&origin, link, route)?;
                let (key, path) = target(graph, ROOT, route);
                let mut reenter = Some(may_restart).filter(|&may| may != uses_trigger(&tests));
                if let Json::String(path) = &path {
                    if !may_restart && hides_another && quoted(path).is_some() {
                        tests.push(ImportedTest::Text(format!(
                            "!in({})",
                            Mentioned::State.spell(path)
                        )));
                        reenter = None;
                    } else if reenter == Some(true) && fades(link) && link.exit_time.is_none() {
                        let difference = format!(
                            "Any State restarts {} after each fade while its conditions hold",
                            quote(path)
                        );
                        let instead =
                            "here it restarts on every update, unless you remove `reenter`";
                        self.warnings.add(&link.object, &difference, instead);
                    }
                }
                let mut members = vec![(key, path), ("when", when(&tests))];
                members.extend(self.timing(layer, &origin, link, route));
                members.extend([("interrupt", true.into()), ("reenter", optional(reenter))]);
                written.push(object(members));
            }
        }
        Ok(written)
    }

    /// The transitions of the state that stands for the layer's Entry node.
    pub(super) fn entry_transitions(
        &mut self,
        layer: &UnityLayer,
    ) -> Result<Vec<Json>, Diagnostic> {
        let routes =
            self.ways_on(&mut RouteSearch::new(&layer.graph, None, true), Destination::Node(ROOT))?;
        let written = |route: &OnwardRoute| {
            object([target(&layer.graph, ROOT, route), ("when", when(&route.tests))])
        };
        Ok(routes.iter().map(written).collect())
    }

    /// The transitions that a sub-state machine takes when something in it reaches its Exit node.
    pub(super) fn done_transitions(
        &mut self,
        layer: &UnityLayer,
        machine: usize,
    ) -> Result<Vec<Json>, Diagnostic> {
        let (graph, node) = (&layer.graph, &layer.graph.nodes[machine]);
        if node.transitions.is_empty() && !self.can_finish(graph, machine)? {
            return Ok(Vec::new());
        }
        let mut search = RouteSearch::new(graph, Some(machine), false);
        let written = |route: &OnwardRoute| {
            object([
                ("event", DONE.into()),
                target(graph, node.parent, route),
                ("when", when(&route.tests)),
            ])
        };
        Ok(self.ways_on(&mut search, Destination::Exit(machine))?.iter().map(written).collect())
    }

    fn can_finish(&mut self, graph: &Graph, machine: usize) -> Result<bool, Diagnostic> {
        for &child in &graph.nodes[machine].children {
            let links = self.links(graph, machine, &graph.nodes[child].transitions)?;
            if links.iter().any(|link| link.destination == Destination::Exit(machine)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A transition that Unity never takes is kept, behind a `false`.
    fn tests(
        &mut self,
        origin: &TransitionSource<'_>,
        link: &Link,
        route: &OnwardRoute,
    ) -> Result<Vec<ImportedTest>, Diagnostic> {
        self.spend(&link.object, 1 + link.tests.len())?;
        if link.is_ignored() && !link.is_muted {
            let difference =
                format!("a transition of {} has neither a condition nor an exit time", origin.name);
            self.warnings.add(origin.at, &difference, "Unity ignores it, so its `when` is `false`");
        }
        let never = (link.is_ignored() || link.is_muted).then(|| ImportedTest::constant(false));
        Ok(never.into_iter().chain(link.tests.iter().chain(&route.tests).cloned()).collect())
    }

    /// The keys that say when a transition is taken, and how it fades.
    fn timing(
        &mut self,
        layer: &UnityLayer,
        origin: &TransitionSource<'_>,
        link: &Link,
        route: &OnwardRoute,
    ) -> JsonMembers {
        let (transition, name) = (&link.object, &origin.name);
        let mut members: JsonMembers = self.exit_time(origin, link).into_iter().collect();

        let mut duration = f64::from(transition.get("m_TransitionDuration").number());
        if !transition.get("m_HasFixedDuration").flag() {
            duration *= origin.lap.0;
            if origin.lap.1 && duration > 0.0 {
                let difference =
                    format!("a fade from {name} lasts a share of a length that varies");
                let instead = format!("that length is taken as {:.3} s", origin.lap.0);
                self.warnings.add(origin.at, &difference, &instead);
            }
        }
        members.push(("duration", milliseconds(duration)));
        if fades(link) && transition.get("m_InterruptionSource").flag() {
            let difference = format!("a transition of {name} has an interruption source");
            let instead = "during its fade, all those of Any State and of the next state are asked, and no others";
            self.warnings.add(origin.at, &difference, instead);
        }

        let offset = transition.get("m_TransitionOffset").number();
        if let (Destination::Node(target), true) = (route.target, offset != 0.0) {
            let playback = &layer.playbacks[layer.graph.nodes[target].default.unwrap_or(target)];
            let offset = match playback.loops {
                true => (offset + playback.offset).rem_euclid(1.0),
                false => offset.clamp(0.0, 1.0),
            };
            members.push((
                "offset",
                optional(Some(rounded(offset)).filter(|&it| it != playback.offset)),
            ));
        }
        members.push(("description", optional(link.is_muted.then_some("Muted in Unity"))));
        members.push(allow(Code::ImpossibleCondition, link.is_muted || link.is_ignored()));
        members
    }

    fn exit_time(
        &mut self,
        origin: &TransitionSource<'_>,
        link: &Link,
    ) -> Option<(&'static str, Json)> {
        let (mut time, name) = (link.exit_time?, &origin.name);
        if time <= 0.0 {
            let difference = format!(
                "{name} has an exit time of 0, which Unity first crosses after a whole lap"
            );
            self.warnings.add(origin.at, &difference, "it becomes 1");
            time = 1.0;
        }
        let time = rounded(time);
        let is_open_for_a_frame = origin.loops && time == 1.0;
        if !link.tests.is_empty() && !is_open_for_a_frame {
            let difference =
                format!("Unity asks the conditions of {name} only as it crosses the exit time");
            self.warnings.add(origin.at, &difference, "here they are asked from then on");
        }
        if origin.is_timed && time <= 1.0 {
            return Some(("exitTime", time.into()));
        }
        let seconds = f64::from(time) * origin.lap.0;
        if time > 1.0 || origin.lap.1 {
            let difference = format!("{name} has an exit time of {time}");
            let instead = format!(
                "it becomes a wait of {seconds:.3} s, which does not follow speed or blending"
            );
            self.warnings.add(origin.at, &difference, &instead);
        }
        Some(("after", milliseconds(seconds)))
    }

    /// Unity's default is a fade that the next state cannot cut short, so a layer gets one warning.
    pub(super) fn report_uninterruptible_fades(
        &mut self,
        layer: &UnityLayer,
        at: &UnityField,
    ) -> Result<(), Diagnostic> {
        let graph = &layer.graph;
        let (mut faded_into, mut hasty) = (BTreeSet::new(), BTreeSet::new());
        let lists = graph.nodes.iter().map(|node| &node.transitions).chain([&graph.any_state]);
        for (source, list) in lists.enumerate() {
            for link in self.links(graph, ROOT, list)? {
                if link.exit_time.is_none() {
                    hasty.insert(source);
                }
                let is_default = !link.object.get("m_InterruptionSource").flag();
                if let (Destination::Node(target), true) =
                    (link.destination, fades(&link) && is_default)
                {
                    faded_into.insert(graph.nodes[target].default.unwrap_or(target));
                }
            }
        }
        let names: Vec<_> =
            faded_into.intersection(&hasty).map(|&it| &graph.nodes[it].name).collect();
        if !names.is_empty() {
            let difference = format!(
                "Unity finishes a fade into {} before it takes another transition",
                some_of(&names)
            );
            self.warnings.add(
                at,
                &difference,
                "here a transition may interrupt that fade, unless you give it an `after`",
            );
        }
        Ok(())
    }
}

/// The `target` of a transition whose source lies in `machine`.
fn target(graph: &Graph, machine: usize, route: &OnwardRoute) -> (&'static str, Json) {
    match route.target {
        Destination::Node(node) => ("target", Json::String(graph.path(machine, node))),
        Destination::Exit(_) => ("target", EXIT.into()),
    }
}

fn uses_trigger(tests: &[ImportedTest]) -> bool {
    tests.iter().any(|test| test.trigger().is_some())
}

fn fades(link: &Link) -> bool {
    !link.is_muted && link.object.get("m_TransitionDuration").number() > 0.0
}

/// Whether one of the `later` transitions may hold together with `link`, and lead elsewhere.
fn may_hide(link: &Link, later: &[Link]) -> bool {
    let excludes = |other: &Link| {
        let ours = link.tests.iter().take(RIVALS);
        ours.flat_map(|a| other.tests.iter().take(RIVALS).map(move |b| (a, b)))
            .any(|(a, b)| a.excludes(b))
    };
    later.len() > RIVALS || !later.iter().all(|other| other.is_muted || excludes(other))
}

/// Dragging in Unity's editor leaves fractions such as 0.7321429.
fn rounded(fraction: f32) -> f32 {
    ((f64::from(fraction) * 1e4).round() / 1e4) as f32
}
