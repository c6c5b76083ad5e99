//! The threads of a scanner: one that looks for games, and one that talks to each.

use std::net::{Ipv4Addr, TcpStream};
use std::sync::{Mutex, Weak};
use std::thread;
use std::time::Duration;

use kinestate::link::wire::{FromEditor, FromGame, Nonsense, VERSION, shortened};
use kinestate::link::{Broken, Socket, lock};
use kinestate_compiler::text::printable;

use super::board::{Board, Game};
use super::watch::Watch;
use super::{Listed, MachineId, News};

const BETWEEN_SCANS: Duration = Duration::from_millis(400);
/// Windows takes seconds to say that a port is closed.
const PATIENCE: Duration = Duration::from_millis(100);

pub(super) fn scan(ports: Vec<u16>, board: Weak<Mutex<Board>>) {
    spawn(move || {
        let mut connections = 0;
        while board.strong_count() > 0 {
            for &port in &ports {
                let is_new = with(&board, |board| !board.games.contains_key(&port));
                if is_new.unwrap_or(false)
                    && let Ok(stream) =
                        TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), PATIENCE)
                {
                    connections += 1;
                    let connection = Connection::new(board.clone(), port, connections);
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
fn with<R>(board: &Weak<Mutex<Board>>, work: impl FnOnce(&mut Board) -> R) -> Result<R, Broken> {
    board.upgrade().map(|board| work(&mut lock(&board))).ok_or(Broken::Closed)
}

struct Connection {
    board: Weak<Mutex<Board>>,
    port: u16,
    number: u64,
    /// The game's version and name, once it has given them.
    greeting: Option<(u32, String)>,
    watch: Option<Watch>,
    /// What to tell a watcher when this is dropped.
    ending: String,
}

impl Connection {
    fn new(board: Weak<Mutex<Board>>, port: u16, number: u64) -> Self {
        let game = Game { connection: number, machines: Vec::new() };
        _ = with(&board, |board| board.games.insert(port, game));
        let ending = "the game has closed".into();
        Self { board, port, number, greeting: None, watch: None, ending }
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
        if let Err(Broken::Nonsense(nonsense)) = talked {
            self.ending = format!("the game sent {nonsense}");
        }
    }

    /// What the game must be told. A program that has listed no machine is never told anything.
    fn request(&mut self) -> Result<Option<FromEditor>, Broken> {
        let (number, other_version) = (self.number, self.other_version());
        with(&self.board, |board| {
            let wanted = board.watched(number);
            if let Some(((turn, _), version)) = wanted.zip(other_version) {
                let why = format!(
                    "the game speaks version {version} of the debug link, and this program version \
                     {VERSION}; build both with the same release of Kinestate"
                );
                board.post(turn, News::Gone(why));
                return None;
            }
            if wanted == self.watch.as_ref().map(|watch| (watch.turn, watch.machine)) {
                return wanted.and_then(|_| board.catch_up());
            }
            self.watch = wanted.map(|(turn, machine)| Watch::new(turn, machine));
            Some(wanted.map_or(FromEditor::Unwatch, |(_, machine)| FromEditor::Watch(machine)))
        })
    }

    fn other_version(&self) -> Option<u32> {
        self.greeting.as_ref().map(|(version, _)| *version).filter(|&version| version != VERSION)
    }

    /// Acts on the message that `bytes` begin with, and answers how many of them it has used.
    fn take(&mut self, bytes: &[u8]) -> Result<usize, Broken> {
        if self.other_version().is_some() {
            return Ok(bytes.len());
        }
        let Some((message, used)) = FromGame::decode(bytes)? else { return Ok(0) };
        match (message, self.greeting.is_some()) {
            (FromGame::Greeting { version, game }, false) => {
                self.greeting = Some((version, fit_to_print(game)));
                // An entry that says why when it is picked, so that the game is not simply missing.
                if version != VERSION {
                    self.list(&[(0, "(another version of Kinestate)")])?;
                }
            }
            (FromGame::Greeting { .. }, true) | (_, false) => {
                return Err(Nonsense::Malformed.into());
            }
            (FromGame::Machines(machines), _) => self.list(&machines)?,
            (FromGame::Chart { machine, text, timelines }, _) => {
                self.hear(machine, |watch| Some(watch.chart(text, timelines)))?
            }
            (FromGame::Lines { machine, lines }, _) => {
                self.hear(machine, |watch| watch.lines(lines))?
            }
            (FromGame::Gone { machine, why }, _) => {
                self.hear(machine, |_| Some(News::Gone(fit_to_print(why))))?
            }
        }
        Ok(used)
    }

    fn list(&self, machines: &[(u64, &str)]) -> Result<(), Broken> {
        let (connection, game) = (self.number, self.greeting.as_ref().map_or("", |(_, game)| game));
        let listed = |&(machine, name)| Listed {
            id: MachineId { connection, machine },
            game: game.into(),
            name: fit_to_print(name),
        };
        let machines = machines.iter().map(listed).collect();
        with(&self.board, |board| _ = board.games.insert(self.port, Game { connection, machines }))
    }

    fn hear(
        &mut self,
        machine: u64,
        check: impl FnOnce(&mut Watch) -> Option<News>,
    ) -> Result<(), Broken> {
        let watch = self.watch.as_mut().filter(|watch| watch.machine == machine);
        let Some((turn, news)) = watch.and_then(|watch| Some((watch.turn, check(watch)?))) else {
            return Ok(());
        };
        with(&self.board, |board| board.post(turn, news))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = with(&self.board, |board| {
            board.games.remove(&self.port);
            if let Some((turn, _)) = board.watched(self.number) {
                board.post(turn, News::Gone(std::mem::take(&mut self.ending)));
            }
        });
    }
}

fn fit_to_print(name: &str) -> String {
    printable(shortened(name)).into()
}
