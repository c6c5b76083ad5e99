//! The component that plays a machine.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_asset::io::AssetSourceId;
use bevy_asset::{AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use bevy_state::state::FreelyMutableState;
use kinestate::view::MachineView;
use kinestate::{Chart, InputValue, Instance, Pointer, Save};

use crate::effects::Effects;
use crate::engine::{self, Digest, RestoreReport};
use crate::kind::SharedEvent;
use crate::queue::{CallQueue, InputWrite, NamedCall, NamedFields, QueuedCall};
use crate::runtime::{MachineRuntime, Revision};
use crate::seeds::Seeding;
use crate::warnings::about;
use crate::{Kind, Label, Loaded, MachineAsset};

/// Plays a state machine on its entity.
///
/// It starts at its first step, once its asset has loaded. Calls made before then wait, in order.
/// Events and requests always wait for the next step. A name that the machine lacks is logged as a
/// warning, once.
///
/// It counts as changed when the game writes to it and when a state changes, but not as time passes.
///
/// A scene file holds its asset's path and its [save](Self::to_save), but not its markers.
#[derive(Component, Clone, Reflect)]
#[component(on_insert = Self::on_insert, on_remove = Self::on_remove)]
#[require(MachineRuntime<K>)]
#[reflect(opaque, type_path = false)]
#[reflect(Component, Clone, Serialize, Deserialize)]
pub struct StateMachine<K: Kind = Loaded> {
    asset: Option<Handle<MachineAsset>>,
    pub(crate) loading: Option<Box<Loading>>,
    pub(crate) instance: Option<K::Instance>,
    pub(crate) queue: CallQueue<K>,
    pub(crate) effects: Effects<K>,
    /// The event that is being handled, while a guard or an action runs.
    pub(crate) cause: Option<SharedEvent<K>>,
    pub(crate) fields: NamedFields,
    pub(crate) seeding: Seeding,
    pub(crate) revision: Revision,
    /// The instance's states after its last step, to notice when the game changes them directly.
    pub(crate) stepped_states: Vec<u8>,
    /// False only if the instance is known to have those states still.
    pub(crate) may_have_moved: bool,
    /// Whether it asked a guard when it was last polled, and so is likely to ask again.
    pub(crate) asks_guards: bool,
    #[cfg(feature = "why")]
    pub(crate) trace: Option<Box<crate::why::StepTrace>>,
}

/// What a machine keeps until its asset has loaded.
#[derive(Clone, Default)]
pub(crate) struct Loading {
    /// The asset to load, for a machine from a scene file.
    pub(crate) path: Option<AssetPath<'static>>,
    save: Option<Save>,
}

impl StateMachine {
    /// Plays a machine file.
    pub fn new(asset: Handle<MachineAsset>) -> Self {
        Self { asset: Some(asset), ..Self::with_instance(None) }
    }

    /// Where its file came from, and so where the files beside it are.
    pub(crate) fn asset_source(&self) -> AssetSourceId<'static> {
        let path = self.asset.as_ref().and_then(Handle::path);
        path.map(|path| path.source().clone_owned()).unwrap_or_default()
    }

    /// Plays a chart that is not an asset.
    pub fn from_chart(chart: &Chart) -> Self {
        Self::with_instance(Some(Instance::new(chart)))
    }

    /// Sets an input to an `f32` or a `bool`.
    pub fn set(&mut self, input: &str, value: impl InputValue) {
        self.write_input(input, InputWrite::of(value));
    }

    /// Sets an enum input to the value with this name.
    pub fn set_enum(&mut self, input: &str, value: &str) {
        self.write_input(input, InputWrite::Enum(value.into()));
    }

    /// Sends an event at the next step, with values for its fields. Those that are left out are 0.
    pub fn send_with(&mut self, event: impl Into<Label>, fields: &[(&str, f32)]) {
        self.enqueue(NamedCall::Send(Arc::new(event.into()), NamedFields::of(fields)));
    }

    /// A field of the event that is being handled, while a guard's or an action's system runs.
    pub fn field(&self, name: &str) -> Option<f32> {
        self.fields.get(name)
    }

    /// Fires a trigger. It stays true until a step has seen it, however many frames that takes.
    pub fn fire(&mut self, trigger: &str) {
        self.write_input(trigger, InputWrite::Fire);
    }

    /// Whether the state with this path is active. Before the machine has started, none is.
    pub fn is_active(&self, path: &str) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.is_active(path) == Ok(true))
    }

    /// The instance, once the asset has loaded: its states, times, inputs and values.
    pub fn instance(&self) -> Option<&Instance> {
        self.instance.as_ref()
    }

    /// The instance, to hold a value or restore a save. Calls made on it trigger no events.
    pub fn instance_mut(&mut self) -> Option<&mut Instance> {
        self.lend()
    }

    fn write_input(&mut self, name: &str, write: InputWrite) {
        if self.queue.is_empty()
            && let Some(instance) = &mut self.instance
            && let Ok(change) = write.resolve(instance, name)
        {
            engine::apply(instance, change);
        } else {
            // A mistake is queued too, for the step to report.
            self.enqueue(NamedCall::Set(name.into(), write));
        }
    }
}

impl<M: Kind<Instance = M>> StateMachine<M> {
    /// Plays a machine from `machine!` or `include_machine!`, which the component derefs to for its
    /// inputs and states. The app needs [`add_state_machine`](crate::KinestateApp::add_state_machine).
    ///
    /// Its own setters act at once, so an event that waits for the next step sees what was set after it.
    pub fn typed(machine: M) -> Self {
        Self::with_instance(Some(machine))
    }
}

// A method here hides a typed machine's getter of the same name, so none is named as an input might be.
impl<K: Kind> StateMachine<K> {
    pub(crate) fn with_instance(instance: Option<K::Instance>) -> Self {
        Self {
            asset: None,
            loading: None,
            instance,
            queue: CallQueue::default(),
            effects: Effects::default(),
            cause: None,
            fields: NamedFields::default(),
            seeding: Seeding::Automatic,
            revision: Revision::default(),
            stepped_states: Vec::new(),
            may_have_moved: true,
            asks_guards: false,
            #[cfg(feature = "why")]
            trace: None,
        }
    }

    /// Goes on from `save` instead of starting. No state is entered, so no entry action runs and no
    /// [`Entered`](crate::Entered) is triggered. If the machine has been edited since, the differences are
    /// logged, and the next step enters the regions that start afresh, as [`Save::restore_with`] does.
    ///
    /// ```
    /// use bevy_app::App;
    /// use bevy_kinestate::prelude::*;
    ///
    /// let chart: kinestate::Chart = r#"{"states": {"shut": {}, "open": {}}}"#.parse()?;
    /// let mut app = App::new();
    /// app.add_plugins(KinestatePlugin::default());
    /// let mut door = StateMachine::from_chart(&chart);
    /// door.request("open");
    /// let door = app.world_mut().spawn(door).id();
    /// app.update();
    ///
    /// let save = app.world().get::<StateMachine>(door).unwrap().to_save().unwrap();
    /// assert!(StateMachine::from_chart(&chart).with_save(save).is_active("open"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_save(mut self, save: Save) -> Self {
        self.restore(save);
        self
    }

    /// Seeds its `chance` and `random`. A [save](Self::with_save) that is given later has its own seed.
    ///
    /// Without this, a machine gets a seed of its own when it starts. That seed comes from the elapsed
    /// time and the order of spawning, so a rollback and each peer give it the same one. That needs the same
    /// machines to start in each frame: give a seed to any that draws and is not rolled back.
    ///
    /// ```
    /// use bevy_kinestate::prelude::*;
    ///
    /// let chart: kinestate::Chart = r#"{
    ///     "inputs": [{"name": "luck", "type": "number"}],
    ///     "states": {"born": {"onEnter": ["set luck random(1, 7)"]}}
    /// }"#.parse()?;
    /// let goblin = StateMachine::from_chart(&chart).with_seed(42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        if let Some(instance) = &mut self.instance {
            engine::edit(instance).seed(seed);
        }
        Self { seeding: Seeding::Chosen(seed), ..self }
    }

    /// A save of the instance, without the calls that wait for the next step. Until the asset has
    /// loaded, it is the one given to [`with_save`](Self::with_save), if any.
    pub fn to_save(&self) -> Option<Save> {
        self.instance.as_ref().map(Save::of).or_else(|| self.loading.as_ref()?.save.clone())
    }

    /// Gives the entity `marker` while `state` is active, so that queries can filter on it.
    /// Several states can share one.
    #[must_use]
    pub fn with_marker(mut self, state: impl Into<K::State>, marker: impl Bundle + Clone) -> Self {
        self.effects.add_marker(state.into(), marker);
        self
    }

    /// Sets Bevy's state `S` to `value` when `state` becomes active. If several such states are
    /// active, the one given last wins. A suspended state counts while none is active.
    #[must_use]
    pub fn with_state<S: FreelyMutableState>(
        mut self,
        state: impl Into<K::State>,
        value: S,
    ) -> Self {
        self.effects.add_state(state.into(), value);
        self
    }

    /// Sends an event at the next step.
    pub fn send(&mut self, event: impl Into<K::Event>) {
        self.enqueue(NamedCall::Send(Arc::new(event.into()), NamedFields::default()));
    }

    /// Goes to `state` at the next step, whatever the transitions say.
    pub fn request(&mut self, state: impl Into<K::State>) {
        self.enqueue(NamedCall::Request(state.into()));
    }

    /// Exits and re-enters `state` at the next step, if it is active.
    pub fn restart(&mut self, state: impl Into<K::State>) {
        self.enqueue(NamedCall::Restart(state.into()));
    }

    /// Runs the listeners of a pointer event at the next step. Picking does this by itself.
    pub fn pointer(&mut self, pointer: Pointer) {
        self.queue.push(QueuedCall::Pointer(pointer));
    }

    /// A read-only view of the instance and its chart, once the asset has loaded.
    ///
    /// ```
    /// use bevy_ecs::prelude::*;
    /// use bevy_kinestate::{Kind, StateMachine};
    ///
    /// fn overlay<K: Kind>(machines: Query<&StateMachine<K>>) {
    ///     for view in machines.iter().filter_map(StateMachine::machine_view) {
    ///         view.active_states().for_each(|state| println!("{state}"));
    ///     }
    /// }
    /// # World::new().run_system_cached(overlay::<bevy_kinestate::Loaded>).unwrap();
    /// ```
    pub fn machine_view(&self) -> Option<MachineView<'_>> {
        self.instance.as_ref().map(MachineView::of)
    }

    /// The event that is being handled, with its data, while a guard's or an action's system runs.
    pub fn cause(&self) -> Option<&K::Event> {
        self.cause.as_deref()
    }

    /// A hash of its instance and of the number of waiting calls. It is the same on every platform.
    pub fn checksum(&self) -> u64 {
        let mut digest = Digest::EMPTY;
        digest.number(self.queue.len() as u64);
        digest.each(&self.instance, |digest, instance| {
            digest.number(MachineView::of(instance).checksum())
        });
        digest.0
    }

    fn enqueue(&mut self, call: NamedCall<K>) {
        self.queue.push(QueuedCall::Named(call));
    }

    fn restore(&mut self, save: Save) {
        let Some(instance) = &mut self.instance else {
            self.loading.get_or_insert_default().save = Some(save);
            return;
        };
        let report = save.restore_with_report(instance, &|_| false);
        for dropped in &report.dropped {
            log::warn!("{}", about(instance, &format!("on restoring a save: {dropped}")));
        }
        self.queue.catch_up(instance, report);
        self.unsettle();
    }

    /// The instance, for the game to change in any way.
    fn lend(&mut self) -> Option<&mut K::Instance> {
        self.may_have_moved = true;
        self.instance.as_mut()
    }

    /// Makes its next step a full one.
    fn unsettle(&mut self) {
        self.stepped_states.clear();
        self.may_have_moved = true;
    }

    pub(crate) fn asset_path(&self) -> Option<&AssetPath<'static>> {
        self.asset.as_ref().and_then(Handle::path).or_else(|| self.loading.as_ref()?.path.as_ref())
    }

    /// True if no call waits, and its states are those that its last step left.
    #[inline]
    pub(crate) fn is_settled(&mut self) -> bool {
        if self.may_have_moved {
            self.may_have_moved = self.revision.steps == 0
                || (self.instance.as_ref())
                    .is_none_or(|instance| engine::state_bytes(instance) != self.stepped_states);
        }
        !self.may_have_moved && self.queue.is_empty()
    }

    /// Takes over a copy of its instance that has been worked on. Its memory stays where it is, beside that
    /// of the machines that were spawned with it, which makes a frame of sleeping machines much quicker.
    pub(crate) fn put_back(&mut self, copy: &K::Instance) {
        if let Some(instance) = &mut self.instance {
            instance.clone_from(copy);
        }
    }

    /// Whether it keeps a trace of each step.
    #[inline]
    pub(crate) fn is_traced(&self) -> bool {
        cfg_select! {
            feature = "why" => self.trace.is_some(),
            _ => false,
        }
    }

    /// Creates the instance once the asset has loaded, and moves it over when the asset changes.
    #[inline(always)]
    pub(crate) fn follow_asset(
        &mut self,
        assets: Option<&Assets<MachineAsset>>,
        server: Option<&AssetServer>,
    ) {
        if self.loading.is_some() {
            self.load_asset(server);
        }
        if let Some((handle, assets)) = self.asset.as_ref().zip(assets)
            && let Some(asset) = assets.get(handle)
            && let Some(report) = K::adopt(&mut self.instance, asset)
        {
            self.catch_up_with_asset(report);
        }
    }

    #[cold]
    fn load_asset(&mut self, server: Option<&AssetServer>) {
        if let Some((loading, server)) = self.loading.as_mut().zip(server)
            && let Some(path) = loading.path.take()
        {
            self.asset = Some(server.load(path));
        }
    }

    #[cold]
    fn catch_up_with_asset(&mut self, report: RestoreReport) {
        let Some(instance) = &self.instance else { return };
        self.queue.catch_up(instance, report);
        self.unsettle();
        if let Some(save) = self.loading.take().and_then(|loading| loading.save) {
            self.restore(save);
        }
    }

    fn on_insert(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        if let Some(mut runtime) = world.get_mut::<MachineRuntime<K>>(entity) {
            (runtime.serial, runtime.synced) = (serial, None);
        }
        if let Some(mut machine) = world.get_mut::<Self>(entity)
            && machine.revision.serial == 0
        {
            machine.revision.serial = serial;
        }
    }

    fn on_remove(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
        let Some(machine) = world.get::<Self>(entity) else { return };
        let effects = machine.effects.clone();
        world.commands().queue(move |world: &mut World| {
            if let Ok(mut owner) = world.get_entity_mut(entity)
                && !owner.contains::<Self>()
            {
                owner.remove::<MachineRuntime<K>>();
                effects.remove_all(world, entity);
            }
        });
    }
}

impl<M: Kind<Instance = M>> Deref for StateMachine<M> {
    type Target = M;

    fn deref(&self) -> &M {
        self.instance.as_ref().expect("a typed machine has its instance from the start")
    }
}

impl<M: Kind<Instance = M>> DerefMut for StateMachine<M> {
    fn deref_mut(&mut self) -> &mut M {
        self.lend().expect("a typed machine has its instance from the start")
    }
}

/// Hashes the [checksum](StateMachine::checksum), which is what bevy_ggrs asks for.
impl<K: Kind> Hash for StateMachine<K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.checksum());
    }
}

impl<K: Kind> fmt::Debug for StateMachine<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let active = self
            .machine_view()
            .into_iter()
            .flat_map(|view| view.active_states().map(|it| it.name()));
        f.write_str("StateMachine ")?;
        f.debug_list().entries(active).finish()
    }
}
