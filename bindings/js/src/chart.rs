//! Loading a chart, and looking up its names.

use std::path::Path;

use kinestate::Loader;
use kinestate_binding::{self as binding, Key, Kind, report};
use wasm_bindgen::prelude::*;

use crate::CallResult;

#[wasm_bindgen]
extern "C" {
    /// The files that a machine names. It throws nothing.
    #[wasm_bindgen(typescript_type = "{read(path: string): Uint8Array | undefined}")]
    pub type Files;
    #[wasm_bindgen(method)]
    fn read(files: &Files, path: &str) -> Option<Vec<u8>>;
}

/// By the numbers that the wrapper has for them.
const KINDS: [Kind; 11] = {
    use Kind::*;
    [State, Region, Event, Input, Property, Guard, Action, Number, Bool, Trigger, Enum]
};

/// A compiled machine.
#[wasm_bindgen]
pub struct RawChart(pub(crate) kinestate::Chart);

/// A name that has been looked up.
#[wasm_bindgen]
pub struct RawId(binding::Id);

impl RawId {
    pub(crate) fn key(&self) -> Key<'_> {
        Key::Id(&self.0)
    }
}

#[wasm_bindgen]
#[allow(missing_docs, reason = "the wrapper documents them")]
impl RawChart {
    /// Throws the diagnostics as JSON. With no `contents`, the machine is read from `files` too.
    pub fn compile(
        path: &str,
        contents: Option<Vec<u8>>,
        entity: Option<String>,
        files: &Files,
    ) -> Result<RawChart, JsValue> {
        let loader = entity.into_iter().fold(Loader::new(), Loader::entity);
        let mut loader = loader.files(|path: &Path| files.read(&path.to_string_lossy()));
        let loaded = match contents {
            Some(contents) => loader.parse(path, contents),
            None => loader.load(path),
        };
        loaded
            .map(Self)
            .map_err(|error| report::diagnostics(error.diagnostics()).to_string().into())
    }

    pub fn names(&self, kind: usize) -> Vec<String> {
        KINDS[kind].names(&self.0).into_iter().map(Into::into).collect()
    }

    pub fn look_up(&self, kind: usize, name: &str) -> CallResult<RawId> {
        Ok(RawId(binding::Id::look_up(&self.0, KINDS[kind], name)?))
    }

    pub fn name(&self) -> Option<String> {
        self.0.name().map(Into::into)
    }

    pub fn warnings(&self) -> String {
        report::diagnostics(self.0.warnings()).to_string()
    }

    pub fn view(&self) -> String {
        report::view(&self.0).to_string()
    }

    pub fn to_json(&self) -> String {
        self.0.to_json()
    }
}
