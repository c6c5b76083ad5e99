//! Adding Kinestate to an app.

use std::marker::PhantomData;

use bevy_app::{App, Plugin, PostUpdate, Update};
use bevy_asset::AssetServer;
use bevy_camera::visibility::{Visibility, VisibilitySystems};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::ReadOnlySystem;
use bevy_transform::components::Transform;

use crate::disabling::{DisabledBy, forget_who_disabled};
use crate::handlers::{ActionSystems, GuardSystems};
use crate::rollback::{SnapshotInProgress, after_snapshot, before_snapshot};
use crate::step::{Steppers, step_game_time_machines, step_real_time_machines};
use crate::{ActionContext, Kind, Loaded, MachineTimeScale, RealTime, StateMachine};
use crate::{asset, bind, picking, step};

/// Steps every [`StateMachine`], by default in `Update`. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Debug)]
pub struct KinestatePlugin {
    schedule: InternedScheduleLabel,
}

/// The systems that step machines and apply their values. Set inputs before them, and read after.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KinestateSystems;

/// The part of [`KinestateSystems`] that steps the machines without [`RealTime`]. A run condition
/// on it pauses the game's machines, and leaves those of its menus running.
///
/// ```
/// use bevy_app::{App, Update};
/// use bevy_ecs::prelude::*;
/// use bevy_kinestate::prelude::*;
///
/// #[derive(Resource)]
/// struct Paused;
///
/// App::new()
///     .add_plugins(KinestatePlugin::default())
///     .configure_sets(Update, KinestateGameTimeSystems.run_if(not(resource_exists::<Paused>)))
///     .update();
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KinestateGameTimeSystems;

impl KinestatePlugin {
    /// Steps machines in `schedule`, such as `FixedUpdate`, by the delta that `Time` has there.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for KinestatePlugin {
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

impl Plugin for KinestatePlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<AssetServer>() {
            asset::add(app);
        }
        app.register_type::<Transform>()
            .register_type::<Visibility>()
            .register_type::<RealTime>()
            .register_type::<MachineTimeScale>()
            .register_type::<DisabledBy>()
            .add_observer(forget_who_disabled)
            .init_resource::<GuardSystems>()
            .init_resource::<Steppers>()
            .configure_sets(self.schedule, KinestateGameTimeSystems.in_set(KinestateSystems))
            .add_systems(self.schedule, step_game_time_machines.in_set(KinestateGameTimeSystems))
            .add_systems(
                Update,
                step_real_time_machines.in_set(KinestateSystems).after(KinestateGameTimeSystems),
            )
            .add_systems(PostUpdate, bind::follow_flips.before(VisibilitySystems::CalculateBounds))
            .add_state_machine::<Loaded>();
    }
}

/// Kinestate's methods on an `App`.
pub trait KinestateApp: sealed::Sealed {
    /// Steps the machines of a type from `machine!` or `include_machine!`.
    ///
    /// # Panics
    ///
    /// If [`KinestatePlugin`] has not been added yet.
    fn add_state_machine<K: Kind>(&mut self) -> &mut Self;

    /// Makes `system` answer the guard `name()` in every machine. It gets the entity, and only reads.
    ///
    /// The entity's [`StateMachine`] shows the states, times and inputs of that moment, and its
    /// `cause` is the event that is being handled.
    fn add_guard<S, Marker>(&mut self, name: &str, system: S) -> &mut Self
    where
        S: IntoSystem<In<Entity>, bool, Marker, System: ReadOnlySystem> + 'static;

    /// Makes `system` perform `do name` in every machine of its context's kind, in the middle of the
    /// transition. Unlike an observer of [`Acted`](crate::Acted), it can change the rest of the step.
    ///
    /// The entity's [`StateMachine`] shows the states, times and inputs of that moment.
    ///
    /// ```
    /// use bevy_app::App;
    /// use bevy_ecs::prelude::*;
    /// use bevy_kinestate::prelude::*;
    ///
    /// let chart: kinestate::Chart = r#"{"inputs": [{"name": "ammo", "type": "number"}], "states": {
    ///     "armed": {"onEnter": ["do reload"], "transitions": [{"when": "ammo == 0", "target": "empty"}]},
    ///     "empty": {}
    /// }}"#.parse()?;
    ///
    /// let mut app = App::new();
    /// app.add_plugins(KinestatePlugin::default())
    ///     .add_action("reload", |InMut(context): InMut<ActionContext>| context.set("ammo", 6.0));
    /// let gun = app.world_mut().spawn(StateMachine::from_chart(&chart)).id();
    /// app.update();
    /// assert!(app.world().get::<StateMachine>(gun).unwrap().is_active("armed"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn add_action<K, S, Marker>(&mut self, name: &str, system: S) -> &mut Self
    where
        K: Kind,
        S: IntoSystem<InMut<'static, ActionContext<K>>, (), Marker> + 'static;

    /// Prepares machines for a `schedule` in which a rollback library saves or loads the world,
    /// between the system sets `first` and `last`. Call it for both schedules.
    ///
    /// The library then sees the entities that machines have disabled. After a load, markers and
    /// the fields that it did not restore match the machines again, before any game system runs.
    ///
    /// ```
    /// use bevy_app::App;
    /// use bevy_ggrs::{LoadWorld, LoadWorldSystems, SaveWorld, SaveWorldSystems};
    /// use bevy_kinestate::prelude::*;
    ///
    /// App::new()
    ///     .add_plugins(KinestatePlugin::in_schedule(bevy_ggrs::GgrsSchedule))
    ///     .add_snapshot_schedule(SaveWorld, SaveWorldSystems::Checksum, SaveWorldSystems::Snapshot)
    ///     .add_snapshot_schedule(LoadWorld, LoadWorldSystems::EntityResurrect, LoadWorldSystems::Mapping);
    /// ```
    fn add_snapshot_schedule(
        &mut self,
        schedule: impl ScheduleLabel,
        first: impl SystemSet,
        last: impl SystemSet,
    ) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}

/// Present once `K` has been added, so that its machines are not stepped twice.
#[derive(Resource)]
struct KindAdded<K: Kind>(PhantomData<K>);

impl KinestateApp for App {
    fn add_state_machine<K: Kind>(&mut self) -> &mut Self {
        assert!(
            self.world().contains_resource::<Steppers>(),
            "`KinestatePlugin` must be added before `add_state_machine`"
        );
        if !self.world().contains_resource::<KindAdded<K>>() {
            self.insert_resource(KindAdded::<K>(PhantomData)).register_type::<StateMachine<K>>();
            step::add::<K>(self.world_mut());
            bind::watch_removals::<K>(self);
            picking::add::<K>(self);
            #[cfg(feature = "gltf")]
            crate::skeleton::add::<K>(self);
            #[cfg(feature = "link")]
            crate::link::add::<K>(self);
        }
        self
    }

    fn add_guard<S, Marker>(&mut self, name: &str, system: S) -> &mut Self
    where
        S: IntoSystem<In<Entity>, bool, Marker, System: ReadOnlySystem> + 'static,
    {
        let system = self.register_system(system);
        self.world_mut().get_resource_or_init::<GuardSystems>().0.insert(name.into(), system);
        self
    }

    fn add_action<K, S, Marker>(&mut self, name: &str, system: S) -> &mut Self
    where
        K: Kind,
        S: IntoSystem<InMut<'static, ActionContext<K>>, (), Marker> + 'static,
    {
        let system = self.register_system(system);
        let no_actions = || ActionSystems::<K>(Default::default());
        self.world_mut().get_resource_or_insert_with(no_actions).0.insert(name.into(), system);
        self
    }

    fn add_snapshot_schedule(
        &mut self,
        schedule: impl ScheduleLabel,
        first: impl SystemSet,
        last: impl SystemSet,
    ) -> &mut Self {
        self.init_resource::<SnapshotInProgress>().add_systems(
            schedule,
            (before_snapshot.before(first), after_snapshot.after(last)).chain(),
        )
    }
}
