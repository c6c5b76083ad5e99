//! One end of a connection, on a thread that may wait.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use super::wire::Nonsense;

/// How long an end waits for the other before it looks whether it has something to say itself.
const TURN: Duration = Duration::from_millis(8);

/// A connection, with what has come of a message that is not whole yet.
pub struct Socket {
    stream: TcpStream,
    received: Vec<u8>,
}

/// Why a connection has ended.
#[derive(Debug)]
pub enum Broken {
    /// The other end has gone.
    Closed,
    /// It sent this.
    Nonsense(Nonsense),
}

impl From<io::Error> for Broken {
    fn from(_: io::Error) -> Self {
        Self::Closed
    }
}

impl From<Nonsense> for Broken {
    fn from(nonsense: Nonsense) -> Self {
        Self::Nonsense(nonsense)
    }
}

impl Socket {
    /// Takes over `stream`.
    pub fn new(stream: TcpStream) -> Result<Self, Broken> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TURN))?;
        Ok(Self { stream, received: Vec::new() })
    }

    /// Waits until the system has taken `message`.
    pub fn send(&mut self, message: &[u8]) -> Result<(), Broken> {
        Ok(self.stream.write_all(message)?)
    }

    /// Waits a moment for bytes. `take` is then given all that it has not used, for as long as it
    /// answers that it has used some.
    pub fn receive<E: From<Broken>>(
        &mut self,
        mut take: impl FnMut(&[u8]) -> Result<usize, E>,
    ) -> Result<(), E> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};

        let mut chunk = [0; 1 << 16];
        match self.stream.read(&mut chunk) {
            Ok(count @ 1..) => self.received.extend(&chunk[..count]),
            Err(error) if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => {}
            _ => return Err(Broken::Closed.into()),
        }
        let mut used = 0;
        while let count @ 1.. = take(&self.received[used..])? {
            used += count;
        }
        self.received.drain(..used);
        Ok(())
    }
}
