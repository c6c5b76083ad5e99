//! The node, with its settings and its life in the tree. `calls` has what scripts ask of it.

mod calls;
mod host;
mod inputs;
#[cfg(feature = "debug")]
pub(crate) mod link;
mod pointer;
mod runner;
mod scene;
mod stage;

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use kinestate_binding::{Call, Key, Machine};

use self::runner::Runner;
use self::stage::Wiring;
use crate::chart::KinestateChart;
use crate::convert::{CallResult, strings, variant};

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, PartialEq)]
#[godot(via = i64)]
pub enum ProcessCallback {
    Idle,
    Physics,
    Manual,
}

/// Runs a state machine, which drives the properties and the animations of the nodes around it.
///
/// Add it as a child of a character or a control, and give it a `chart`. The machine's inputs then
/// appear in the inspector. A state is named by its path, such as `Body/run`, and times are in seconds.
///
/// Signals come after the call that caused them, when the nodes have their new values, so a handler
/// may do anything. Guards and actions run inside the call: see `set_guard` and `set_action`.
///
/// A call with a wrong name prints an error, changes nothing, and returns an empty value.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct KinestateMachine {
    base: Base<Node>,
    runner: Rc<Runner>,

    /// The machine to run. If it is replaced while it runs, the states and inputs that both have are kept.
    #[export]
    #[var(set = set_chart)]
    chart: Option<Gd<KinestateChart>>,
    /// Whether it starts by itself when it enters the tree. It waits until its scene is ready, so that a script's `_ready` can
    /// connect signals and set inputs first, or as soon as a script asks about a state or sends an event.
    #[export]
    autostart: bool,
    /// When it is updated: in each frame, in each physics step, or only by `update`. The first two
    /// follow the pause and the time scale.
    #[export]
    #[var(set = set_process_callback)]
    process_callback: ProcessCallback,
    /// Multiplies the delta of those updates. At 0 there are none, which makes a hit stop.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    speed_scale: f64,

    /// The node at which the machine's property paths start. If it is empty, no property is written.
    #[export_group(name = "Nodes")]
    #[export]
    #[var(set = set_root_node)]
    root_node: NodePath,
    /// The node whose methods answer the guards and perform the actions of the same name.
    #[export]
    #[var(set = set_host)]
    host: NodePath,
    /// The player whose animations the machine's clips stand for, by name. The machine mixes them
    /// itself, so the player should play nothing.
    #[export(node_path = ("AnimationPlayer"))]
    #[var(set = set_animation_player)]
    animation_player: NodePath,
    /// The control or collision object whose pointer the machine's listeners follow.
    #[export(node_path = ("Control", "CollisionObject2D", "CollisionObject3D"))]
    #[var(set = set_pointer_source)]
    pointer_source: NodePath,
    /// Turns over `Transform.position.y` and `Transform.rotation` for 2D nodes, as a machine needs that
    /// was made for an engine in which y points up.
    #[export]
    #[var(set = set_y_up)]
    y_up: bool,
}

#[godot_api]
impl KinestateMachine {
    /// A `process_callback`: it is updated in each frame.
    #[constant]
    const PROCESS_IDLE: i32 = ProcessCallback::Idle as i32;

    /// A `process_callback`: it is updated in each physics step.
    #[constant]
    const PROCESS_PHYSICS: i32 = ProcessCallback::Physics as i32;

    /// A `process_callback`: only `update` moves it.
    #[constant]
    const PROCESS_MANUAL: i32 = ProcessCallback::Manual as i32;

    /// A state has become active.
    #[signal]
    fn entered(state: StringName);

    /// A state has been left.
    #[signal]
    fn exited(state: StringName);

    /// Another state has been pushed over this one.
    #[signal]
    fn suspended(state: StringName);

    /// The state that was pushed over this one has been popped.
    #[signal]
    fn resumed(state: StringName);

    /// The machine has performed `do action`. `fields` has those of the event that caused it.
    #[signal]
    fn acted(action: StringName, fields: VarDictionary);

    /// A timeline has passed a marker, a sound or an event. `cue` has its `kind`, `state`, `time` and
    /// `child_path`, and for some kinds a `payload` or a `volume`.
    #[signal]
    fn cued(name: StringName, cue: VarDictionary);

    #[func]
    fn set_chart(&mut self, chart: Option<Gd<KinestateChart>>) {
        let on_change = self.base().callable("_follow_chart");
        if let Some(mut old) = std::mem::replace(&mut self.chart, chart) {
            old.disconnect("changed", &on_change);
        }
        if let Some(new) = &mut self.chart {
            new.connect("changed", &on_change);
        }
        self._follow_chart();
    }

    #[func]
    fn set_process_callback(&mut self, process_callback: ProcessCallback) {
        self.process_callback = process_callback;
        let runs = !Engine::singleton().is_editor_hint();
        // Not `_process`, which a script that extends the node would replace.
        self.base_mut().set_process_internal(runs && process_callback == ProcessCallback::Idle);
        self.base_mut()
            .set_physics_process_internal(runs && process_callback == ProcessCallback::Physics);
    }

    #[func]
    fn set_root_node(&mut self, path: NodePath) {
        self.root_node = path;
        self.rewire();
    }

    #[func]
    fn set_host(&mut self, path: NodePath) {
        self.host = path;
        self.rewire();
    }

    #[func]
    fn set_animation_player(&mut self, path: NodePath) {
        self.animation_player = path;
        self.rewire();
    }

    #[func]
    fn set_pointer_source(&mut self, path: NodePath) {
        self.pointer_source = path;
        self.rewire();
    }

    #[func]
    fn set_y_up(&mut self, y_up: bool) {
        self.y_up = y_up;
        self.rewire();
    }

    #[func]
    fn _follow_chart(&mut self) {
        if self.runner.is_in_use() {
            self.base_mut().call_deferred("_follow_chart", &[]);
            return;
        }
        let loaded = self.chart.clone().and_then(|resource| {
            let (chart, version) = resource.bind().compiled()?;
            Some((chart, resource, version))
        });
        let had_machine = self.runner.has_machine();
        self.run(|runner| {
            runner.load(loaded);
            Ok(())
        });
        if self.base().is_inside_tree() {
            self.settle_in(!had_machine);
        }
        if Engine::singleton().is_editor_hint() {
            self.base_mut().notify_property_list_changed();
            self.base_mut().update_configuration_warnings();
        }
    }
}

impl KinestateMachine {
    /// Runs `work`, during which scripts may call the node. A refusal becomes one of Godot's errors.
    fn run<R: Default>(&mut self, work: impl FnOnce(&Runner) -> CallResult<R>) -> R {
        let runner = self.runner.clone();
        let _reentrant = self.base_mut();
        work(&runner).unwrap_or_else(|refusal| {
            runner.report(&refusal.0);
            R::default()
        })
    }

    fn wiring(&self) -> Wiring {
        Wiring {
            root_node: self.root_node.clone(),
            host: self.host.clone(),
            animation_player: self.animation_player.clone(),
            pointer_source: self.pointer_source.clone(),
            y_up: self.y_up,
        }
    }

    fn rewire(&mut self) {
        *self.runner.wiring.borrow_mut() = self.wiring();
        self.runner.needs_new_stage.set(true);
        self.base_mut().update_configuration_warnings();
    }

    /// Does what needs both the tree and a chart. `is_new` says that one of them has just come.
    fn settle_in(&mut self, is_new: bool) {
        let mut tree = self.base().get_tree();
        self.chart.iter_mut().for_each(|chart| KinestateChart::watch(chart, &mut tree));
        if is_new {
            self.runner.take_place();
            let is_running = self.runner.machine().is_ok_and(|it| it.instance().is_running());
            self.runner.starts_soon.set(self.autostart && !is_running);
            defer(&self.to_gd().upcast(), |runner| _ = runner.start_if_due());
        }
    }

    fn process(&mut self, delta: f64) {
        if self.speed_scale > 0.0 && self.runner.has_machine() {
            let delta = delta * self.speed_scale;
            self.run(|runner| runner.call(Call::Update(delta)).map(drop));
        }
    }
}

/// Has `work` done when Godot is next idle, unless the node is gone by then.
fn defer(node: &Gd<Node>, work: fn(&Runner)) {
    let mut machine = node.clone().cast::<KinestateMachine>();
    let later = move |_: &[&Variant]| {
        machine.bind_mut().run(|runner| {
            work(runner);
            Ok(())
        })
    };
    Callable::from_linked_fn("deferred", node, later).call_deferred(&[]);
}

#[godot_api]
impl INode for KinestateMachine {
    fn init(base: Base<Node>) -> Self {
        let parent = NodePath::from("..");
        let machine = Self {
            runner: Rc::new(Runner::new(base.to_init_gd())),
            base,
            chart: None,
            autostart: true,
            process_callback: ProcessCallback::Idle,
            speed_scale: 1.0,
            root_node: parent.clone(),
            host: parent.clone(),
            animation_player: NodePath::default(),
            pointer_source: parent,
            y_up: false,
        };
        *machine.runner.wiring.borrow_mut() = machine.wiring();
        machine
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::INTERNAL_PROCESS => {
                let delta = self.base().get_process_delta_time();
                self.process(delta);
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                let delta = self.base().get_physics_process_delta_time();
                self.process(delta);
            }
            NodeNotification::ENTER_TREE => {
                self.set_process_callback(self.process_callback);
                self.settle_in(true);
            }
            NodeNotification::EDITOR_POST_SAVE => self.base_mut().update_configuration_warnings(),
            // A handler has freed it, or a node above it, while a call is still on the stack.
            NodeNotification::PREDELETE if Rc::strong_count(&self.runner) > 1 => {
                self.base_mut().cancel_free();
                self.base_mut().queue_free();
            }
            _ => {}
        }
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let mut properties = vec![PropertyInfo::new_group("Inputs", "inputs/")];
        properties
            .extend(self.runner.initial_inputs.borrow().properties(self.runner.chart().as_ref()));
        properties
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let input = inputs::input_of(&property)?;
        let now = self.runner.read(|it| Ok(variant(it.get(Key::Name(&input))?))).ok();
        now.or_else(|| self.runner.initial_inputs.borrow().get(&input))
            .or_else(|| inputs::default_value(self.runner.chart().as_ref(), &input))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(input) = inputs::input_of(&property) else { return false };
        if self.runner.has_machine() {
            self.run(|runner| runner.write(|it| inputs::set(it, &input, &value)));
        }
        if !(self.runner.has_machine() && self.base().is_node_ready()) {
            self.runner.initial_inputs.borrow_mut().set(self.runner.chart().as_ref(), input, value);
            self.base_mut().update_configuration_warnings();
        }
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        let input = inputs::input_of(&property)?;
        // For an input that the machine lacks, reverting to null takes it out of the scene.
        Some(inputs::default_value(self.runner.chart().as_ref(), &input).unwrap_or_default())
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let Some(resource) = self.chart.as_ref().filter(|it| !it.bind().is_blank()) else {
            return strings(["It needs a chart: drag a .fsm.json file to its Chart property."]);
        };
        let (mut warnings, mut problems) = (resource.bind().get_errors(), Vec::new());
        if let Some(chart) = self.runner.chart() {
            self.runner.initial_inputs.borrow().apply(&mut Machine::new(&chart), &mut problems);
            self.runner.new_stage(&mut problems);
        }
        problems.dedup();
        warnings.extend_array(&strings(problems));
        warnings
    }
}
