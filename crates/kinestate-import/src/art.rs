//! A starter machine for an Aseprite sheet or a glTF model, with a state for each tag or animation.

use std::sync::Arc;

use kinestate_compiler::art::{self, Part, Parts};
use kinestate_compiler::words::ANY;
use kinestate_compiler::{Code, Diagnostic, Json, Source, limits};

use crate::json::object;
use crate::names::UniqueNames;
use crate::{Imported, ImportedMachine};

/// How long a model takes to cross-fade from one animation to the next.
const CROSSFADE: &str = "200ms";

/// `spelling` is the path by which the machine is to name the file.
pub fn import(source: &Arc<Source>, spelling: &str) -> Result<Imported, Vec<Diagnostic>> {
    let Parts { is_model, list, refusals: mut warnings } = art::parts(source)?;
    let refuse =
        |code, message: &str| Err(vec![Diagnostic::about_file(source.path(), code, message)]);
    if list.len() > limits::STATES {
        return refuse(
            Code::Limit,
            &format!("this is past the limit of {} states", limits::STATES),
        );
    }
    let name = source.path().file_name().unwrap_or_default().to_string_lossy();
    let name = name.split('.').find(|word| !word.is_empty()).unwrap_or("machine");
    let mut members = vec![("name", name.into())];
    match (list.is_empty(), is_model) {
        (true, true) => return refuse(Code::BadValue, "the model has no animations"),
        (true, false) if !warnings.is_empty() => return Err(warnings),
        (true, false) => members.push(("states", object([("play", state(spelling, true))]))),
        (false, _) => members.extend(states(&list, spelling, is_model)),
    }
    warnings.iter_mut().for_each(|warning| _ = warning.demote());
    let text = object(members).to_file();
    let machines = vec![ImportedMachine { name: name.into(), text, timelines: Vec::new() }];
    Ok(Imported { machines, warnings, errors: Vec::new() })
}

/// The root's keys for a state for each part, and an event of the same name that goes there.
fn states(parts: &[Part], spelling: &str, is_model: bool) -> Vec<(&'static str, Json)> {
    let mut unique: UniqueNames = parts.iter().map(|part| &part.name).collect();
    let names: Vec<_> = parts.iter().map(|part| unique.for_state(&part.name)).collect();
    let fade = Json::from(if is_model { CROSSFADE } else { "" });
    let go_to = |name: &String| {
        object([
            ("event", Json::from(&**name)),
            ("target", Json::from(&**name)),
            ("duration", fade.clone()),
        ])
    };
    let wildcards = object([("transitions", Json::List(names.iter().map(go_to).collect()))]);
    let states = parts.iter().zip(&names);
    let states = states
        .map(|(part, name)| (&**name, state(&format!("{spelling}#{}", part.name), part.may_loop)));

    // A character rests in the plainest of the states whose name says so.
    let idle = (names.iter().map(|name| (name, name.to_lowercase())))
        .filter(|(_, lower)| lower.contains("idle"))
        .min_by_key(|(_, lower)| (lower != "idle", !lower.starts_with("idle")))
        .map(|(name, _)| name);
    let initial = idle.filter(|&idle| *idle != names[0]).map_or("", |idle| idle);
    let crossfade = is_model.then_some(("crossfade", true.into()));
    let rest =
        [("initialState", initial.into()), ("states", object(states.chain([(ANY, wildcards)])))];
    crossfade.into_iter().chain(rest).collect()
}

fn state(timeline: &str, loops: bool) -> Json {
    object([
        ("timeline", timeline.into()),
        ("timelineWrapMode", if loops { "loop" } else { "" }.into()),
    ])
}
