//! Reading an asset's JSON, with an error for a value of the wrong type.

use std::path::Path;
use std::sync::Arc;

use kinestate_compiler::{Code, Diagnostic, Files, Json, Place, Reporter, Source, scene};

use crate::esengine::tree::{JsonShape, SceneValue};
use crate::warnings::Located;

pub(super) type Read<T> = Result<T, Diagnostic>;

pub(super) struct AssetDocument {
    source: Arc<Source>,
    root: SceneValue,
}

impl AssetDocument {
    pub(super) fn read(path: &Path, files: &mut dyn Files) -> Result<Self, Vec<Diagnostic>> {
        let source = files.source(path).map_err(|error| vec![error])?;
        let mut report = Reporter::new(source.clone());
        let root =
            scene::parse(&source, &mut report).map(|it| SceneValue::parsed(&it, &mut report));
        root.map(|root| Self { source, root }).ok_or_else(|| report.finish())
    }

    pub(super) fn root(&self) -> AssetValue<'_> {
        AssetValue { source: &self.source, tree: &self.root }
    }
}

#[derive(Clone, Copy)]
pub(super) struct AssetValue<'d> {
    source: &'d Arc<Source>,
    tree: &'d SceneValue,
}

impl Located for AssetValue<'_> {
    fn location(&self) -> (&Arc<Source>, Place) {
        (self.source, self.tree.place)
    }
}

impl<'d> AssetValue<'d> {
    fn children(self) -> impl Iterator<Item = Self> {
        self.tree.children.iter().map(move |tree| Self { tree, ..self })
    }

    /// Its members, without the nulls and the keys that are for people.
    pub(super) fn members(self) -> impl Iterator<Item = Self> {
        self.children().filter(move |member| {
            let is_free = member.key().starts_with(['_', '$']) || member.key() == "description";
            self.is_object() && !is_free && member.scalar() != Some(&Json::Bare("null".into()))
        })
    }

    pub(super) fn key(self) -> &'d str {
        &self.tree.key
    }

    pub(super) fn is_object(self) -> bool {
        self.tree.shape == JsonShape::Object
    }

    pub(super) fn scalar(self) -> Option<&'d Json> {
        if let JsonShape::Scalar(scalar) = &self.tree.shape { Some(scalar) } else { None }
    }

    pub(super) fn to_json(self) -> Json {
        self.tree.to_json()
    }

    pub(super) fn get(self, key: &str) -> Option<Self> {
        self.members().find(|member| member.key() == key)
    }

    pub(super) fn required(self, key: &str) -> Read<Self> {
        self.get(key)
            .ok_or_else(|| self.error(Code::BadValue, format!("expected an object with `{key}`")))
    }

    fn typed<T>(self, key: &str, what: &str, read: impl Fn(Self) -> Option<T>) -> Read<Option<T>> {
        let typed = |value: Self| {
            read(value)
                .ok_or_else(|| value.error(Code::WrongType, format!("expected {what} for `{key}`")))
        };
        self.get(key).map(typed).transpose()
    }

    /// The list `key`, which is empty if it is missing.
    pub(super) fn list(self, key: &str) -> Read<Vec<Self>> {
        let items =
            |list: Self| (list.tree.shape == JsonShape::List).then(|| list.children().collect());
        Ok(self.typed(key, "a list", items)?.unwrap_or_default())
    }

    /// The string `key`, which is empty if it is missing.
    pub(super) fn text(self, key: &str) -> Read<&'d str> {
        Ok(self.typed(key, "a string", |_| self.tree.text(key))?.unwrap_or_default())
    }

    pub(super) fn number(self, key: &str) -> Read<Option<f32>> {
        self.typed(key, "a number", |_| self.tree.number(key).filter(|number| number.is_finite()))
    }

    pub(super) fn flag(self, key: &str) -> Read<Option<bool>> {
        self.typed(key, "true or false", |value| match value.scalar()? {
            Json::Bare(word) | Json::String(word) => word.to_lowercase().parse().ok(),
            _ => None,
        })
    }

    pub(super) fn point(self) -> Read<[f32; 2]> {
        Ok([self.number("x")?.unwrap_or(0.0), self.number("y")?.unwrap_or(0.0)])
    }
}
