//! The debug link, with no sockets.
//!
//! An input is read as bytes from the wire. Most mutations break the length prefixes, so it is also
//! read as the file name of an example on one line, and then `Lines` messages split by form feeds.

#![no_main]

#[path = "../../crates/kinestate-scenario/src/attach/watch.rs"]
#[expect(dead_code, reason = "only a connection reads its fields")]
mod watch;

use kinestate::link::wire::{FromEditor, FromGame};
use kinestate_compiler::Source;
use kinestate_fuzz::{drive_on, examples, play, seal_loads};
use kinestate_scenario::attach::LinkEvent;
use kinestate_scenario::{Operation, Script, Session};
use watch::WatchValidator;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Some((message, used))) = FromEditor::decode(bytes) {
        assert_eq!(message.encode().unwrap(), bytes[..used]);
    }
    follow(bytes);
    str::from_utf8(bytes).ok().and_then(framed).inspect(|bytes| follow(bytes));
});

fn framed(text: &str) -> Option<Vec<u8>> {
    let (name, messages) = text.split_once('\n')?;
    let compiled = examples::chart(name.as_ref())?.compiled();
    let timelines = compiled.named_sources.iter().map(|(path, file)| (&**path, file.text()));
    let (machine, text) = (0, compiled.source.text());
    let mut bytes =
        FromGame::Chart { machine, text, timelines: timelines.collect() }.encode().ok()?;
    for lines in messages.split('\x0c') {
        bytes.extend(FromGame::Lines { machine, lines: &seal_loads(lines) }.encode().ok()?);
    }
    Some(bytes)
}

/// Acts like an editor, which trusts that whatever is passed on can be played.
fn follow(mut bytes: &[u8]) {
    let (mut watch, mut session) = (WatchValidator::new(0, 0), None);
    while let Ok(Some((message, used))) = FromGame::decode(bytes) {
        assert_eq!(message.encode().unwrap(), bytes[..used]);
        assert_eq!(FromGame::decode(&bytes[..used - 1]), Ok(None));
        bytes = &bytes[used..];
        let news = match message {
            FromGame::Chart { text, timelines, .. } => Some(watch.chart(text, timelines)),
            FromGame::Lines { lines, .. } => watch.lines(lines),
            _ => None,
        };
        match news {
            Some(LinkEvent::Chart { chart, .. }) => session = Some(Session::new(&chart)),
            Some(LinkEvent::Lines(lines)) => {
                let (source, session) =
                    (Source::new("", lines).unwrap(), session.as_mut().unwrap());
                play(&Script::following(source, session).unwrap(), session);
            }
            Some(LinkEvent::Gone(_)) => return,
            None => {}
        }
    }
    session.inspect(|session| drive_on(session.instance().clone()));
}
