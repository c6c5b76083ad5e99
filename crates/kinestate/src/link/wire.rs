//! The messages of the link, as bytes.
//!
//! A message is its length, a byte for its kind, and its fields. Numbers are little-endian, and
//! lengths and counts have 32 bits. A text is its length and its UTF-8.

use std::fmt;

/// Changes whenever a message does, or the meaning of a line.
pub const VERSION: u32 = 1;
/// The most machines in a game's list.
pub const MAX_MACHINES: usize = 1000;
/// The most characters in the name of a game or a machine.
pub const NAME_LENGTH: usize = 100;

const MAX_TIMELINES: usize = 100_000;
const SIGNATURE: &[u8; 9] = b"kinestate";

/// A message from a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum FromGame<'a> {
    /// Its first message, which has this form in every version.
    Greeting { version: u32, game: &'a str },
    /// The id and name of each of its machines. It replaces the previous list.
    Machines(Vec<(u64, &'a str)>),
    /// The file of the watched machine, and the route and text of each timeline and included file.
    Chart { machine: u64, text: &'a str, timelines: Vec<(&'a str, &'a str)> },
    /// Whole calls, as the lines of a scenario.
    Lines { machine: u64, lines: &'a str },
    /// The last message about this machine.
    Gone { machine: u64, why: &'a str },
}

/// A message from an editor. None can change a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FromEditor {
    /// Subscribes to this machine's chart and calls, instead of any other's.
    Watch(u64),
    /// Stops watching.
    Unwatch,
    /// Asks for a save to continue from, because the editor has dropped lines.
    Resynchronise,
}

/// Why a message cannot be encoded or decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireError {
    /// It exceeds a limit.
    TooLarge,
    /// Its kind is unknown, or its fields do not match its kind.
    Malformed,
}

impl fmt::Display for WireError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLarge => "a message that is too large",
            Self::Malformed => "a message that cannot be read",
        })
    }
}

impl<'a> FromGame<'a> {
    /// The largest size of a message in bytes, not counting its length prefix.
    pub const LIMIT: usize = 64 << 20;

    /// Encodes the message.
    pub fn encode(&self) -> Result<Vec<u8>, WireError> {
        let out = MessageWriter::new(Self::LIMIT);
        match self {
            Self::Greeting { version, game } => {
                out.bytes(b"H")?.bytes(SIGNATURE)?.bytes(&version.to_le_bytes())?.text(game)
            }
            Self::Machines(machines) => {
                let out = out.bytes(b"M")?.count(machines.len(), MAX_MACHINES)?;
                machines.iter().try_fold(out, |out, (id, name)| out.id(*id)?.text(name))
            }
            Self::Chart { machine, text, timelines } => {
                let out = out.bytes(b"C")?.id(*machine)?.text(text)?;
                let out = out.count(timelines.len(), MAX_TIMELINES)?;
                timelines.iter().try_fold(out, |out, (path, text)| out.text(path)?.text(text))
            }
            Self::Lines { machine, lines } => out.bytes(b"L")?.id(*machine)?.text(lines),
            Self::Gone { machine, why } => out.bytes(b"G")?.id(*machine)?.text(why),
        }
        .map(MessageWriter::finish)
    }

    /// The first message in `bytes` and its size, or `None` if it is incomplete.
    pub fn decode(bytes: &'a [u8]) -> Result<Option<(Self, usize)>, WireError> {
        MessageReader::message(bytes, Self::LIMIT, |kind, from| {
            Ok(match kind {
                b'H' if from.array()? == *SIGNATURE => Self::Greeting {
                    version: u32::from_le_bytes(from.array()?),
                    game: from.text()?,
                },
                b'M' => {
                    Self::Machines(from.list(MAX_MACHINES, |from| Ok((from.id()?, from.text()?)))?)
                }
                b'C' => Self::Chart {
                    machine: from.id()?,
                    text: from.text()?,
                    timelines: from.list(MAX_TIMELINES, |from| Ok((from.text()?, from.text()?)))?,
                },
                b'L' => Self::Lines { machine: from.id()?, lines: from.text()? },
                b'G' => Self::Gone { machine: from.id()?, why: from.text()? },
                _ => return Err(WireError::Malformed),
            })
        })
    }
}

impl FromEditor {
    /// The largest size of a message in bytes, not counting its length prefix.
    pub const LIMIT: usize = 64;

    /// Encodes the message.
    pub fn encode(self) -> Result<Vec<u8>, WireError> {
        let out = MessageWriter::new(Self::LIMIT);
        match self {
            Self::Watch(machine) => out.bytes(b"W")?.id(machine),
            Self::Unwatch => out.bytes(b"U"),
            Self::Resynchronise => out.bytes(b"R"),
        }
        .map(MessageWriter::finish)
    }

    /// The first message in `bytes` and its size, or `None` if it is incomplete.
    pub fn decode(bytes: &[u8]) -> Result<Option<(Self, usize)>, WireError> {
        MessageReader::message(bytes, Self::LIMIT, |kind, from| match kind {
            b'W' => from.id().map(Self::Watch),
            b'U' => Ok(Self::Unwatch),
            b'R' => Ok(Self::Resynchronise),
            _ => Err(WireError::Malformed),
        })
    }
}

/// `name`, cut to [`NAME_LENGTH`].
pub fn shortened(name: &str) -> &str {
    name.char_indices().nth(NAME_LENGTH).map_or(name, |(end, _)| &name[..end])
}

const PREFIX: usize = size_of::<u32>();

struct MessageWriter {
    bytes: Vec<u8>,
    room: usize,
}

impl MessageWriter {
    fn new(limit: usize) -> Self {
        Self { bytes: vec![0; PREFIX], room: limit }
    }

    fn bytes(mut self, bytes: &[u8]) -> Result<Self, WireError> {
        self.room = self.room.checked_sub(bytes.len()).ok_or(WireError::TooLarge)?;
        self.bytes.extend(bytes);
        Ok(self)
    }

    fn id(self, id: u64) -> Result<Self, WireError> {
        self.bytes(&id.to_le_bytes())
    }

    fn count(self, count: usize, most: usize) -> Result<Self, WireError> {
        if count > most {
            Err(WireError::TooLarge)
        } else {
            self.bytes(&(count as u32).to_le_bytes())
        }
    }

    fn text(self, text: &str) -> Result<Self, WireError> {
        let room = self.room;
        self.count(text.len(), room)?.bytes(text.as_bytes())
    }

    fn finish(mut self) -> Vec<u8> {
        let length = (self.bytes.len() - PREFIX) as u32;
        self.bytes[..PREFIX].copy_from_slice(&length.to_le_bytes());
        self.bytes
    }
}

struct MessageReader<'a>(&'a [u8]);

impl<'a> MessageReader<'a> {
    fn message<M>(
        bytes: &'a [u8],
        limit: usize,
        read: impl FnOnce(u8, &mut Self) -> Result<M, WireError>,
    ) -> Result<Option<(M, usize)>, WireError> {
        if bytes.len() < PREFIX {
            return Ok(None);
        }
        let length = Self(bytes).count(limit)?;
        let Some(mut body) = bytes[PREFIX..].get(..length).map(Self) else { return Ok(None) };
        let [kind] = body.array()?;
        let message = read(kind, &mut body)?;
        if body.0.is_empty() {
            Ok(Some((message, PREFIX + length)))
        } else {
            Err(WireError::Malformed)
        }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], WireError> {
        let (first, rest) = self.0.split_first_chunk().ok_or(WireError::Malformed)?;
        self.0 = rest;
        Ok(*first)
    }

    fn id(&mut self) -> Result<u64, WireError> {
        self.array().map(u64::from_le_bytes)
    }

    fn count(&mut self, most: usize) -> Result<usize, WireError> {
        let count = u32::from_le_bytes(self.array()?) as usize;
        if count > most { Err(WireError::TooLarge) } else { Ok(count) }
    }

    fn text(&mut self) -> Result<&'a str, WireError> {
        let length = self.count(usize::MAX)?;
        let text = self.0.split_off(..length).ok_or(WireError::Malformed)?;
        str::from_utf8(text).map_err(|_| WireError::Malformed)
    }

    fn list<T>(
        &mut self,
        most: usize,
        read: impl Fn(&mut Self) -> Result<T, WireError>,
    ) -> Result<Vec<T>, WireError> {
        (0..self.count(most)?).map(|_| read(self)).collect()
    }
}
