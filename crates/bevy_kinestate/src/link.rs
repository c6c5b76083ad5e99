//! Listing entities for Kinestate Studio.

use std::any::{TypeId, type_name};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

use bevy_app::{App, Last, Plugin};
use bevy_ecs::prelude::*;
use kinestate::__private::Inspect;
use kinestate::link::{Server, Share, WatchedCall};

use crate::{Kind, Loaded, StateMachine};

/// The entities listed for one [`Kind`].
const MOST: usize = 250;
/// Those with one name or file, so that a horde leaves room for the hero.
const MOST_ALIKE: usize = 25;
const BETWEEN_LISTS: Duration = Duration::from_millis(500);

/// Lists each [`StateMachine`] for Kinestate Studio, which can then watch it but not change it.
/// It needs the feature `link`, and listens as [`Recorder::share`](kinestate::Recorder::share) does.
///
/// An entity is listed by its `Name`, or else by its file or type. The list has at most 25 that are
/// called alike, and 250 from files and of each type. Those with a `Name` go first.
///
/// ```
/// use bevy_app::App;
/// use bevy_kinestate::{KinestateLinkPlugin, KinestatePlugin};
///
/// # unsafe { std::env::set_var("KINESTATE_LINK_PORT", "0") };
/// App::new().add_plugins((KinestatePlugin::default(), KinestateLinkPlugin::default())).update();
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct KinestateLinkPlugin {}

/// Where entities are listed. Kinestate's own tests insert theirs before the plugin.
#[doc(hidden)]
#[derive(Resource)]
pub struct LinkServer(pub Server);

impl Plugin for KinestateLinkPlugin {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<LinkServer>()
            && let Some(server) = Server::of_the_game()
        {
            app.insert_resource(LinkServer(server));
        }
    }
}

/// It is empty while no editor is connected.
#[derive(Resource)]
struct Listed<K: Kind> {
    shares: BTreeMap<Entity, Share>,
    made: Option<Instant>,
    kind: PhantomData<K>,
}

pub(crate) fn add<K: Kind>(app: &mut App) {
    app.insert_resource(Listed::<K> { shares: BTreeMap::new(), made: None, kind: PhantomData })
        .add_systems(Last, list::<K>.run_if(resource_exists::<LinkServer>));
}

pub(crate) fn share<K: Kind>(world: &World, entity: Entity) -> Option<&Share> {
    world.get_resource::<Listed<K>>()?.shares.get(&entity)
}

/// The entities that editors watch, for a loop that has no world.
pub(crate) fn watched<K: Kind>(world: &World) -> Vec<(Entity, Share)> {
    let shares = world.get_resource::<Listed<K>>().into_iter().flat_map(|listed| &listed.shares);
    let watched = shares.filter(|(_, share)| share.is_watched());
    watched.map(|(&entity, share)| (entity, share.clone())).collect()
}

/// Notes how `instance` is before a call, if `entity` is among the `watched`.
#[inline]
pub(crate) fn begin(
    watched: &[(Entity, Share)],
    entity: Entity,
    instance: &impl Inspect,
) -> Option<WatchedCall> {
    watched.iter().find(|(other, _)| *other == entity)?.1.begin(instance)
}

fn list<K: Kind>(
    server: Res<'_, LinkServer>,
    mut listed: ResMut<'_, Listed<K>>,
    machines: Query<'_, '_, (Entity, &StateMachine<K>, Option<&Name>)>,
) {
    let Listed { shares, made, .. } = &mut *listed;
    if server.0.editors() == 0 {
        *made = None;
        return shares.clear();
    }
    if made.is_some_and(|made| made.elapsed() < BETWEEN_LISTS) {
        return;
    }
    *made = Some(Instant::now());

    // What is listed goes before what is not, so that the list holds still.
    let known = || machines.iter_many(shares.keys());
    let candidates = (known().filter(|(entity, ..)| shares[entity].is_watched()))
        .chain(known().chain(&machines).filter(|(.., name)| name.is_some()))
        .chain(known().chain(&machines));
    let (mut chosen, mut alike) = (BTreeMap::new(), HashMap::<_, usize>::new());
    for (entity, machine, name) in candidates {
        let label = name.map_or_else(|| label(machine), |name| name.as_str().into());
        let count = alike.entry(label.clone()).or_default();
        if *count < MOST_ALIKE && chosen.insert(entity, (label, name.is_some())).is_none() {
            *count += 1;
        }
        if chosen.len() == MOST {
            break;
        }
    }

    shares.retain(|entity, _| chosen.contains_key(entity));
    for (entity, (label, is_name)) in chosen {
        let is_enough = is_name && alike[&label] == 1;
        let name = if is_enough { label } else { format!("{label} {entity}").into() };
        shares.entry(entity).or_insert_with(|| server.0.share(&name)).rename(&name);
    }
}

/// Its type, its asset's path, or its chart's name.
fn label<K: Kind>(machine: &StateMachine<K>) -> Cow<'_, str> {
    if TypeId::of::<K>() != TypeId::of::<Loaded>() {
        return type_name::<K>().rsplit("::").next().unwrap_or_default().into();
    }
    let file = machine.asset.as_ref().and_then(|asset| asset.path());
    let name = || machine.instance.as_ref()?.__parts().1.machine();
    file.map_or_else(|| name().unwrap_or("machine").into(), |file| file.path().to_string_lossy())
}
