//! Playing a script with every trace that the command line can print.

use std::io;

use kinestate_scenario::trace::{TextTrace, write_json};
use kinestate_scenario::{Operation, Script, Session, SessionEvent};

/// A line may ask for millions of repeats, which is slow but not a bug.
const MAX_REPEATS: u32 = 8;

pub fn play(script: &Script, session: &mut Session) {
    let (mut trace, out) = (TextTrace::default(), &mut io::sink());
    for step in &script.steps {
        let operation = match step.operation {
            Operation::Call(call, repeats) => &Operation::Call(call, repeats.min(MAX_REPEATS)),
            ref other => other,
        };
        trace.begin(out, session, Some(script.text(step))).unwrap();
        let played = session.play(operation, &mut |session, session_event| {
            if let SessionEvent::Checked(Err(failure)) = session_event {
                assert!(!failure.at(script, step).to_string().is_empty());
            }
            write_json(out, step.line, session, session_event, false)?;
            trace.tell(out, session, session_event)
        });
        played.unwrap();
        trace.tell_why(out, session, None).unwrap();
        trace.tell_values(out, session).unwrap();
    }
}
