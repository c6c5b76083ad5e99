//! The threads of a scanner: one that looks for games, and one that talks to each.

use std::net::{Ipv4Addr, TcpStream};
use std::sync::{Mutex, Weak};
use std::thread;
use std::time::Duration;

use kinestate::link::wire::{FromEditor, FromGame, VERSION, WireError, shortened};
use kinestate::link::{Disconnect, Socket, lock};
use kinestate_compiler::text::printable;

use super::state::{ConnectedGame, ScannerState};
use super::watch::WatchValidator;
use super::{LinkEvent, ListedMachine, MachineId};

const BETWEEN_SCANS: Duration = Duration::from_millis(400);
/// Windows takes seconds to say that a port is closed.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(100);

pub(super) fn scan(ports: Vec<u16>, state: Weak<Mutex<ScannerState>>) {
    spawn(move || {
        let mut connections = 0;
        while state.strong_count() > 0 {
            for &port in &ports {
                let is_new = with(&state, |state| !state.games.contains_key(&port));
                if is_new.unwrap_or(false)
                    && let Ok(stream) = TcpStream::connect_timeout(
                        &(Ipv4Addr::LOCALHOST, port).into(),
                        CONNECT_TIMEOUT,
                    )
                {
                    connections += 1;
                    let connection = GameConnection::new(state.clone(), port, connections);
                    spawn(move || connection.run(stream));
                }
            }
            thread::sleep(BETWEEN_SCANS);
        }
    });
}

fn spawn(work: impl FnOnce() + Send + 'static) {
    // The compiler and the parser of saves recurse, as deep as they may on a main thread.
    let thread = thread::Builder::new().name("kinestate scanner".into()).stack_size(8 << 20);
    _ = thread.spawn(work);
}

/// Fails once the scanner has been dropped.
fn with<R>(
    state: &Weak<Mutex<ScannerState>>,
    work: impl FnOnce(&mut ScannerState) -> R,
) -> Result<R, Disconnect> {
    state.upgrade().map(|state| work(&mut lock(&state))).ok_or(Disconnect::Closed)
}

struct GameConnection {
    state: Weak<Mutex<ScannerState>>,
    port: u16,
    number: u64,
    /// The game's version and name, once it has given them.
    greeting: Option<(u32, String)>,
    watch: Option<WatchValidator>,
    /// The reason that is reported when this connection ends.
    ending: String,
}

impl GameConnection {
    fn new(state: Weak<Mutex<ScannerState>>, port: u16, number: u64) -> Self {
        let game = ConnectedGame { connection: number, machines: Vec::new() };
        _ = with(&state, |state| state.games.insert(port, game));
        let ending = "the game has closed".into();
        Self { state, port, number, greeting: None, watch: None, ending }
    }

    fn run(mut self, stream: TcpStream) {
        let talked: Result<(), _> = Socket::new(stream).and_then(|mut socket| {
            loop {
                if let Some(request) = self.request()? {
                    socket.send(&request.encode()?)?;
                }
                socket.receive(|bytes| self.take(bytes))?;
            }
        });
        if let Err(Disconnect::BadMessage(error)) = talked {
            self.ending = format!("the game sent {error}");
        }
    }

    /// The next request to send. Nothing is sent to a program that has listed no machine.
    fn request(&mut self) -> Result<Option<FromEditor>, Disconnect> {
        let (number, other_version) = (self.number, self.other_version());
        with(&self.state, |state| {
            let wanted = state.watched(number);
            if let Some(((generation, _), version)) = wanted.zip(other_version) {
                let why = format!(
                    "the game speaks version {version} of the debug link, and this program version \
                     {VERSION}; build both with the same release of Kinestate"
                );
                state.post(generation, LinkEvent::Gone(why));
                return None;
            }
            if wanted == self.watch.as_ref().map(|watch| (watch.generation, watch.machine)) {
                return wanted.and_then(|_| state.catch_up());
            }
            self.watch =
                wanted.map(|(generation, machine)| WatchValidator::new(generation, machine));
            Some(wanted.map_or(FromEditor::Unwatch, |(_, machine)| FromEditor::Watch(machine)))
        })
    }

    fn other_version(&self) -> Option<u32> {
        self.greeting.as_ref().map(|(version, _)| *version).filter(|&version| version != VERSION)
    }

    /// Acts on the message that `bytes` begin with, and returns how many it used.
    fn take(&mut self, bytes: &[u8]) -> Result<usize, Disconnect> {
        if self.other_version().is_some() {
            return Ok(bytes.len());
        }
        let Some((message, used)) = FromGame::decode(bytes)? else { return Ok(0) };
        match (message, self.greeting.is_some()) {
            (FromGame::Greeting { version, game }, false) => {
                self.greeting = Some((version, fit_to_print(game)));
                // List a placeholder that explains the problem when it is picked.
                if version != VERSION {
                    self.list(&[(0, "(another version of Kinestate)")])?;
                }
            }
            (FromGame::Greeting { .. }, true) | (_, false) => {
                return Err(WireError::Malformed.into());
            }
            (FromGame::Machines(machines), _) => self.list(&machines)?,
            (FromGame::Chart { machine, text, timelines }, _) => {
                self.forward(machine, |watch| Some(watch.chart(text, timelines)))?
            }
            (FromGame::Lines { machine, lines }, _) => {
                self.forward(machine, |watch| watch.lines(lines))?
            }
            (FromGame::Gone { machine, why }, _) => {
                self.forward(machine, |_| Some(LinkEvent::Gone(fit_to_print(why))))?
            }
        }
        Ok(used)
    }

    fn list(&self, machines: &[(u64, &str)]) -> Result<(), Disconnect> {
        let (connection, game) = (self.number, self.greeting.as_ref().map_or("", |(_, game)| game));
        let listed = |&(machine, name)| ListedMachine {
            id: MachineId { connection, machine },
            game: game.into(),
            name: fit_to_print(name),
        };
        let machines = machines.iter().map(listed).collect();
        with(&self.state, |state| {
            _ = state.games.insert(self.port, ConnectedGame { connection, machines })
        })
    }

    fn forward(
        &mut self,
        machine: u64,
        check: impl FnOnce(&mut WatchValidator) -> Option<LinkEvent>,
    ) -> Result<(), Disconnect> {
        let watch = self.watch.as_mut().filter(|watch| watch.machine == machine);
        let Some((generation, event)) =
            watch.and_then(|watch| Some((watch.generation, check(watch)?)))
        else {
            return Ok(());
        };
        with(&self.state, |state| state.post(generation, event))
    }
}

impl Drop for GameConnection {
    fn drop(&mut self) {
        _ = with(&self.state, |state| {
            state.games.remove(&self.port);
            if let Some((generation, _)) = state.watched(self.number) {
                state.post(generation, LinkEvent::Gone(std::mem::take(&mut self.ending)));
            }
        });
    }
}

fn fit_to_print(name: &str) -> String {
    printable(shortened(name)).into()
}
