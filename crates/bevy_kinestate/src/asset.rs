//! A machine file as an asset.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use kinestate::{Chart, Loader};

/// A machine file with its timelines, or the one machine of an ESEngine scene or prefab.
///
/// When it changes, the [`StateMachine`](crate::StateMachine)s that play it move over to the new
/// version as they are. A version with errors is reported, and they run on as before.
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

#[derive(TypePath)]
pub(crate) struct MachineLoader;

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
        let (path, mut text) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut text).await?;
        // The compiler cannot wait for a file, so it is run again with those that it has asked for.
        let mut files = HashMap::<PathBuf, Option<Vec<u8>>>::new();
        loop {
            let mut wanted = Vec::new();
            let known = |file: &Path| {
                wanted.extend((!files.contains_key(file)).then(|| file.to_owned()));
                files.get(file)?.clone()
            };
            let loaded = Loader::new().files(known).parse(path.path(), text.clone());
            if wanted.is_empty() {
                let chart =
                    loaded.map_err(|error| format!("the machine does not load\n\n{error}\n"))?;
                chart.warnings().iter().for_each(|warning| log::warn!("\n{warning}"));
                return Ok(MachineAsset(chart));
            }
            for file in wanted {
                // Reading a timeline this way makes it a dependency, so a change to it reloads the machine.
                let timeline =
                    AssetPath::from(file.clone()).with_source(path.source().clone_owned());
                let bytes = if timeline.is_unapproved() {
                    None
                } else {
                    context.read_asset_bytes(timeline).await.ok()
                };
                files.insert(file, bytes);
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["fsm.json"]
    }
}
