//! The debug link, over real sockets at ports that the system picks.

mod bad_editors;
mod bad_games;
mod limits;
mod processes;
mod replay;

use std::time::{Duration, Instant};

use kinestate::link::Server;
use kinestate::{AnyMachine, Instance, Recorder};
use kinestate_compiler::Source;
use kinestate_scenario::attach::{LinkEvent, ListedMachine, Scanner};
use kinestate_scenario::{Script, Session};

use crate::support::with_inputs;

const FRAME: Duration = Duration::from_millis(20);

/// Polls until `ready` has something.
#[track_caller]
fn until<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = ready() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn server() -> Server {
    Server::listen(0..=0).unwrap()
}

/// A running machine whose checksum is another after every update.
fn blinker(server: &Server, name: &str) -> Recorder<Instance> {
    let chart = with_inputs(
        "states: {on: {properties: {'Sign.text': 'hi'}, states: {
            a: {transitions: [{after: '100ms', target: 'b'}]}, b: {transitions: [{after: '100ms', target: 'a'}]}}}}",
    );
    let mut machine = Recorder::off(Instance::new(&chart)).share_on(server, name);
    machine.start(&mut ());
    machine
}

/// What Studio does with a scanner.
struct Editor {
    scanner: Scanner,
    session: Option<Session>,
    /// The machine file of each `Chart`.
    texts: Vec<String>,
    /// Since the last of those.
    lines: String,
    gone: Option<String>,
}

impl Editor {
    fn at(port: u16) -> Self {
        let scanner = Scanner::new(port..=port);
        Self { scanner, session: None, texts: Vec::new(), lines: String::new(), gone: None }
    }

    fn of(server: &Server) -> Self {
        Self::at(server.address().port())
    }

    #[track_caller]
    fn pick(&mut self, name: &str) -> ListedMachine {
        let listed = until(|| self.scanner.machines().into_iter().find(|each| each.name == name));
        self.scanner.watch(Some(listed.id));
        (self.session, self.gone) = (None, None);
        listed
    }

    /// Picks `name`, and has the game make calls until the first arrives.
    #[track_caller]
    fn attach(&mut self, name: &str, mut call: impl FnMut()) {
        self.pick(name);
        until(|| {
            call();
            self.poll();
            self.session.as_ref().map(drop)
        });
    }

    fn poll(&mut self) {
        for news in self.scanner.poll() {
            match news {
                LinkEvent::Chart { source, chart } => {
                    (self.session, self.lines) = (Some(Session::new(&chart)), String::new());
                    self.texts.push(source.text().into());
                }
                LinkEvent::Lines(lines) => {
                    let session = self.session.as_mut().unwrap();
                    let source = Source::new("attached", &lines).unwrap();
                    for step in Script::following(source, session).unwrap().steps {
                        session.play(&step.operation, &mut |_, _| Ok(())).unwrap();
                    }
                    self.lines += &lines;
                }
                LinkEvent::Gone(why) => self.gone = Some(why),
            }
        }
    }

    fn shows(&mut self, machine: &impl AnyMachine) -> bool {
        self.poll();
        assert_eq!(self.gone, None);
        let shown = self.session.as_ref().map(|session| kinestate::Save::of(session.instance()));
        shown == Some(kinestate::Save::of(machine))
    }

    #[track_caller]
    fn catches_up_with(&mut self, machine: &impl AnyMachine) {
        until(|| self.shows(machine).then_some(()));
    }

    #[track_caller]
    fn why_gone(&mut self) -> String {
        until(|| {
            self.poll();
            self.gone.take()
        })
    }

    fn loads(&self) -> usize {
        self.lines.lines().filter(|line| line.starts_with("load ")).count()
    }
}

/// Makes a call whose lines take 32 KiB.
fn heavy_frame(machine: &mut Recorder<Instance>, number: usize) {
    let text: std::sync::Arc<str> = format!("{number:08}").repeat(4096).into();
    machine.hold("Sign.text", text).unwrap();
    machine.update(FRAME, &mut ());
}
