//! Loading a machine again when a timeline that made it fail is fixed or created.
//!
//! Bevy tracks no dependencies of a failed load, and no files that were missing. So those files
//! are loaded as assets of their own, which Bevy's watcher does track.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_app::{App, Last};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetEvent, AssetLoader, AssetPath, AssetServer};
use bevy_asset::{Assets, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

/// The timelines that a load asked for, with their contents, or `None` where a file was missing.
pub(super) type TimelineFiles = HashMap<PathBuf, Option<Vec<u8>>>;

/// The loader's reports. Each has the timelines of a failed load, or none after a successful one.
#[derive(Resource, Clone, Default)]
pub(super) struct LoadReports(Arc<Mutex<HashMap<AssetPath<'static>, TimelineFiles>>>);

impl LoadReports {
    pub(super) fn lock(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, TimelineFiles>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Asset, TypePath)]
struct WatchedTimeline(Vec<u8>);

#[derive(TypePath)]
struct WatchedTimelineLoader;

impl AssetLoader for WatchedTimelineLoader {
    type Asset = WatchedTimeline;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<WatchedTimeline> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(WatchedTimeline(bytes))
    }
}

/// For each failed machine, its timelines with the contents that it failed with.
type Watches = HashMap<AssetPath<'static>, Vec<(Handle<WatchedTimeline>, Option<Vec<u8>>)>>;

pub(super) fn add(app: &mut App) -> LoadReports {
    let reports = LoadReports::default();
    app.init_asset::<WatchedTimeline>()
        .register_asset_loader(WatchedTimelineLoader)
        .insert_resource(reports.clone())
        .add_systems(Last, retry_failed_machines);
    reports
}

fn retry_failed_machines(
    reports: Res<'_, LoadReports>,
    server: Res<'_, AssetServer>,
    timelines: Res<'_, Assets<WatchedTimeline>>,
    mut events: MessageReader<'_, '_, AssetEvent<WatchedTimeline>>,
    mut watches: Local<'_, Watches>,
) {
    for (machine, files) in reports.lock().drain() {
        let watch = |(file, bytes)| {
            let path = super::in_same_source(&machine, file);
            (!path.is_unapproved()).then(|| (server.load(path), bytes))
        };
        let files = files.into_iter().filter_map(watch).collect();
        watches.insert(machine, files);
    }
    for event in events.read() {
        let (AssetEvent::Added { id } | AssetEvent::Modified { id }) = *event else { continue };
        let contents = timelines.get(id).map(|timeline| &timeline.0);
        for (machine, files) in &*watches {
            if files.iter().any(|(handle, old)| handle.id() == id && old.as_ref() != contents) {
                server.reload(machine);
            }
        }
    }
}
