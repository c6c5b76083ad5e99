//! Writing a layer's states, and saying what differs about them.

use kinestate_compiler::text::quote;
use kinestate_compiler::words::ANY;
use kinestate_compiler::{Diagnostic, Json};

use super::asset::UnityField;
use super::graph::{GraphNode, ROOT};
use super::layers::{JsonMembers, UnityLayer};
use super::motion::Motion;
use super::{UnityImporter, class};
use crate::inputs::{self, Input};
use crate::json::{object, optional, unless};
use crate::layout;
use crate::warnings::some_of;

/// The seconds that Unity gives a state whose motion has no length.
const EMPTY_LENGTH: f64 = 1.0;

/// What a state plays, and for how long.
pub(super) struct StateMotion {
    pub(super) motion: Motion,
    speed: f32,
    speed_input: Option<Input>,
    /// The seconds of one lap, with the speed's parameter at 1.
    pub(super) lap: f64,
    /// Whether a lap's length depends on parameters.
    pub(super) varies: bool,
    pub(super) loops: bool,
    /// The fraction of a lap at which it starts.
    pub(super) offset: f32,
}

impl UnityImporter<'_> {
    /// In a synced layer, `synced` has the reference to the motion that replaces the state's own.
    pub(super) fn playback(
        &mut self,
        node: &GraphNode,
        synced: Option<Option<&UnityField>>,
    ) -> Result<StateMotion, Diagnostic> {
        let state = &node.object;
        // Unity 4 has a list, with the state's own motion first.
        let own = state.get("m_Motions").items().into_iter().next();
        let mut motion = self.motion(&own.unwrap_or_else(|| state.get("m_Motion")), node)?;
        let mut speed = state.get("m_Speed").number_or(1.0);
        let speed_input = self.driver(state, "Speed");
        let length = Some(motion.length()).filter(|&it| it > 0.0).unwrap_or(EMPTY_LENGTH);
        let lap = length / if speed == 0.0 { 1.0 } else { f64::from(speed.abs()) };
        let varies = speed_input.is_some() || motion.varies();
        if let Some(reference) = synced {
            motion =
                reference.map_or(Ok(Motion::None), |reference| self.motion(reference, node))?;
            speed *= if motion.length() > 0.0 { (motion.length() / length) as f32 } else { 1.0 };
        }
        let offset = state.get("m_CycleOffset").number().rem_euclid(1.0);
        let loops = motion.loops();
        let offset = if loops { offset } else { 0.0 };
        Ok(StateMotion { motion, speed, speed_input, lap, varies, loops, offset })
    }

    /// The input that drives a state's `Speed`, `Time` or `CycleOffset`, if one does.
    fn driver(&mut self, state: &UnityField, setting: &str) -> Option<Input> {
        let name = state.get(&format!("m_{setting}Parameter"));
        let is_active = state.get(&format!("m_{setting}ParameterActive")).flag();
        (is_active && !name.name().is_empty())
            .then(|| self.inputs.number(&name, name.name(), &mut self.warnings))
    }

    /// The `initialState` and `states` of a layer, whose name is `at`.
    pub(super) fn layer_region(
        &mut self,
        layer: &UnityLayer,
        at: &UnityField,
    ) -> Result<JsonMembers, Diagnostic> {
        let graph = &layer.graph;
        let (mut initial, mut states) = self.region(layer, ROOT)?;
        let mut positions = graph.positions(ROOT);
        self.report_behaviours(&graph.nodes[ROOT]);

        let root = &graph.nodes[ROOT].object;
        let chooses = !root.get("m_EntryTransitions").items().is_empty();
        if graph.nodes[ROOT].default.is_some() && (chooses || !graph.starts_in_default(ROOT)) {
            let mut name = "Entry".to_owned();
            while graph.has_child(ROOT, &name) {
                name.push('_');
            }
            let transitions = ("transitions", Json::List(self.entry_transitions(layer)?));
            let instead = format!(
                "it starts in the new state {}, which the first update leaves",
                quote(&name)
            );
            self.warnings.add(at, "this layer's Entry node chooses where it starts", &instead);
            let position = root.get("m_EntryPosition").point();
            positions.push(layout::EditorNode { name: name.clone(), position, inside: Vec::new() });
            states.insert(0, (name, object([transitions])));
            initial = "".into();
        }
        let any_state = self.any_state_transitions(layer)?;
        if !any_state.is_empty() {
            states.push((ANY.into(), object([("transitions", Json::List(any_state))])));
        }
        self.layout.place(&graph.prefix, &positions);
        self.report_unused_entries(layer);
        self.report_common_settings(layer, at);
        self.report_uninterruptible_fades(layer, at)?;
        Ok(vec![("initialState", initial), ("states", Json::Object(states))])
    }

    /// The `initialState` of a machine, unless that is its first, and its states.
    fn region(
        &mut self,
        layer: &UnityLayer,
        machine: usize,
    ) -> Result<(Json, Vec<(String, Json)>), Diagnostic> {
        let graph = &layer.graph;
        let children = &graph.nodes[machine].children;
        let initial = graph.initial_child(machine).filter(|child| Some(child) != children.first());
        let state =
            |&child: &usize| Ok((graph.nodes[child].name.clone(), self.state(layer, child)?));
        let states = children.iter().map(state).collect::<Result<_, Diagnostic>>()?;
        Ok((optional(initial.map(|child| &*graph.nodes[child].name)), states))
    }

    fn state(&mut self, layer: &UnityLayer, index: usize) -> Result<Json, Diagnostic> {
        let node = &layer.graph.nodes[index];
        self.report_behaviours(node);
        if node.is_machine {
            let (initial, states) = self.region(layer, index)?;
            return Ok(object([
                ("initialState", initial),
                ("states", optional((!states.is_empty()).then_some(Json::Object(states)))),
                ("transitions", Json::List(self.done_transitions(layer, index)?)),
            ]));
        }
        let playback = &layer.playbacks[index];
        let mut members = vec![("_tag", node.object.get("m_Tag").name().into())];
        let (played, weighing) = self.played(&playback.motion, node)?;
        members.extend(played);
        if !matches!(playback.motion, Motion::None) {
            members.extend(self.speed_and_offset(node, playback));
        }
        let transitions = weighing.into_iter().chain(self.state_transitions(layer, index)?);
        members.push(("transitions", Json::List(transitions.collect())));
        Ok(object(members))
    }

    fn speed_and_offset(
        &mut self,
        node: &GraphNode,
        playback: &StateMotion,
    ) -> [(&'static str, Json); 2] {
        let (state, name) = (&node.object, quote(&node.name));
        if state.get("m_Mirror").flag() || state.get("m_MirrorParameterActive").flag() {
            self.warnings.add(state, &format!("{name} is mirrored"), "it plays unmirrored");
        }
        if let Some(time) = self.driver(state, "Time") {
            let instead = "it holds the pose for the value that the parameter had on entry";
            self.warnings.add(state, &format!("a parameter drives the time of {name}"), instead);
            return [("speed", 0.0.into()), ("offset", Json::String(time.to_string()))];
        }
        let driver = self.driver(state, "CycleOffset");
        if driver.is_some() || playback.offset != 0.0 {
            let instead = "it starts that far in, so its first exit time comes that much sooner";
            self.warnings.add(state, &format!("{name} has a cycle offset"), instead);
        }
        let offset = driver.map_or(unless(0.0, playback.offset), |it| Json::String(it.to_string()));
        [("speed", inputs::speed(playback.speed, playback.speed_input.clone())), ("offset", offset)]
    }

    fn report_behaviours(&mut self, node: &GraphNode) {
        let behaviours = node.object.get("m_StateMachineBehaviours").items();
        if behaviours.is_empty() {
            return;
        }
        let script = |reference| {
            let behaviour = self.project.object_of(class::SCRIPT, reference).ok()?;
            self.script_name(&behaviour.get("m_Script"))
        };
        let scripts: Vec<_> = behaviours.iter().filter_map(script).collect();
        let scripts =
            if scripts.is_empty() { String::new() } else { format!(" ({})", some_of(&scripts)) };
        let difference = format!("{} has behaviours{scripts}", quote(&node.name));
        let instead = "they are left out, so do their work in hooks, `onEnter` or `onExit`";
        self.warnings.add(&node.object, &difference, instead);
    }

    fn report_unused_entries(&mut self, layer: &UnityLayer) {
        for node in &layer.graph.nodes {
            let has_entries = !node.object.get("m_EntryTransitions").items().is_empty();
            if has_entries && !self.entered.contains(&node.object.identity()) {
                let difference =
                    format!("nothing leads to the Entry node of {}", quote(&node.name));
                self.warnings.add(&node.object, &difference, "its transitions are left out");
            }
        }
    }

    /// Settings that whole layers tend to share get one warning, which names the states.
    fn report_common_settings(&mut self, layer: &UnityLayer, at: &UnityField) {
        let states =
            layer.graph.nodes.iter().zip(&layer.playbacks).filter(|(node, _)| !node.is_machine);
        let mut report = |setting: &str, key, unusual, instead| {
            let has_it =
                |(node, _): &(&GraphNode, _)| node.object.get(key).integer_or(-1) == unusual;
            let names: Vec<_> = states.clone().filter(has_it).map(|(node, _)| &node.name).collect();
            if !names.is_empty() {
                self.warnings.add(at, &format!("{setting} in {}", some_of(&names)), instead);
            }
        };
        let instead =
            "a property that the state does not animate still goes back to its resting value";
        report("Write Defaults is off", "m_WriteDefaultValues", 0, instead);
        report("Foot IK is on", "m_IKOnFeet", 1, "inverse kinematics is left to the game");
    }
}
