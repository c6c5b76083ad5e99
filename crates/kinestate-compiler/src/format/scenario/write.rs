//! Writing scenario lines, quoted so that they parse back the same.

use std::path::Path;

use kinestate_core::tables::{EventIndex, StateIndex};
use kinestate_core::{CallKind, EventFields};

use super::spell;
use crate::{Json, text};

/// The line that makes a call. `event_names` gives the name of an event, and those of its fields.
pub fn call_line<'n>(
    call: CallKind,
    event_names: impl FnOnce(EventIndex) -> (&'n str, Vec<&'n str>),
    state_path: impl FnOnce(StateIndex) -> &'n str,
) -> String {
    match call {
        CallKind::Start => "start".into(),
        CallKind::Stop => "stop".into(),
        CallKind::Reset => "reset".into(),
        CallKind::Send(event, values) => {
            let (event, fields) = event_names(event);
            send_line(event, &fields, values)
        }
        CallKind::Request(state) => format!("request {}", spell(state_path(state), false)),
        CallKind::Restart(state) => format!("restart {}", spell(state_path(state), false)),
        CallKind::Update(dt) => format!("update {}", text::time(dt)),
    }
}

/// The line that sends an event. Fields that are 0 are left out.
pub fn send_line(event: &str, fields: &[&str], values: EventFields) -> String {
    let given = fields.iter().enumerate().filter(|&(index, _)| values.get(index).to_bits() != 0);
    let given: Vec<_> =
        given.map(|(index, name)| format!("{name}: {}", Json::from(values.get(index)))).collect();
    let line = format!("send {}", spell(event, false));
    if given.is_empty() { line } else { format!("{line} {{ {} }}", given.join(", ")) }
}

/// The `machine` line. Its path has no escapes, so it uses a kind of quote that the path lacks.
pub fn machine_line(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', "/");
    let needs_quotes = spell(&path, false) != path;
    let mark =
        ["\"", "'"].into_iter().find(|mark| needs_quotes && !path.contains(mark)).unwrap_or("");
    format!("machine {mark}{}{mark}", text::printable(&path))
}

/// Writes a scenario of `lines` to `path`. It refers to the file `machine` or, if that is `None`, to a
/// new file beside `path` with the text that `json` returns.
#[cfg(feature = "write")]
pub fn write_file(
    path: &Path,
    machine: Option<&Path>,
    json: impl FnOnce() -> String,
    lines: &str,
) -> std::io::Result<()> {
    use crate::Disk;

    let path = std::path::absolute(path)?;
    let machine = match machine {
        Some(file) if Disk::resolve(file)? == Disk::resolve(&path)? => {
            return Err(std::io::Error::other("it is the machine's own file"));
        }
        Some(file) => std::path::absolute(file)?,
        None => {
            let beside = path.with_extension("recorded.fsm.json");
            Disk::write(&beside, json().as_bytes(), true)?;
            beside
        }
    };
    let machine = Disk::relative(&machine, path.parent().unwrap_or(&path))?;
    let text = format!("{}\n\n{lines}", machine_line(&machine));
    Disk::write(&path, text.as_bytes(), true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;
    use crate::{Reporter, Source};

    #[test]
    fn a_machine_line_is_read_back_as_its_path() {
        for path in
            ["a.json", r"C:\My Games\a.json", "#1, it's.json", "say \"hi\" #2", "5'6\".json"]
        {
            let source = Source::new("a", machine_line(path.as_ref())).unwrap();
            let read = Scenario::read(&mut Reporter::new(source)).machine.unwrap();
            assert_eq!(read.value, path.replace('\\', "/"));
        }
    }
}
