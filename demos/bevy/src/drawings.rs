//! Images that load by path but have no file. A game with real art needs none of this.

use std::path::Path;

use bevy::asset::io::file::FileAssetReader;
use bevy::asset::io::{
    AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, PathStream, Reader, VecReader,
};
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;

type Draw = fn(&str) -> Option<Image>;

/// Answers `NAME.png` with `draw("NAME")`, and every other path from `folder`. Add it before the default plugins.
pub struct DrawingsPlugin {
    pub folder: String,
    pub draw: Draw,
}

impl Plugin for DrawingsPlugin {
    fn build(&self, app: &mut App) {
        let folder = self.folder.clone();
        let source = AssetSourceBuilder::platform_default(&self.folder, None)
            .with_reader(move || Box::new(BlankImages(FileAssetReader::new(&folder))));
        app.register_asset_source(AssetSourceId::Default, source);
    }

    // The asset server does not exist yet during `build`.
    fn finish(&self, app: &mut App) {
        app.register_asset_loader(DrawingLoader(self.draw));
    }
}

/// Gives every image an empty file, because Bevy calls a loader only for a file that it can open.
struct BlankImages(FileAssetReader);

impl AssetReader for BlankImages {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<Box<dyn Reader + 'a>, AssetReaderError> {
        if path.extension().is_some_and(|extension| extension == "png") {
            Ok(Box::new(VecReader::new(Vec::new())))
        } else {
            Ok(Box::new(self.0.read(path).await?))
        }
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read_meta(path).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        self.0.read_directory(path).await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.0.is_directory(path).await
    }
}

#[derive(TypePath)]
struct DrawingLoader(Draw);

impl AssetLoader for DrawingLoader {
    type Asset = Image;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        _: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Image> {
        let name = context.path().path().file_stem().unwrap_or_default().to_string_lossy();
        self.0(&name).ok_or_else(|| format!("there is no drawing named {name}").into())
    }

    fn extensions(&self) -> &[&str] {
        &["png"]
    }
}
