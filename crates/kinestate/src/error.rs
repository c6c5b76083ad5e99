//! Why a call on a chart or an instance was refused.

use core::fmt;

/// A name or a value that a call could not take. Nothing has changed.
///
/// It keeps the start of the name in itself, so that even a refused call does not allocate.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    name: ShortName,
}

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The machine has nothing of that name, or nothing that an id from another chart stands for.
    UnknownName,
    /// The input or property has another type.
    WrongType,
    /// The number is NaN or an infinity.
    NotFinite,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    not(feature = "std"),
    expect(dead_code, reason = "only loaded charts have names to miss")
)]
pub(crate) enum Cause {
    /// There is no such kind of thing by that name.
    Unknown(&'static str),
    /// There is nothing for an id of that kind of thing.
    Foreign(&'static str),
    /// The input is not of this type.
    NotA(&'static str),
    NeverText,
    NotFinite,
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
            Cause::Unknown(_) | Cause::Foreign(_) => ErrorKind::UnknownName,
            Cause::NotA(_) | Cause::NeverText => ErrorKind::WrongType,
            Cause::NotFinite => ErrorKind::NotFinite,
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
            Cause::NotA(kind) => write!(f, "the input {name} is not a {kind}"),
            Cause::NeverText => write!(f, "the property {name} is never a string in this machine"),
            Cause::NotFinite => write!(f, "{name} cannot be NaN or an infinity"),
        }
    }
}

/// The message, so that an error returned from `main` reads well.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl core::error::Error for Error {}
