//! The keys of a machine file: where each may stand, its type, its default and its meaning.
//!
//! `table.rs` is the only list of them. The reader takes its known keys from it, [`schema`] is
//! generated from it, and the editor gets its controls, key order and renames from it. Tests fail
//! until a new key is read, has a control in the editor, and has a method in the builder.

mod schema;
mod table;

pub use schema::schema;

use crate::mention::Mentioned;

/// A kind of object in a machine file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the table describes each")]
pub enum ObjectKind {
    Machine,
    Input,
    Event,
    Listener,
    Layer,
    State,
    BlendEntry,
    Transition,
    Condition,
    DataTime,
    Binding,
}

/// What the table says about one kind of object.
#[derive(Debug)]
pub struct ObjectSpec {
    /// Its name in the schema: `blendEntry`.
    pub name: &'static str,
    /// What messages call it: `a blend entry`.
    pub noun: &'static str,
    /// One sentence for the schema.
    pub meaning: &'static str,
    /// The keys that the engine reads, in the order that messages list them.
    pub keys: &'static [KeySpec],
    /// Whether `$allow` silences warnings here.
    pub takes_allow: bool,
}

/// An [`ObjectSpec`] with only the names of its keys, so that a game links none of the editor's text.
pub(crate) struct ObjectShape {
    pub(crate) noun: &'static str,
    pub(crate) keys: &'static [&'static str],
    pub(crate) takes_allow: bool,
}

/// What the table says about one key.
#[derive(Clone, Copy, Debug)]
pub struct KeySpec {
    /// The key, as files spell it.
    pub name: &'static str,
    /// Its label in the editor.
    pub label: &'static str,
    /// The type of its value.
    pub value: ValueType,
    /// Its description in the schema, and its tooltip in the editor.
    pub meaning: &'static str,
    /// What happens if it is left out.
    pub absent: Absent,
    /// Where the editor writes it among the object's other keys.
    pub placement: Placement,
    /// True if it helps to decide whether a transition is taken. The editor shows these on arrows.
    pub is_condition: bool,
}

/// The type of a key's value, including what a string refers to.
#[derive(Clone, Copy, Debug)]
pub enum ValueType {
    /// The version of the format.
    Version,
    /// Any value. The engine ignores it.
    Note,
    /// A string that refers to nothing.
    Text,
    /// `true` or `false`.
    Flag,
    /// A number.
    Number,
    /// A number from 0 to 1.
    Fraction,
    /// Seconds as a number, or a string with a unit.
    Time,
    /// One of these fixed words.
    Word(fn() -> Vec<&'static str>),
    /// The name of the input or event that is declared here.
    Declares(Mentioned),
    /// The name of an input or an event, or a path to a state.
    RefersTo(Mentioned),
    /// One of the `values` of an enum input.
    EnumValue,
    /// The name of an input that must be a number or an enum.
    NumberInput,
    /// A layer's own name.
    LayerName,
    /// The name of one of the same object's `states`.
    ChildState,
    /// The path of a timeline file, or the timeline itself.
    Timeline,
    /// The path of a machine file.
    MachineFile,
    /// The values of params, by name.
    Params,
    /// An expression.
    Expression,
    /// A command.
    Command,
    /// A list of warning codes.
    WarningCodes,
    /// Property values by path. An object is a binding, or stands for a path with each of its keys.
    Properties,
    /// The kinds of properties, by path.
    PropertyKinds,
    /// Two numbers: `[x, y]`.
    Point,
    /// States by name.
    States,
    /// An object with fixed keys.
    Object(ObjectKind),
    /// A list.
    List(&'static Self),
    /// Any one of these types.
    OneOf(&'static [Self]),
}

/// What happens if a key is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {
    /// It is an error.
    Required,
    /// The key has this value.
    Default(&'static str),
    /// No single value is the default. This text describes the effect: `no limit`.
    Means(&'static str),
    /// There is no default to show.
    Nothing,
}

/// Where the editor inserts a key. Keys with the same placement keep the table's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placement {
    /// Names and notes.
    Heading,
    /// Keys that say what sort of object this is.
    Early,
    /// Most keys.
    Middle,
    /// Long lists and nested objects.
    Late,
}

impl ObjectKind {
    /// Every kind that a machine can hold, starting with the machine itself.
    pub fn all() -> Vec<Self> {
        let (mut kinds, mut next) = (vec![Self::Machine], 0);
        while let Some(&kind) = kinds.get(next) {
            for inner in kind.keys().filter_map(|key| key.value.innermost_object()) {
                if !kinds.contains(&inner) {
                    kinds.push(inner);
                }
            }
            next += 1;
        }
        kinds
    }

    /// Its keys, followed by `$allow` (if it takes that) and `description`.
    pub fn keys(self) -> impl Iterator<Item = &'static KeySpec> {
        let ObjectSpec { keys, takes_allow, .. } = self.spec();
        keys.iter().chain(takes_allow.then_some(&table::ALLOW)).chain([&table::DESCRIPTION])
    }

    /// Its key called `name`.
    pub fn key(self, name: &str) -> Option<&'static KeySpec> {
        self.keys().find(|key| key.name == name)
    }
}

/// The value of a property, as far as it has members.
const PROPERTY: ValueType =
    ValueType::OneOf(&[ValueType::Object(ObjectKind::Binding), ValueType::Properties]);

impl ValueType {
    /// The kind of object that a value of this type can be.
    pub fn object(self) -> Option<ObjectKind> {
        self.find(|it| if let Self::Object(kind) = it { Some(kind) } else { None })
    }

    /// The type of its elements, if it can be a list.
    pub fn element(self) -> Option<Self> {
        self.find(|it| if let Self::List(element) = it { Some(*element) } else { None })
    }

    /// The type of its member `key`, if it can be an object with such a member.
    pub fn member(self, key: &str) -> Option<Self> {
        let state = || self.find(|it| matches!(it, Self::States).then_some(ObjectKind::State));
        let in_properties = || self.find(|it| matches!(it, Self::Properties).then_some(PROPERTY));
        let own = self.object().and_then(|kind| Some(kind.key(key)?.value));
        own.or_else(|| state().map(Self::Object)).or_else(in_properties)
    }

    /// The kind of object that it is, or that it is a collection of.
    fn innermost_object(self) -> Option<ObjectKind> {
        self.object().or_else(|| self.element().or(self.member(""))?.innermost_object())
    }

    /// The first `Some` that `test` returns for one of its alternatives.
    fn find<T>(self, test: impl Fn(Self) -> Option<T>) -> Option<T> {
        if let Self::OneOf(types) = self {
            types.iter().copied().find_map(test)
        } else {
            test(self)
        }
    }
}

impl Absent {
    /// What to show in place of a value.
    pub fn text(self) -> Option<&'static str> {
        match self {
            Self::Default(text) | Self::Means(text) => Some(text),
            Self::Required | Self::Nothing => None,
        }
    }
}
