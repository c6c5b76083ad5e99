//! The window, and where its assets come from.

use std::env;
use std::path::{Path, PathBuf};

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;

pub const WINDOW_SIZE: Vec2 = Vec2::new(800.0, 450.0);

/// The folder named on the command line, or else `default`, which is relative to this crate.
pub fn asset_folder(default: &str) -> String {
    let folder = env::args_os()
        .nth(1)
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join(default), Into::into);
    match folder.canonicalize() {
        Ok(folder) => folder.display().to_string(),
        Err(error) => {
            eprintln!("cannot open the asset folder {}: {error}", folder.display());
            std::process::exit(2)
        }
    }
}

/// The folder `made` in `assets`, for art that an example writes as an artist's tool would.
pub fn made_folder(assets: &str) -> std::io::Result<PathBuf> {
    let folder = Path::new(assets).join("made");
    std::fs::create_dir_all(&folder).map(|()| folder)
}

/// Bevy's default plugins, with a small window and assets from `folder`.
pub fn default_plugins(title: &str, folder: &str) -> PluginGroupBuilder {
    let window = Window {
        title: title.into(),
        resolution: WINDOW_SIZE.as_uvec2().into(),
        resizable: false,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { file_path: folder.into(), ..default() });
    #[cfg(feature = "link")]
    let plugins = plugins.add(bevy_kinestate::KinestateLinkPlugin::default());
    plugins
}
