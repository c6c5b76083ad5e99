//! The inputs of a machine whose source has parameters, and the tests of them that make a `when`.

use std::collections::HashMap;
use std::fmt;

use kinestate_compiler::Json;
use kinestate_compiler::mention::{Mentioned, quoted};
use kinestate_compiler::text::quote;

use crate::json::{flag, object, unless};
use crate::names::UniqueNames;
use crate::warnings::{Located, Warnings};

/// The seconds for which a trigger waits to be used. It is over 30 years, so it stands for always.
const UNTIL_USED: &str = "1e9";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ImportedInputKind {
    Bool,
    Number,
    Trigger,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) kind: ImportedInputKind,
}

/// As an expression spells it.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Mentioned::Input.spell(&self.name))
    }
}

#[derive(Default)]
pub(crate) struct Inputs {
    declarations: Vec<Json>,
    by_parameter: HashMap<String, Input>,
    /// The numbers that take the place of bools and triggers in blends.
    stand_ins: HashMap<String, Input>,
    names: UniqueNames,
}

impl Inputs {
    /// Adds an input under a free name like `wanted`. No parameter leads to it.
    pub(crate) fn add(&mut self, wanted: &str, kind: ImportedInputKind, default: f32) -> Input {
        let cannot_be_quoted = quoted(wanted).is_none();
        let name = wanted.replace(|c: char| c.is_control() || (c == '"' && cannot_be_quoted), "_");
        let name = self.names.fresh(if name.trim().is_empty() { "parameter" } else { name.trim() });
        let (word, setting) = match kind {
            ImportedInputKind::Bool => ("bool", ("defaultValue", flag(default != 0.0))),
            ImportedInputKind::Number => ("number", ("defaultValue", unless(0.0, default))),
            ImportedInputKind::Trigger => ("trigger", ("buffer", Json::Bare(UNTIL_USED.into()))),
        };
        self.declarations.push(object([("name", (*name).into()), ("type", word.into()), setting]));
        Input { name, kind }
    }

    /// Adds the input for a parameter. Of two with one name, uses lead to the first.
    pub(crate) fn declare(
        &mut self,
        at: &impl Located,
        (name, kind, default): (&str, ImportedInputKind, f32),
        warnings: &mut Warnings,
    ) -> Input {
        let input = self.add(name, kind, default);
        warnings.renamed(at, "input", name, &input.name);
        self.by_parameter.entry(name.into()).or_insert(input).clone()
    }

    pub(crate) fn get(&self, parameter: &str) -> Option<&Input> {
        self.by_parameter.get(parameter)
    }

    /// The input for a parameter that is used `at` some place. A missing one is added, as a `kind`.
    pub(crate) fn used(
        &mut self,
        at: &impl Located,
        name: &str,
        kind: ImportedInputKind,
        warnings: &mut Warnings,
    ) -> Input {
        self.get(name).cloned().unwrap_or_else(|| {
            let difference = format!("there is no parameter {}", quote(name));
            warnings.add(at, &difference, "an input is added for it");
            self.declare(at, (name, kind, 0.0), warnings)
        })
    }

    /// Like [`used`](Self::used), where only a number will do.
    pub(crate) fn number(
        &mut self,
        at: &impl Located,
        name: &str,
        warnings: &mut Warnings,
    ) -> Input {
        let input = self.used(at, name, ImportedInputKind::Number, warnings);
        if input.kind == ImportedInputKind::Number {
            return input;
        }
        let stand_in = self.stand_ins.get(name).cloned();
        let stand_in = stand_in
            .unwrap_or_else(|| self.add(&format!("{name}_value"), ImportedInputKind::Number, 0.0));
        let difference = format!("{} is no number, but is used as one", quote(name));
        warnings.add(at, &difference, &format!("the new input {} is read", quote(&stand_in.name)));
        self.stand_ins.insert(name.into(), stand_in.clone());
        stand_in
    }

    pub(crate) fn into_json(self) -> Json {
        Json::List(self.declarations)
    }
}

/// One of the conditions of a transition.
#[derive(Clone, PartialEq)]
pub(crate) enum ImportedTest {
    /// A bool or a trigger has this value.
    Is(Input, bool),
    /// A number, an operator and a constant.
    Compare(Input, &'static str, f32),
    /// Any other expression.
    Text(String),
}

impl ImportedTest {
    pub(crate) fn constant(holds: bool) -> Self {
        Self::Text(holds.to_string())
    }

    /// Whether an input of any kind is true, or for a number not 0.
    pub(crate) fn truth(input: Input, wanted: bool) -> Self {
        match input.kind {
            ImportedInputKind::Number => {
                Self::Compare(input, if wanted { "!=" } else { "==" }, 0.0)
            }
            ImportedInputKind::Bool | ImportedInputKind::Trigger => Self::Is(input, wanted),
        }
    }

    /// Compares an input of any kind. A bool counts as 0 or 1.
    pub(crate) fn comparison(input: Input, operator: &'static str, value: f32) -> Self {
        match (input.kind, [0.0, 1.0].map(|own| holds(own, operator, value))) {
            (ImportedInputKind::Number, _) => Self::Compare(input, operator, value),
            (_, [if_false, if_true]) if if_false == if_true => Self::constant(if_true),
            (_, [_, if_true]) => Self::Is(input, if_true),
        }
    }

    /// The trigger that it uses up.
    pub(crate) fn trigger(&self) -> Option<&Input> {
        match self {
            Self::Is(input, true) if input.kind == ImportedInputKind::Trigger => Some(input),
            _ => None,
        }
    }

    /// Whether the two plainly cannot both hold.
    pub(crate) fn excludes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Is(a, this), Self::Is(b, that)) => a == b && this != that,
            (Self::Compare(a, "==", only), Self::Compare(b, operator, value))
            | (Self::Compare(b, operator, value), Self::Compare(a, "==", only)) => {
                a == b && !holds(*only, operator, *value)
            }
            _ => false,
        }
    }
}

fn holds(left: f32, operator: &str, right: f32) -> bool {
    match operator {
        ">" => left > right,
        ">=" => left >= right,
        "<" => left < right,
        "<=" => left <= right,
        "==" => left == right,
        _ => left != right,
    }
}

impl fmt::Display for ImportedTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(input, wanted) => write!(f, "{}{input}", if *wanted { "" } else { "!" }),
            Self::Compare(input, operator, value) => {
                write!(f, "{input} {operator} {}", Json::from(*value))
            }
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// The `when` that needs all of `tests`. It is left out if there are none.
pub(crate) fn when(tests: &[ImportedTest]) -> Json {
    let mut parts: Vec<_> = tests.iter().map(ImportedTest::to_string).collect();
    parts.dedup();
    Json::String(parts.join(" && "))
}

/// A state's `speed`: a number, times an input if there is one.
pub(crate) fn speed(factor: f32, input: Option<Input>) -> Json {
    match input {
        None => unless(1.0, factor),
        Some(input) if factor == 1.0 => Json::String(input.to_string()),
        Some(input) => Json::String(format!("{} * {input}", Json::from(factor))),
    }
}
