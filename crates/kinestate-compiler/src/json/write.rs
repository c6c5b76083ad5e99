//! Pretty-printing JSON: a value that fits on a line stays on one.

use std::fmt::{self, Write};

use super::{Value, decimal_of};

pub(crate) const WIDTH: usize = 100;

/// A JSON value to write. An object keeps its order and any duplicate keys, which the reader reports.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    /// A number, a bool or `null`, as its text.
    Bare(String),
    /// A string.
    String(String),
    /// A list.
    List(Vec<Json>),
    /// An object.
    Object(Vec<(String, Json)>),
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<bool> for Json {
    fn from(flag: bool) -> Self {
        Self::Bare(flag.to_string())
    }
}

impl From<f32> for Json {
    fn from(number: f32) -> Self {
        Self::Bare(format!("{number:?}").trim_end_matches(".0").to_owned())
    }
}

impl From<&Value<'_>> for Json {
    fn from(value: &Value<'_>) -> Self {
        match value {
            Value::StringLit(text) => Self::String(text.value.to_string()),
            Value::NumberLit(number) if decimal_of(value).is_some() => {
                Self::Bare(strict_number(number.value))
            }
            Value::BooleanLit(flag) => flag.value.into(),
            Value::NumberLit(_) | Value::NullKeyword(_) => Self::Bare("null".into()),
            Value::Array(array) => Self::List(array.elements.iter().map(Self::from).collect()),
            Value::Object(object) => {
                let members = object.properties.iter();
                Self::Object(
                    members
                        .map(|member| (member.name.as_str().into(), (&member.value).into()))
                        .collect(),
                )
            }
        }
    }
}

/// `+1`, `.5` and `2.` as strict JSON spells them, with every digit kept.
pub(crate) fn strict_number(number: &str) -> String {
    let (sign, rest) =
        number.strip_prefix('-').map_or(("", number.trim_start_matches('+')), |rest| ("-", rest));
    let (mantissa, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
    let zero = if mantissa.starts_with('.') { "0" } else { "" };
    format!("{sign}{zero}{}{exponent}", mantissa.trim_end_matches('.'))
}

impl Json {
    /// The text of a whole file.
    pub fn to_file(&self) -> String {
        let mut text = String::new();
        _ = self.write_laid_out(&mut text, 0, WIDTH);
        text + "\n"
    }

    fn write_laid_out(&self, out: &mut String, indent: usize, taken: usize) -> fmt::Result {
        let fits = write!(LineLimit(WIDTH.saturating_sub(taken)), "{self}").is_ok();
        let (open, close, items): (_, _, Vec<_>) = match self {
            Self::List(items) if !fits && !items.is_empty() => {
                ('[', ']', items.iter().map(|item| (None, item)).collect())
            }
            Self::Object(members) if !fits && !members.is_empty() => {
                ('{', '}', members.iter().map(|(key, value)| (Some(key), value)).collect())
            }
            _ => return write!(out, "{self}"),
        };
        out.push(open);
        for (index, (key, value)) in items.into_iter().enumerate() {
            out.push_str(if index == 0 { "\n" } else { ",\n" });
            let line = out.len();
            write!(out, "{:1$}", "", indent + 2)?;
            if let Some(key) = key {
                write!(out, "{}: ", Quoted(key))?;
            }
            value.write_laid_out(out, indent + 2, out.len() - line + 1)?;
        }
        write!(out, "\n{:indent$}{close}", "")
    }
}

/// On one line.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Bare(text) => f.write_str(text),
            Self::String(text) => Quoted(text).fmt(f),
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", separator(index))?;
                }
                f.write_char(']')
            }
            Self::Object(members) => {
                f.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(f, "{}{}: {value}", separator(index), Quoted(key))?;
                }
                f.write_char('}')
            }
        }
    }
}

struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '\n' => f.write_str("\\n")?,
                _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

/// Fails as soon as more is written than it has room for, so measuring a large value is cheap.
struct LineLimit(usize);

impl Write for LineLimit {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}
