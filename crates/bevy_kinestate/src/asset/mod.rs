//! A machine file as an asset.

mod retry;

use std::path::{Path, PathBuf};

use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetPath, AssetServer, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use kinestate::{Chart, LoadError, Loader};

use self::retry::{LoadReports, TimelineFiles};

/// A machine file with its timelines, or the one machine of an ESEngine scene or prefab.
///
/// When it changes, the [`StateMachine`](crate::StateMachine)s that play it move over to the new
/// version and keep their state. A version with errors is logged, and they keep the old one.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct MachineAsset(pub(crate) Chart);

impl MachineAsset {
    /// The machine.
    pub fn chart(&self) -> &Chart {
        &self.0
    }
}

impl From<Chart> for MachineAsset {
    fn from(chart: Chart) -> Self {
        Self(chart)
    }
}

pub(crate) fn add(app: &mut App) {
    let is_watching = app.world().resource::<AssetServer>().watching_for_changes();
    let reports = is_watching.then(|| retry::add(app));
    app.init_asset::<MachineAsset>().register_asset_loader(MachineLoader { reports });
}

#[derive(TypePath)]
struct MachineLoader {
    /// Present if Bevy watches for changes.
    reports: Option<LoadReports>,
}

impl AssetLoader for MachineLoader {
    type Asset = MachineAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<MachineAsset, BevyError> {
        let mut text = Vec::new();
        reader.read_to_end(&mut text).await?;
        let (loaded, mut files) = compile(&text, context).await;
        if let Some(reports) = &self.reports {
            if loaded.is_ok() {
                files.clear();
            }
            reports.lock().insert(context.path().clone(), files);
        }
        let chart = loaded.map_err(|error| format!("the machine does not load\n\n{error}\n"))?;
        for warning in chart.warnings() {
            log::warn!("\n{warning}");
        }
        Ok(MachineAsset(chart))
    }

    fn extensions(&self) -> &[&str] {
        &["fsm.json"]
    }
}

/// The compiler cannot await a file, so it is run again until it has all that it asks for.
async fn compile(
    text: &[u8],
    context: &mut LoadContext<'_>,
) -> (Result<Chart, LoadError>, TimelineFiles) {
    let (path, mut files) = (context.path().clone(), TimelineFiles::new());
    loop {
        let mut unread = Vec::new();
        let read = |file: &Path| {
            if !files.contains_key(file) {
                unread.push(file.to_owned());
            }
            files.get(file)?.clone()
        };
        let loaded = Loader::new().files(read).parse(path.path(), text.to_vec());
        if unread.is_empty() {
            return (loaded, files);
        }
        for file in unread {
            let timeline = in_same_source(&path, file.clone());
            // This makes the timeline a dependency, so that a change to it reloads the machine.
            let bytes = if timeline.is_unapproved() {
                None
            } else {
                context.read_asset_bytes(timeline).await.ok()
            };
            files.insert(file, bytes);
        }
    }
}

fn in_same_source(machine: &AssetPath<'_>, file: PathBuf) -> AssetPath<'static> {
    AssetPath::from(file).with_source(machine.source().clone_owned())
}
