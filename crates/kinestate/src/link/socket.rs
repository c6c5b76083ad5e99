//! One end of a connection, for a thread that may block.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use super::wire::WireError;

/// How long to sleep when no bytes have arrived.
const POLL_INTERVAL: Duration = Duration::from_millis(8);

/// A connection, with a buffer for a message that has only partly arrived.
pub struct Socket {
    stream: TcpStream,
    received: Vec<u8>,
}

/// Why a connection has ended.
#[derive(Debug)]
pub enum Disconnect {
    /// The other end has gone.
    Closed,
    /// A message could not be encoded or decoded.
    BadMessage(WireError),
}

impl From<io::Error> for Disconnect {
    fn from(_: io::Error) -> Self {
        Self::Closed
    }
}

impl From<WireError> for Disconnect {
    fn from(error: WireError) -> Self {
        Self::BadMessage(error)
    }
}

impl Socket {
    /// Takes over `stream`.
    pub fn new(stream: TcpStream) -> Result<Self, Disconnect> {
        stream.set_nodelay(true)?;
        Ok(Self { stream, received: Vec::new() })
    }

    /// Blocks until `message` is written.
    pub fn send(&mut self, message: &[u8]) -> Result<(), Disconnect> {
        Ok(self.stream.write_all(message)?)
    }

    /// Reads what has arrived, or sleeps briefly. Then calls `take` with the unused bytes, until
    /// the count of bytes that it has used is 0.
    pub fn receive<E: From<Disconnect>>(
        &mut self,
        mut take: impl FnMut(&[u8]) -> Result<usize, E>,
    ) -> Result<(), E> {
        self.read()?;
        let mut used = 0;
        while let count @ 1.. = take(&self.received[used..])? {
            used += count;
        }
        self.received.drain(..used);
        Ok(())
    }

    /// Polls, because Windows leaves a socket in an undefined state after a read has timed out.
    fn read(&mut self) -> Result<(), Disconnect> {
        let mut chunk = [0; 1 << 16];
        self.stream.set_nonblocking(true)?;
        let read = self.stream.read(&mut chunk);
        self.stream.set_nonblocking(false)?;
        match read {
            Ok(count @ 1..) => self.received.extend(&chunk[..count]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(POLL_INTERVAL),
            Ok(0) | Err(_) => return Err(Disconnect::Closed),
        }
        Ok(())
    }
}
