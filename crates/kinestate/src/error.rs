//! Why a call on a chart or an instance was refused.

use core::fmt;

/// A name or a value that a call could not take. Nothing has changed.
///
/// It stores the start of the name inline, so that even a refused call does not allocate.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    name: ShortName,
}

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The machine has no item with that name, or none that matches an id from another chart.
    UnknownName,
    /// The input or property has another type.
    WrongType,
    /// The number is NaN or an infinity.
    NotFinite,
    /// The instance has been despawned from its crowd.
    Despawned,
    /// A column does not have one value for each slot of its crowd.
    WrongLength,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "crowd"), expect(dead_code, reason = "some causes need a feature"))]
pub(crate) enum Cause {
    /// No item of this kind has that name.
    Unknown(&'static str),
    /// No item of this kind matches an id from another chart.
    Foreign(&'static str),
    /// The input is not of this type, which is given with its article.
    NotA(&'static str),
    NoValue,
    NoField,
    NeverText,
    NotFinite,
    Despawned,
    WrongLength,
}

#[derive(Clone, PartialEq, Eq)]
struct ShortName {
    bytes: [u8; Self::CAPACITY],
    len: u8,
    cut: bool,
}

impl ShortName {
    const CAPACITY: usize = 62;
}

impl fmt::Display for ShortName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kept = str::from_utf8(&self.bytes[..self.len.into()]).unwrap_or_default();
        write!(f, "`{}{}`", kept.escape_debug(), if self.cut { "…" } else { "" })
    }
}

impl Error {
    #[cold]
    pub(crate) fn new(cause: Cause, name: &str) -> Self {
        let len = name.floor_char_boundary(ShortName::CAPACITY);
        let mut bytes = [0; ShortName::CAPACITY];
        bytes[..len].copy_from_slice(&name.as_bytes()[..len]);
        Self { cause, name: ShortName { bytes, len: len as u8, cut: len < name.len() } }
    }

    /// What kind of mistake it is.
    pub fn kind(&self) -> ErrorKind {
        match self.cause {
            Cause::Unknown(_) | Cause::Foreign(_) | Cause::NoValue | Cause::NoField => {
                ErrorKind::UnknownName
            }
            Cause::NotA(_) | Cause::NeverText => ErrorKind::WrongType,
            Cause::NotFinite => ErrorKind::NotFinite,
            Cause::Despawned => ErrorKind::Despawned,
            Cause::WrongLength => ErrorKind::WrongLength,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.cause {
            Cause::Unknown(kind) => write!(f, "the machine has no {kind} {name}"),
            Cause::Foreign(kind) => {
                write!(f, "this id is from another chart, and the machine has no such {kind}")
            }
            Cause::NotA(kind) => write!(f, "the input {name} is not {kind}"),
            Cause::NoValue => write!(f, "the enum has no value {name}"),
            Cause::NoField => write!(f, "the event has no field {name}"),
            Cause::NeverText => write!(f, "the property {name} is never a string in this machine"),
            Cause::NotFinite => write!(f, "{name} cannot be NaN or an infinity"),
            Cause::Despawned => {
                f.write_str("the crowd has no instance with this id: it has been despawned")
            }
            Cause::WrongLength => {
                write!(f, "the column for {name} needs one value for each slot of the crowd")
            }
        }
    }
}

/// Prints the message, so that an error returned from `main` is readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl core::error::Error for Error {}
