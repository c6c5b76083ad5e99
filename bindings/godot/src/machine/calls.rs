//! What scripts ask of the node.

use godot::prelude::*;
use kinestate::Save;
use kinestate_binding::{Call, Fields, Key, Reader, report};

use super::runner::Runner;
use super::{KinestateMachine, host, inputs};
use crate::convert::{CallError, CallResult, dictionary, number, strings, variant, with_value};

impl KinestateMachine {
    fn make(&mut self, call: Call<'_>) -> StringName {
        self.run(|runner| runner.call(call).map(StringName::from))
    }

    /// Reads something of a state, a region or a layer.
    fn about<R: Default>(
        &mut self,
        name: &StringName,
        work: impl FnOnce(Reader<'_, '_>, Key<'_>) -> CallResult<R>,
    ) -> R {
        self.run(|runner| {
            runner.start_if_due()?;
            runner.read(|reader| work(reader, Key::Name(&name.to_string())))
        })
    }

    /// Runs `work`, which puts the machine in another state of its own, whether or not it has started.
    fn replace<R: Default>(
        &mut self,
        work: impl FnOnce(&mut kinestate_binding::Machine, &mut host::GodotHost<'_>) -> R,
    ) -> R {
        self.run(|runner| {
            runner.starts_soon.set(false);
            runner.change(|machine, host| Ok(work(machine, host)))
        })
    }
}

#[godot_api(secondary)]
impl KinestateMachine {
    /// Enters the initial states. Returns the outcome, as `send` does.
    #[func]
    fn start(&mut self) -> StringName {
        self.runner.starts_soon.set(false);
        self.make(Call::Start)
    }

    /// Moves time on, and takes the transitions that are due. Returns the outcome, as `send` does.
    /// The node calls it itself unless its `process_callback` is manual.
    #[func]
    fn update(&mut self, delta: f64) -> StringName {
        self.make(Call::Update(delta))
    }

    /// Leaves every state, with signals, and sets the inputs back. `start` works again.
    #[func]
    fn stop(&mut self) {
        self.replace(|machine, host| {
            machine.stop(host, &());
            host.0.apply_initial_inputs(machine);
        });
    }

    /// As `stop`, but with no signal and no action.
    #[func]
    fn reset(&mut self) {
        self.replace(|machine, host| {
            machine.instance_mut().reset();
            host.0.apply_initial_inputs(machine);
        });
    }

    /// Sends an event, which is handled at once. Returns the outcome: `taken` if a transition fired,
    /// and otherwise `condition-denied`, `not-in-table`, `unchanged` or `refused`. From an action, the
    /// event is queued, and the outcome is `waiting` or `turned-away`.
    #[func]
    fn send(&mut self, event: StringName) -> StringName {
        self.make(Call::Send(Key::Name(&event.to_string()), Fields::NONE))
    }

    /// As `send`, with numbers for the event's fields, by name. Those that are left out are 0.
    #[func]
    fn send_with(&mut self, event: StringName, fields: AnyDictionary) -> StringName {
        self.run(|runner| {
            let field = |(name, value): (Variant, Variant)| match number(&value) {
                Some(number) => Ok((name.to_string(), number)),
                None => Err(CallError(format!("the field `{name}` must be a number"))),
            };
            let fields: Vec<_> = fields.iter_shared().map(field).collect::<CallResult<_>>()?;
            let fields: Vec<_> = fields.iter().map(|(name, value)| (&**name, *value)).collect();
            let outcome =
                runner.call(Call::Send(Key::Name(&event.to_string()), Fields::Named(&fields)));
            outcome.map(StringName::from)
        })
    }

    /// Asks to go to a state, if the machine allows that. Returns the outcome, as `send` does.
    #[func]
    fn request(&mut self, state: StringName) -> StringName {
        self.make(Call::Request(Key::Name(&state.to_string())))
    }

    /// As `request`, but a state that is active is left and entered again.
    #[func]
    fn restart(&mut self, state: StringName) -> StringName {
        self.make(Call::Restart(Key::Name(&state.to_string())))
    }

    /// Sets a number or a bool, or an enum by the name of its value. Transitions see it in the next call.
    #[func]
    fn set_input(&mut self, input: StringName, value: Variant) {
        self.run(|runner| runner.write(|it| inputs::set(it, &input.to_string(), &value)));
    }

    /// The value of an input. A trigger is true from `fire` until it is used or dropped.
    #[func]
    fn get_input(&mut self, input: StringName) -> Variant {
        self.run(|runner| runner.read(|it| Ok(variant(it.get(Key::Name(&input.to_string()))?))))
    }

    /// Fires a trigger.
    #[func]
    fn fire(&mut self, trigger: StringName) {
        self.run(|runner| runner.write(|it| Ok(it.fire(Key::Name(&trigger.to_string()))?)));
    }

    /// Tells the listeners of a pointer that is not the `pointer_source`'s: `enter`, `exit`, `down` or `up`.
    #[func]
    fn pointer(&mut self, event: StringName) {
        self.run(|runner| {
            let event = kinestate_binding::pointer(&event.to_string())?;
            runner.machine_mut().map(|mut machine| machine.instance_mut().pointer(event))
        });
    }

    /// Seeds the machine's chances. Otherwise the seed comes from the node's path when it enters the tree.
    #[func]
    fn seed(&mut self, seed: i64) {
        self.run(|runner| {
            runner.machine_mut()?.instance_mut().seed(seed.cast_unsigned());
            runner.has_seed.set(true);
            Ok(())
        });
    }

    /// Has `callable` answer a guard, in place of the `host`'s method. It returns a bool, and is given
    /// the event's fields if it takes an argument. It may read states and inputs, and may change nothing.
    #[func]
    fn set_guard(&mut self, guard: StringName, callable: Callable) {
        self.run(|runner| {
            let guard = guard.to_string();
            runner.read(|it| Ok(it.chart().guard(&guard)?))?;
            runner.guards.borrow_mut().insert(guard, callable);
            Ok(())
        });
    }

    /// Has `callable` perform an action, in place of the `host`'s method. It is given the event's fields
    /// if it takes an argument. It runs in the middle of the call: inputs that it sets count at once, and
    /// events that it sends come next.
    #[func]
    fn set_action(&mut self, action: StringName, callable: Callable) {
        self.run(|runner| {
            let action = action.to_string();
            runner.read(|it| Ok(it.chart().action(&action)?))?;
            runner.actions.borrow_mut().insert(action, callable);
            Ok(())
        });
    }

    /// Looks for the nodes of its properties and animations again. It does so by itself when a node is
    /// freed or a missing one comes, but not when one is moved away, or given a material or an animation.
    #[func]
    fn rebind(&mut self) {
        self.runner.needs_new_stage.set(true);
    }

    /// Whether it has started, and has not stopped since.
    #[func]
    fn is_running(&mut self) -> bool {
        let is_in_a_call = self.runner.context.get().is_some();
        is_in_a_call
            || self.runner.has_machine() && self.run(|it| Ok(it.started()?.instance().is_running()))
    }

    /// Whether every layer has reached its exit.
    #[func]
    fn is_finished(&mut self) -> bool {
        self.run(|runner| Ok(runner.started()?.instance().is_finished()))
    }

    /// Whether a state is active.
    #[func]
    fn is_active(&mut self, state: StringName) -> bool {
        self.about(&state, |it, state| Ok(it.is_active(state)?))
    }

    /// The active state of a layer or inside a state, or of the root if it has no layers. Empty if there is none.
    #[func]
    fn active(&mut self, #[opt(default = "")] region: StringName) -> StringName {
        self.about(&region, |it, region| Ok(it.active(region)?.map_or("", |it| it.name()).into()))
    }

    /// The state that was active there before. Empty if there was none.
    #[func]
    fn previous(&mut self, #[opt(default = "")] region: StringName) -> StringName {
        self.about(&region, |it, region| Ok(it.previous(region)?.map_or("", |it| it.name()).into()))
    }

    /// Every active state, each before those inside it.
    #[func]
    fn active_states(&mut self) -> PackedStringArray {
        self.about(&StringName::default(), |it, _| {
            let mut states = PackedStringArray::new();
            it.active_states(|state| states.push(state.name()));
            Ok(states)
        })
    }

    /// The states that others have been pushed over.
    #[func]
    fn suspended_states(&mut self) -> PackedStringArray {
        self.about(&StringName::default(), |it, _| {
            let mut states = PackedStringArray::new();
            it.suspended_states(|state| states.push(state.name()));
            Ok(states)
        })
    }

    /// How long a state has been active, or -1 if it is not.
    #[func]
    fn time_in(&mut self, state: StringName) -> f64 {
        self.about(&state, |it, state| Ok(it.time_in(state)?.unwrap_or(-1.0)))
    }

    /// How far a state has played, with its speed and offset, or -1 if it is not active.
    #[func]
    fn play_position(&mut self, state: StringName) -> f64 {
        self.about(&state, |it, state| Ok(it.play_position(state)?.unwrap_or(-1.0)))
    }

    /// How long it is until a state's cooldown ends.
    #[func]
    fn cooldown_left(&mut self, state: StringName) -> f64 {
        self.about(&state, |it, state| Ok(it.cooldown_left(state)?))
    }

    /// The value of one of the machine's properties, such as `Sprite.color.a`, or null while it has none.
    #[func]
    fn value(&mut self, property: StringName) -> Variant {
        self.run(|runner| {
            Ok(runner
                .started()?
                .value(Key::Name(&property.to_string()))?
                .map(variant)
                .unwrap_or_default())
        })
    }

    /// Says what a property is while no state sets it. One that reaches a node takes that from the node.
    #[func]
    fn hold(&mut self, property: StringName, value: Variant) {
        let property = property.to_string();
        self.run(|runner| {
            with_value(&property, &value, |it| {
                Ok(runner.machine_mut()?.hold(Key::Name(&property), it)?)
            })
        });
    }

    /// The clips that play, each with its `name`, `position`, `weight`, `state` and `layer`.
    #[func]
    fn clips(&mut self) -> Array<VarDictionary> {
        let clip = |clip: kinestate::view::ClipView<'_>| {
            vdict! {
                "name" => clip.name(),
                "position" => clip.position().as_secs_f64(),
                "weight" => clip.weight(),
                "state" => clip.state().name(),
                "layer" => clip.layer().name(),
            }
        };
        self.run(|runner| Ok(runner.started()?.instance().clips().map(clip).collect()))
    }

    /// The weight of a cross-fading layer now.
    #[func]
    fn layer_weight(&mut self, layer: StringName) -> f32 {
        self.run(|runner| Ok(runner.started()?.layer_weight(Key::Name(&layer.to_string()))?))
    }

    /// Why each transition of the last call did or did not fire, as text. Given a state, it has every
    /// transition from and to that one, which answers "why is it not in that state?".
    #[func]
    fn why(&mut self, #[opt(default = "")] about: StringName) -> GString {
        self.run(|runner| explained(runner, &about, |it| GString::from(&it.to_string())))
    }

    /// The same as data: its `text` and its `rounds`, whose `transitions` each have a `verdict` and a `reason`.
    #[func]
    fn explanation(&mut self, #[opt(default = "")] about: StringName) -> VarDictionary {
        self.run(|runner| explained(runner, &about, |it| dictionary(&report::explanation(it))))
    }

    /// The whole machine, to roll back to with `restore`. To keep one across versions of a game, use `save`.
    #[func]
    fn snapshot(&mut self) -> PackedByteArray {
        self.run(|runner| Ok(postcard::to_allocvec(&Save::of(runner.whole()?.instance()))?.into()))
    }

    /// Goes back to a `snapshot`, and puts the properties and the pose as they then were. It emits no signal.
    #[func]
    fn restore(&mut self, snapshot: PackedByteArray) {
        let Ok(save) = postcard::from_bytes::<Save>(snapshot.as_slice()) else {
            return self.runner.report("these bytes are not a whole snapshot");
        };
        self.replace(|machine, host| host.0.warn_of(&save.restore(machine.instance_mut())));
    }

    /// A hash of all that a `snapshot` holds, as 8 bytes with the lowest first. It is the same on every
    /// platform, so two peers can compare it to find a desync.
    #[func]
    fn checksum(&mut self) -> PackedByteArray {
        self.run(|runner| Ok(runner.whole()?.instance().checksum().to_le_bytes().into()))
    }

    /// The whole machine as text. It goes by names, so it still loads after the machine has been edited.
    #[func]
    fn save(&mut self) -> GString {
        self.run(|runner| Ok(GString::from(&Save::of(runner.whole()?.instance()).to_string())))
    }

    /// Goes back to what `save` gave, and returns what an edit of the machine has dropped from it. Signals
    /// come only for states that the edit makes it enter.
    #[func]
    fn restore_save(&mut self, save: GString) -> PackedStringArray {
        let Some(save) = self.run(|_| Ok(Some(save.to_string().parse::<Save>()?))) else {
            return PackedStringArray::new();
        };
        self.replace(|machine, host| strings(machine.restore_with(&save, host, &())))
    }
}

fn explained<R>(
    runner: &Runner,
    about: &StringName,
    work: impl FnOnce(kinestate::why::Explanation<'_>) -> R,
) -> CallResult<R> {
    let about = about.to_string();
    Ok(work(runner.started()?.why((!about.is_empty()).then_some(Key::Name(&about)))?))
}
