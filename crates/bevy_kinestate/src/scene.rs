//! A [`StateMachine`] in a scene file: which machine it plays, and a save of its instance.

use std::any::type_name;

use bevy_asset::AssetPath;
use bevy_reflect::TypePath;
use kinestate::Save;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Kind, StateMachine};

#[derive(Serialize, Deserialize)]
struct SceneEntry {
    asset: Option<AssetPath<'static>>,
    /// The JSON of a loaded chart that is not an asset.
    chart: Option<String>,
    /// As JSON text, so that every scene format can hold it.
    save: Option<String>,
}

impl<K: Kind> Serialize for StateMachine<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let asset = self.asset_path().cloned();
        let chart = self.instance.as_ref().filter(|_| asset.is_none()).and_then(K::chart_json);
        SceneEntry { asset, chart, save: self.to_save().map(|save| save.to_string()) }
            .serialize(serializer)
    }
}

impl<'de, K: Kind> Deserialize<'de> for StateMachine<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SceneEntry { asset, chart, save } = SceneEntry::deserialize(deserializer)?;
        let mut machine = Self::with_instance(K::new_instance(chart.as_deref()));
        if let Some(path) = asset {
            machine.loading.get_or_insert_default().path = Some(path);
        }
        Ok(match save {
            Some(save) => machine.with_save(save.parse::<Save>().map_err(D::Error::custom)?),
            None => machine,
        })
    }
}

/// Written by hand because a derive would need `TypePath` of the macros' machines.
impl<K: Kind> TypePath for StateMachine<K> {
    fn type_path() -> &'static str {
        K::COMPONENT_PATH.unwrap_or_else(type_name::<Self>)
    }

    fn short_type_path() -> &'static str {
        Self::type_path()
    }
}
