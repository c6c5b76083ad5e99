//! A file in Unity's text format: objects, each with a class, an id and a YAML body.
//!
//! Only the objects that are asked for are parsed, so a broken one that nothing uses does no harm.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic, Files, Place, Source};

use super::yaml::{self, YamlNode, YamlShape};
use crate::warnings::Located;

/// The bytes of a name. A machine repeats names, so long ones would make it far larger than its source.
const NAME_BYTES: usize = 1024;

pub(super) struct UnityAsset {
    source: Arc<Source>,
    /// The bytes of each line, without its line end.
    lines: Vec<Range<usize>>,
    objects: Vec<UnityObject>,
    by_id: HashMap<i64, usize>,
    /// What was wrong with the values that have been read.
    faults: RefCell<Vec<Diagnostic>>,
}

struct UnityObject {
    class: u32,
    /// The lines of its body.
    lines: Range<usize>,
    body: OnceCell<Option<Rc<YamlNode>>>,
}

impl UnityAsset {
    /// Reads a file of objects.
    pub(super) fn read(path: &Path, files: &mut dyn Files) -> Result<Rc<Self>, Diagnostic> {
        let refusal = |code, message: &str, advice: &str| {
            let mut error = Diagnostic::about_file(path, code, message);
            error.help(advice);
            error
        };
        let bytes = files.read(path).map_err(|error| {
            Diagnostic::about_file(
                path,
                Code::MissingFile,
                format!("cannot read the file: {error}"),
            )
        })?;
        // A binary file starts with big-endian sizes.
        if bytes.starts_with(&[0, 0]) {
            return Err(refusal(
                Code::BadValue,
                "this file is in Unity's binary format",
                "in Unity, set Edit > Project Settings > Editor > Asset Serialization to Force Text",
            ));
        }
        let mut asset = Self::of(Source::decode(path, bytes)?);
        if asset.source.text().starts_with("version https://git-lfs") {
            let message = "this is a Git LFS pointer, and not the file itself";
            return Err(refusal(Code::BadValue, message, "fetch the file with `git lfs pull`"));
        }
        asset.find_objects()?;
        if asset.objects.is_empty() {
            let advice =
                "in Unity's text format, each starts with a line like `--- !u!91 &9100000`";
            return Err(refusal(Code::Syntax, "this file holds none of Unity's objects", advice));
        }
        Ok(Rc::new(asset))
    }

    /// Reads a `.meta` file, which is one YAML document.
    pub(super) fn read_meta(path: &Path, files: &mut dyn Files) -> Result<UnityField, Diagnostic> {
        let asset = Rc::new(Self::of(files.source(path)?));
        let node = asset.parse(0..asset.lines.len())?;
        Ok(UnityField { asset, line: 0, node: Some(node) })
    }

    fn of(source: Arc<Source>) -> Self {
        let lines = source.text().split('\n').scan(0, |start, line| {
            let range = *start..*start + line.len();
            *start = range.end + 1;
            Some(range)
        });
        let lines = lines.collect();
        Self {
            source,
            lines,
            objects: Vec::new(),
            by_id: HashMap::new(),
            faults: RefCell::default(),
        }
    }

    fn find_objects(&mut self) -> Result<(), Diagnostic> {
        for (index, range) in self.lines.iter().enumerate() {
            let line = &self.source.text()[range.clone()];
            if line.starts_with("<<<<<<< ") {
                return Err(self.error(index, Code::Syntax, "this merge conflict is not resolved"));
            }
            let Some(header) = line.strip_prefix("--- !u!") else { continue };
            let mut words = header.split_whitespace();
            let class = words.next().and_then(|class| class.parse().ok());
            let id = words.next().and_then(|id| id.strip_prefix('&')?.parse().ok());
            let Some((class, id)) = class.zip(id) else {
                return Err(self.error(index, Code::Syntax, "expected `--- !u!CLASS &ID`"));
            };
            if let Some(last) = self.objects.last_mut() {
                last.lines.end = index;
            }
            self.by_id.entry(id).or_insert(self.objects.len());
            let lines = index + 1..self.lines.len();
            self.objects.push(UnityObject { class, lines, body: OnceCell::new() });
        }
        Ok(())
    }

    fn parse(&self, lines: Range<usize>) -> Result<Rc<YamlNode>, Diagnostic> {
        let text = match &self.lines[lines.clone()] {
            [] => "",
            all => &self.source.text()[all[0].start..all[all.len() - 1].end],
        };
        yaml::parse(text, lines.start).map_err(|(line, code, cause)| self.error(line, code, &cause))
    }

    fn place(&self, line: usize) -> Place {
        let Range { start, end } = self.lines[line.min(self.lines.len() - 1)];
        (end - self.source.text()[start..end].trim_start().len()..end).into()
    }

    fn error(&self, line: usize, code: Code, message: &str) -> Diagnostic {
        Diagnostic::error(&self.source, code, self.place(line), message)
    }

    pub(super) fn path(&self) -> &Path {
        self.source.path()
    }

    pub(super) fn take_faults(&self) -> Vec<Diagnostic> {
        self.faults.take()
    }

    /// The class and the fields of the object with this id.
    pub(super) fn object(self: &Rc<Self>, id: i64) -> Option<(u32, UnityField)> {
        self.fields(&self.objects[*self.by_id.get(&id)?])
    }

    /// The first object that has one of these classes.
    pub(super) fn first_of(self: &Rc<Self>, classes: &[u32]) -> Option<(u32, UnityField)> {
        self.fields(self.objects.iter().find(|object| classes.contains(&object.class))?)
    }

    fn fields(self: &Rc<Self>, object: &UnityObject) -> Option<(u32, UnityField)> {
        let body = object.body.get_or_init(|| {
            let parsed = self.parse(object.lines.clone()).and_then(|root| match &root.shape {
                YamlShape::Map(members) if members.len() == 1 => Ok(members[0].1.clone()),
                _ => Err(self.error(
                    root.line,
                    Code::Syntax,
                    "expected a type, and its fields below",
                )),
            });
            parsed.map_err(|error| self.faults.borrow_mut().push(error)).ok()
        });
        let mut fields =
            UnityField { asset: self.clone(), line: object.lines.start, node: Some(body.clone()?) };
        // People know an object by its name, so that is where messages point.
        if !fields.get("m_Name").text().is_empty() {
            fields.line = fields.get("m_Name").line;
        }
        Some((object.class, fields))
    }
}

/// A value in an asset. It may be absent, because each version of Unity writes other fields.
#[derive(Clone)]
pub(super) struct UnityField {
    pub(super) asset: Rc<UnityAsset>,
    line: usize,
    node: Option<Rc<YamlNode>>,
}

impl Located for UnityField {
    fn location(&self) -> (&Arc<Source>, Place) {
        (&self.asset.source, self.asset.place(self.line))
    }
}

impl UnityField {
    fn child(&self, node: Option<&Rc<YamlNode>>) -> Self {
        let line = node.map_or(self.line, |node| node.line);
        Self { asset: self.asset.clone(), line, node: node.cloned() }
    }

    fn shape(&self) -> Option<&YamlShape> {
        Some(&self.node.as_ref()?.shape)
    }

    fn fault(&self, error: Diagnostic) {
        self.asset.faults.borrow_mut().push(error);
    }

    /// The same for every way of reaching one object.
    pub(super) fn identity(&self) -> usize {
        self.node.as_ref().map_or(0, |node| Rc::as_ptr(node).addr())
    }

    pub(super) fn exists(&self) -> bool {
        self.node.is_some()
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (&str, Self)> {
        let members =
            if let Some(YamlShape::Map(members)) = self.shape() { &members[..] } else { &[] };
        members.iter().map(|(key, value)| (&**key, self.child(Some(value))))
    }

    pub(super) fn get(&self, key: &str) -> Self {
        let members =
            if let Some(YamlShape::Map(members)) = self.shape() { &members[..] } else { &[] };
        self.child(members.iter().find(|(own, _)| own == key).map(|(_, value)| value))
    }

    pub(super) fn items(&self) -> Vec<Self> {
        match self.shape() {
            Some(YamlShape::List(items)) => {
                items.iter().map(|item| self.child(Some(item))).collect()
            }
            Some(YamlShape::Scalar(text)) if !text.is_empty() => {
                self.fault(self.error(Code::WrongType, "expected a list"));
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    /// The keys and values of one of Unity's maps: a list or, in old files, repeated `data` keys.
    pub(super) fn pairs(&self) -> Vec<(Self, Self)> {
        let pair = |entry: Self| {
            let entry = if entry.get("data").exists() { entry.get("data") } else { entry };
            (entry.get("first"), entry.get("second"))
        };
        self.items().into_iter().chain(self.members().map(|(_, entry)| entry)).map(pair).collect()
    }

    pub(super) fn text(&self) -> &str {
        if let Some(YamlShape::Scalar(text)) = self.shape() { text } else { "" }
    }

    /// Text that will be written into the machine.
    pub(super) fn name(&self) -> &str {
        if self.text().len() > NAME_BYTES {
            self.fault(self.past_limit(&format!("{NAME_BYTES} bytes for a name")));
            return "";
        }
        self.text()
    }

    fn parsed<T: std::str::FromStr>(&self) -> Option<T> {
        self.node.as_ref()?;
        let value = self.text().parse().ok();
        if value.is_none() {
            let message = format!("expected a number, and found {}", quote(self.text()));
            self.fault(self.error(Code::WrongType, message));
        }
        value
    }

    pub(super) fn number_or(&self, default: f32) -> f32 {
        let number = self.parsed::<f32>().unwrap_or(default);
        if number.is_finite() {
            return number + 0.0;
        }
        // Unity itself writes these, after dividing by the length of an empty clip.
        let message = format!("this number is not finite: it counts as {default}");
        let mut warning = self.error(Code::NotImported, message);
        warning.demote();
        self.fault(warning);
        default
    }

    pub(super) fn number(&self) -> f32 {
        self.number_or(0.0)
    }

    /// A number that may be infinite.
    pub(super) fn slope(&self) -> f32 {
        self.parsed().unwrap_or(0.0)
    }

    pub(super) fn integer_or(&self, default: i64) -> i64 {
        self.parsed().unwrap_or(default)
    }

    pub(super) fn integer(&self) -> i64 {
        self.integer_or(0)
    }

    pub(super) fn flag(&self) -> bool {
        self.integer() != 0
    }

    pub(super) fn point(&self) -> [f32; 2] {
        ["x", "y"].map(|axis| self.get(axis).number())
    }

    /// The id that a reference names, unless it is null.
    pub(super) fn file_id(&self) -> Option<i64> {
        Some(self.get("fileID").integer()).filter(|&id| id != 0)
    }
}
