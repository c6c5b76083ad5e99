//! Serving one editor. It has a thread of its own, which is all that waits when the editor is slow.

use std::convert::Infallible;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::feed::{Batch, Feed};
use super::wire::{FromEditor, FromGame, VERSION, shortened};
use super::{Broken, Server, Socket};

/// The least time between two lists, for a game whose machines come and go in every frame.
const BETWEEN_LISTS: Duration = Duration::from_millis(100);
const DROPPED: &str = "the game no longer has this machine";

pub(super) struct Connection<'a> {
    server: &'a Server,
    number: u64,
    socket: Socket,
    watched: Option<Arc<Feed>>,
}

impl<'a> Connection<'a> {
    pub(super) fn serve(
        server: &'a Server,
        number: u64,
        stream: TcpStream,
    ) -> Result<Infallible, Broken> {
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

    fn listen(&mut self) -> Result<(), Broken> {
        let mut requests = Vec::new();
        self.socket.receive(|bytes| {
            let Some((request, used)) = FromEditor::decode(bytes)? else { return Ok(0) };
            requests.push(request);
            Ok::<_, Broken>(used)
        })?;
        for request in requests {
            match request {
                FromEditor::Watch(machine) => self.watch(machine)?,
                FromEditor::Unwatch => self.unwatch(),
                FromEditor::Resynchronise => {
                    self.watched.iter().for_each(|feed| feed.resynchronise(self.number))
                }
            }
        }
        Ok(())
    }

    fn forward(&mut self) -> Result<(), Broken> {
        let Some(feed) = &self.watched else { return Ok(()) };
        // Asked first, so that the batch has a dropped machine's last calls.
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

    fn watch(&mut self, machine: u64) -> Result<(), Broken> {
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

    fn end(&mut self, machine: u64, why: &str) -> Result<(), Broken> {
        self.unwatch();
        self.send(&FromGame::Gone { machine, why })
    }

    fn send(&mut self, message: &FromGame<'_>) -> Result<(), Broken> {
        self.socket.send(&message.encode()?)
    }
}

impl Drop for Connection<'_> {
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
