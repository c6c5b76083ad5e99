//! An editable JSON tree that remembers where each value stood in the scene.

use std::collections::HashMap;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Json, Place, Reporter};

#[derive(Clone)]
pub(super) struct SceneValue {
    /// Its key, if it is a member of an object.
    pub(super) key: String,
    pub(super) shape: JsonShape,
    /// The items of a list, or the members of an object.
    pub(super) children: Vec<Self>,
    /// Its place in the scene, with its key.
    pub(super) place: Place,
    /// Its place in the text that [`Self::write`] last returned, with its key. Empty if it is newer.
    pub(super) written: Place,
}

#[derive(Clone, PartialEq)]
pub(super) enum JsonShape {
    Scalar(Json),
    List,
    Object,
}

impl SceneValue {
    /// Of members with the same key it keeps the last, as JavaScript does.
    pub(super) fn parsed(value: &ast::Value<'_>, report: &mut Reporter) -> Self {
        let place = (value.start()..value.end()).into();
        match value {
            ast::Value::Array(list) => {
                let items = list.elements.iter().map(|item| Self::parsed(item, report));
                Self { children: items.collect(), ..Self::new("", Json::List(vec![]), place) }
            }
            ast::Value::Object(object) => {
                let (mut children, mut indices) = (Vec::new(), HashMap::new());
                for member in &object.properties {
                    let (key, place) =
                        (member.name.as_str(), (member.start()..member.end()).into());
                    let child =
                        Self { key: key.into(), place, ..Self::parsed(&member.value, report) };
                    let index = *indices.entry(key).or_insert(children.len());
                    let Some(earlier) = children.get_mut(index) else {
                        children.push(child);
                        continue;
                    };
                    let message = format!("this is left out: a later {} replaces it", quote(key));
                    report.warning(Code::NotImported, earlier.place, message);
                    *earlier = child;
                }
                Self { children, ..Self::new("", Json::Object(vec![]), place) }
            }
            scalar => Self::new("", scalar.into(), place),
        }
    }

    /// A value that the scene does not have. Warnings about it point to `place`.
    pub(super) fn new(key: &str, value: Json, place: Place) -> Self {
        let (shape, children) = match value {
            Json::List(items) => (
                JsonShape::List,
                items.into_iter().map(|item| Self::new("", item, place)).collect(),
            ),
            Json::Object(members) => {
                let members = members.into_iter().map(|(key, value)| Self::new(&key, value, place));
                (JsonShape::Object, members.collect())
            }
            Json::Bare(_) | Json::String(_) => (JsonShape::Scalar(value), Vec::new()),
        };
        Self { key: key.into(), shape, children, place, written: Place::default() }
    }

    pub(super) fn to_json(&self) -> Json {
        let children = self.children.iter();
        match &self.shape {
            JsonShape::Scalar(value) => value.clone(),
            JsonShape::List => Json::List(children.map(Self::to_json).collect()),
            JsonShape::Object => {
                Json::Object(children.map(|child| (child.key.clone(), child.to_json())).collect())
            }
        }
    }

    /// Returns compact JSON, and records each value's place in it.
    pub(super) fn write(&mut self) -> String {
        let mut text = String::new();
        self.write_to(&mut text, false);
        text
    }

    fn write_to(&mut self, text: &mut String, with_key: bool) {
        let start = text.len();
        if with_key {
            *text += &format!("{}:", Json::from(self.key.as_str()));
        }
        if let JsonShape::Scalar(value) = &self.shape {
            *text += &value.to_string();
        } else {
            let is_object = self.shape == JsonShape::Object;
            text.push(if is_object { '{' } else { '[' });
            for (index, child) in self.children.iter_mut().enumerate() {
                text.push_str(if index == 0 { "" } else { "," });
                child.write_to(text, is_object);
            }
            text.push(if is_object { '}' } else { ']' });
        }
        self.written = (start..text.len()).into();
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    pub(super) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.children.iter_mut().find(|child| child.key == key)
    }

    /// The member `key`, which is first set to `empty` if it is missing or has another shape.
    pub(super) fn get_or_insert(&mut self, key: &str, empty: Json) -> &mut Self {
        let empty = Self::new(key, empty, self.place);
        match self.children.iter().position(|child| child.key == key) {
            Some(index) => {
                if self.children[index].shape != empty.shape {
                    self.children[index] = empty;
                }
                &mut self.children[index]
            }
            None => self.children.push_mut(empty),
        }
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Json>) {
        self.get_or_insert(key, value.into());
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.children.retain(|child| child.key != key);
    }

    /// The member `key`, if it is a string.
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        match &self.get(key)?.shape {
            JsonShape::Scalar(Json::String(text)) => Some(text),
            _ => None,
        }
    }

    /// The member `key`, if it is a number, with or without quotes.
    pub(super) fn number(&self, key: &str) -> Option<f32> {
        match &self.get(key)?.shape {
            JsonShape::Scalar(Json::Bare(text) | Json::String(text)) => text.trim().parse().ok(),
            _ => None,
        }
    }

    /// The objects in the list or object `key`.
    pub(super) fn objects_in(&mut self, key: &str) -> impl Iterator<Item = &mut Self> + use<'_> {
        let children = self.get_mut(key).into_iter().flat_map(|member| &mut member.children);
        children.filter(|child| child.shape == JsonShape::Object)
    }

    /// The objects whose `states` ESEngine ran: a machine's layers, or else the machine itself.
    pub(super) fn regions(&mut self) -> Vec<&mut Self> {
        if self.get("layers").is_some_and(|layers| !layers.children.is_empty()) {
            self.objects_in("layers").collect()
        } else {
            vec![self]
        }
    }
}
