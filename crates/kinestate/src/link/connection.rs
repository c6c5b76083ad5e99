//! Serving one editor. Each has its own thread, so a slow editor never blocks the game.

use std::convert::Infallible;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::feed::{Batch, Feed};
use super::wire::{FromEditor, FromGame, VERSION, shortened};
use super::{Disconnect, Server, Socket};

/// The least time between two machine lists, for a game that adds or drops machines every frame.
const BETWEEN_LISTS: Duration = Duration::from_millis(100);
const DROPPED: &str = "the game no longer has this machine";

pub(super) struct EditorConnection<'a> {
    server: &'a Server,
    number: u64,
    socket: Socket,
    watched: Option<Arc<Feed>>,
}

impl<'a> EditorConnection<'a> {
    pub(super) fn serve(
        server: &'a Server,
        number: u64,
        stream: TcpStream,
    ) -> Result<Infallible, Disconnect> {
        let mut connection = Self { server, number, socket: Socket::new(stream)?, watched: None };
        connection.send(&FromGame::Greeting { version: VERSION, game: &title() })?;
        let (mut seen, mut next_list) = (0, Instant::now());
        loop {
            if next_list <= Instant::now()
                && let Some(list) = server.list_if_changed(&mut seen)
            {
                let list = list.iter().map(|(machine, name)| (*machine, &**name));
                connection.send(&FromGame::Machines(list.collect()))?;
                next_list = Instant::now() + BETWEEN_LISTS;
            }
            connection.listen()?;
            connection.forward()?;
        }
    }

    fn listen(&mut self) -> Result<(), Disconnect> {
        let mut requests = Vec::new();
        self.socket.receive(|bytes| {
            let Some((request, used)) = FromEditor::decode(bytes)? else { return Ok(0) };
            requests.push(request);
            Ok::<_, Disconnect>(used)
        })?;
        for request in requests {
            match request {
                FromEditor::Watch(machine) => self.watch(machine)?,
                FromEditor::Unwatch => self.unwatch(),
                FromEditor::Resynchronise => {
                    if let Some(feed) = &self.watched {
                        feed.resynchronise(self.number);
                    }
                }
            }
        }
        Ok(())
    }

    fn forward(&mut self) -> Result<(), Disconnect> {
        let Some(feed) = &self.watched else { return Ok(()) };
        // Check the list first, so that the batch includes a dropped machine's last calls.
        let (machine, is_listed) = (feed.machine, self.server.feed(feed.machine).is_some());
        let Batch { chart, lines } = feed.take(self.number);
        let lines =
            (!lines.is_empty()).then(|| FromGame::Lines { machine, lines: &lines }.encode());
        for message in chart.into_iter().chain(lines) {
            let Ok(message) = message else {
                let limit = FromGame::LIMIT >> 20;
                return self
                    .end(machine, &format!("the machine is past the link's limit of {limit} MiB"));
            };
            self.socket.send(&message)?;
        }
        if is_listed { Ok(()) } else { self.end(machine, DROPPED) }
    }

    fn watch(&mut self, machine: u64) -> Result<(), Disconnect> {
        self.unwatch();
        let Some(feed) = self.server.feed(machine) else { return self.end(machine, DROPPED) };
        self.watched.insert(feed).join(self.number);
        Ok(())
    }

    fn unwatch(&mut self) {
        if let Some(feed) = self.watched.take() {
            feed.leave(self.number);
        }
    }

    fn end(&mut self, machine: u64, why: &str) -> Result<(), Disconnect> {
        self.unwatch();
        self.send(&FromGame::Gone { machine, why })
    }

    fn send(&mut self, message: &FromGame<'_>) -> Result<(), Disconnect> {
        self.socket.send(&message.encode()?)
    }
}

impl Drop for EditorConnection<'_> {
    fn drop(&mut self) {
        self.unwatch();
    }
}

/// The program's name and process id, which tell two runs of one game apart.
fn title() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    let name = program.file_stem().map_or("game".into(), |name| name.to_string_lossy());
    format!("{} ({})", shortened(&name), std::process::id())
}
