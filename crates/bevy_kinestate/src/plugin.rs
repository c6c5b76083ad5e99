//! Adding Kinestate to an app.

use bevy_app::{App, Plugin, Update};
use bevy_asset::{AssetApp, AssetServer};
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::ReadOnlySystem;
use bevy_time::Real;
use bevy_transform::components::Transform;

use crate::asset::MachineLoader;
use crate::guards::Guards;
use crate::{Kind, Loaded, MachineAsset, RealTime, picking, step};

/// Steps every [`StateMachine`](crate::StateMachine), by default in `Update`. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Debug)]
pub struct KinestatePlugin {
    schedule: InternedScheduleLabel,
}

/// The systems that step machines and apply their values. Set inputs before them, and read after.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KinestateSystems;

#[derive(Resource)]
struct Stepping(InternedScheduleLabel);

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
            app.init_asset::<MachineAsset>().register_asset_loader(MachineLoader);
        }
        app.register_type::<Transform>().register_type::<Visibility>();
        app.init_resource::<Guards>()
            .insert_resource(Stepping(self.schedule))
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

    /// Has `system` answer `name()` in every machine. It is given the entity, and only reads.
    ///
    /// The entity's own [`StateMachine`](crate::StateMachine) is there as it was before the call, and
    /// its `cause` is the event that the guard is asked for.
    fn add_guard<S, Marker>(&mut self, name: &str, system: S) -> &mut Self
    where
        S: IntoSystem<In<Entity>, bool, Marker, System: ReadOnlySystem> + 'static;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}

/// Shows that the machines of `K` have their systems, which must not run twice.
#[derive(Resource)]
struct Added<K: Kind>(std::marker::PhantomData<K>);

impl KinestateApp for App {
    fn add_state_machine<K: Kind>(&mut self) -> &mut Self {
        let &Stepping(schedule) = self
            .world()
            .get_resource()
            .expect("`KinestatePlugin` must be added before `add_state_machine`");
        if !self.world().contains_resource::<Added<K>>() {
            picking::follow_the_pointer::<K>(
                self.insert_resource(Added::<K>(std::marker::PhantomData)),
            );
            self.add_systems(
                schedule,
                step::step::<K, Without<RealTime>, ()>.in_set(KinestateSystems),
            );
            self.add_systems(
                Update,
                step::step::<K, With<RealTime>, Real>.in_set(KinestateSystems),
            );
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
        self.world_mut().get_resource_or_init::<Guards>().0.insert(name.into(), system);
        self
    }
}
