//! An app whose frames last 100 ms and whose assets lie in memory.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::time::Duration;

use bevy_app::{App, Plugins, TaskPoolPlugin};
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{AssetApp, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_kinestate::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

pub(crate) struct Game {
    pub(crate) app: App,
    files: Dir,
}

impl Game {
    pub(crate) fn new() -> Self {
        Self::with(KinestatePlugin::default())
    }

    pub(crate) fn with<M>(plugins: impl Plugins<M>) -> Self {
        _ = log::set_logger(&Log).map(|()| log::set_max_level(log::LevelFilter::Debug));
        let (mut app, files) = (App::new(), Dir::default());
        let root = files.clone();
        app.register_asset_source(
            AssetSourceId::Default,
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() })),
        );
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugins));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .update();
        Self { app, files }
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        self.files.insert_asset_text(Path::new(path), text);
    }

    pub(crate) fn write_bytes(&self, path: &str, bytes: Vec<u8>) {
        self.files.insert_asset(Path::new(path), bytes);
    }

    /// Spawns an entity, and gives its machine the step that starts it.
    pub(crate) fn start(&mut self, machine: StateMachine, rest: impl Bundle) -> Entity {
        let entity = self.app.world_mut().spawn((machine, rest)).id();
        self.frames(1);
        entity
    }

    pub(crate) fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    /// Plays frames until `done`, which waits for assets.
    #[track_caller]
    pub(crate) fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..10_000 {
            self.frames(1);
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened");
    }

    #[track_caller]
    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    #[track_caller]
    pub(crate) fn machine(&mut self, entity: Entity) -> Mut<'_, StateMachine> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    /// Sends `event`, and plays the frame that takes it.
    pub(crate) fn send(&mut self, entity: Entity, event: &str) {
        self.machine(entity).send(event);
        self.frames(1);
    }
}

#[track_caller]
pub(crate) fn machine(text: &str) -> StateMachine {
    StateMachine::from_chart(&text.parse().unwrap())
}

/// A machine that fades for 200 ms to these properties on `GO`, and leaves them on the next.
pub(crate) fn going_to(properties: &str) -> StateMachine {
    machine(&format!(
        "{{states: {{
        rest: {{transitions: [{{event: 'GO', target: 'there', duration: 0.2}}]}},
        there: {{properties: {{{properties}}}, transitions: [{{event: 'GO', target: 'rest'}}]}}
    }}}}"
    ))
}

thread_local!(static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

thread_local! {
    /// How often a machine has resolved its property paths.
    pub(crate) static RESOLUTIONS: Cell<usize> = const { Cell::new(0) };
}

/// The plugin's systems are exclusive, so they log on the thread of their test.
struct Log;

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        if !record.target().starts_with("bevy_kinestate") {
            return;
        }
        if record.args().to_string().starts_with("resolving") {
            RESOLUTIONS.set(RESOLUTIONS.get() + 1);
        } else if record.level() <= log::Level::Warn {
            WARNINGS.with_borrow_mut(|warnings| warnings.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// Requires that the warnings since the last call are one for each of `parts`.
#[track_caller]
pub(crate) fn assert_warned(parts: &[&str]) {
    let warnings = WARNINGS.take();
    let each_once = warnings.len() == parts.len()
        && warnings.iter().zip(parts).all(|(warning, part)| warning.contains(part));
    assert!(each_once, "{warnings:#?}");
}
