//! fyrox-animation: a machine of two layers for each instance, with tracks shared between them.
//!
//! Its rules are bools, so the game works out the bands. It cannot interrupt a fade or give a blend
//! one phase, so it skips `crowd-chaos` and `crowd-clips`.

use fyrox_animation::container::{TrackDataContainer, TrackValueKind};
use fyrox_animation::core::math::curve::{CurveKey, CurveKeyKind};
use fyrox_animation::core::pool::{ErasedHandle, Handle};
use fyrox_animation::machine::state::{StateAction, StateActionWrapper};
use fyrox_animation::machine::transition::LogicNode;
use fyrox_animation::machine::{Machine, MachineLayer, Parameter, PoseNode, State, Transition};
use fyrox_animation::track::{Track, TrackBinding};
use fyrox_animation::value::{TrackValue, ValueBinding, ValueType};
use fyrox_animation::{Animation, AnimationContainer};

use super::Workload;
use super::character::{
    ATTACK, ATTACK_GLOW, FADE, GLOW, IDLE, PROPERTIES, RESTING_GLOW, RUN, RUN_SPEED, WALK,
    WALK_SPEED,
};
use super::hand::Fading;
use super::script::Script;
use super::subject::{Agent, Agents, Checksum, Subject};

/// More would take minutes, and a gigabyte.
pub(super) const MAX_INSTANCES: usize = 2_000;

/// A scene node. Its index is that of its first property.
type Node = ErasedHandle;

pub(super) fn spawn(_: Workload, instances: usize) -> Box<dyn Subject> {
    let prefab = Character::new();
    Agents::boxed(instances, || prefab.clone())
}

fn seconds(micros: u32) -> f32 {
    micros as f32 / 1e6
}

/// An animation that holds constant `values` for the properties from `first` on.
fn still(first: usize, values: &[f32]) -> Animation<Node> {
    let mut animation = Animation::default();
    for (&name, &value) in PROPERTIES[first..].iter().zip(values) {
        let mut keys = TrackDataContainer::new(TrackValueKind::Real);
        keys.curves_mut()[0].add_key(CurveKey::new(0.0, value, CurveKeyKind::Constant));
        let property = ValueBinding::Property { name: name.into(), value_type: ValueType::F32 };
        let node = TrackBinding::new(Node::new(first as u32, 1));
        animation.add_track_with_binding(node, Track::new(keys, property));
    }
    animation.set_time_slice(0.0..seconds(ATTACK));
    animation
}

fn add_state(
    layer: &mut MachineLayer<Node>,
    name: &str,
    animation: Handle<Animation<Node>>,
) -> Handle<State<Node>> {
    let root = layer.add_node(PoseNode::make_play_animation(animation));
    layer.add_state(State::new(name, root))
}

fn gait_layer(animations: &mut AnimationContainer<Node>) -> MachineLayer<Node> {
    let mut layer = MachineLayer::new();
    let states = [("idle", IDLE), ("walk", WALK), ("run", RUN)]
        .map(|(name, pose)| (name, add_state(&mut layer, name, animations.add(still(0, &pose)))));
    for (_, source) in states {
        for (rule, target) in states.into_iter().filter(|&(_, target)| target != source) {
            layer.add_transition(Transition::new(rule, source, target, seconds(FADE), rule));
        }
    }
    layer
}

fn action_layer(animations: &mut AnimationContainer<Node>) -> MachineLayer<Node> {
    let mut layer = MachineLayer::new();
    let none = add_state(&mut layer, "none", animations.add(still(GLOW, &[RESTING_GLOW])));
    let swing = animations.add(still(GLOW, &[ATTACK_GLOW]));
    animations.get_mut(swing).set_loop(false);
    let attack = add_state(&mut layer, "attack", swing);
    let rewind = StateActionWrapper(StateAction::RewindAnimation(swing));
    layer.state_mut(attack).on_enter_actions.push(rewind);
    layer.add_transition(Transition::new("attack", none, attack, 0.0, "attack"));
    let mut timeout = Transition::new("timeout", attack, none, 0.0, "");
    timeout.set_condition(LogicNode::IsAnimationEnded(swing));
    layer.add_transition(timeout);
    layer
}

#[derive(Clone)]
struct Character {
    machine: Machine<Node>,
    animations: AnimationContainer<Node>,
    triggered: bool,
    shown: [f32; 4],
}

impl Character {
    fn new() -> Self {
        let (mut machine, mut animations) = (Machine::new(), AnimationContainer::new());
        machine.layers_mut()[0] = gait_layer(&mut animations);
        machine.add_layer(action_layer(&mut animations));
        Self { machine, animations, triggered: false, shown: [0.0; 4] }
    }
}

impl Agent for Character {
    fn set_speed(&mut self, speed: f32) {
        self.machine
            .set_parameter("idle", Parameter::Rule(speed < WALK_SPEED))
            .set_parameter("walk", Parameter::Rule((WALK_SPEED..RUN_SPEED).contains(&speed)))
            .set_parameter("run", Parameter::Rule(speed >= RUN_SPEED));
    }

    fn fire(&mut self) {
        self.machine.set_parameter("attack", Parameter::Rule(true));
        self.triggered = true;
    }

    fn update(&mut self, slot: usize, _: u64, dt: u32, changes: &mut Checksum) {
        let pose = self.machine.evaluate_pose(&mut self.animations, seconds(dt));
        for (node, pose) in pose.poses() {
            for (property, bound) in (node.index() as usize..).zip(&pose.values.values) {
                if let TrackValue::Real(value) = bound.value
                    && value != std::mem::replace(&mut self.shown[property], value)
                {
                    changes.add(slot, property, value);
                }
            }
        }
        if std::mem::take(&mut self.triggered) {
            self.machine.set_parameter("attack", Parameter::Rule(false));
        }
        // Unread, each layer's events would pile up to tens of kilobytes.
        for layer in self.machine.layers_mut() {
            while layer.pop_event().is_some() {}
        }
    }
}

/// Checks every value against the hand-written subject's for the same frame or the one before.
///
/// fyrox finishes a fade before it starts the next, so the pose of an instance whose gait changes
/// twice in quick succession is not checked until it has caught up.
pub(super) fn check(workload: Workload, instances: usize) -> Result<(), String> {
    const FRAMES: u32 = 120;
    const CATCHING_UP: u32 = 2 * (FADE.div_ceil(super::character::DT) + 1);

    let prefab = Character::new();
    let mut theirs = Agents::new(instances, || prefab.clone());
    let mut hand = Agents::new(instances, Fading::<false>::new);
    let mut script = Script::new(workload, instances);
    let (mut busy_until, mut excused_until) = (vec![0; instances], vec![0; instances]);
    for frame in 0..FRAMES {
        let before: Vec<_> = hand.all.iter().map(|agent| (agent.gait, agent.shown())).collect();
        let inputs = script.next_frame();
        theirs.frame(inputs);
        hand.frame(inputs);
        for (slot, (agent, (gait, earlier))) in hand.all.iter().zip(before).enumerate() {
            if agent.gait != gait {
                if frame < busy_until[slot] {
                    excused_until[slot] = frame + CATCHING_UP;
                }
                busy_until[slot] = frame + CATCHING_UP;
            }
            let first = if frame < excused_until[slot] { GLOW } else { 0 };
            for (property, name) in PROPERTIES.iter().enumerate().skip(first) {
                let shown = theirs.all[slot].shown[property];
                let expected = [agent.shown()[property], earlier[property]];
                if !expected.iter().any(|expected| (shown - expected).abs() < 1e-4) {
                    return Err(format!(
                        "fyrox shows {shown} as {name} of instance {slot} in frame {frame}, and hand {}",
                        expected[0]
                    ));
                }
            }
        }
    }
    Ok(())
}
