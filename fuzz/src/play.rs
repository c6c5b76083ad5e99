//! Playing a script with every trace that the command line can print.

use std::io;

use kinestate_scenario::trace::{TextTrace, write_json};
use kinestate_scenario::{Happening, Operation, Script, Session};

/// A line may ask for millions, which is slow and no mistake.
const MOST_REPEATS: u32 = 8;

pub fn play(script: &Script, session: &mut Session) {
    let (mut trace, out) = (TextTrace::default(), &mut io::sink());
    for step in &script.steps {
        let operation = match step.operation {
            Operation::Call(call, repeats) => &Operation::Call(call, repeats.min(MOST_REPEATS)),
            ref other => other,
        };
        trace.begin(out, session, Some(script.text(step))).unwrap();
        let played = session.play(operation, &mut |session, happening| {
            if let Happening::Checked(Err(failure)) = happening {
                assert!(!failure.at(script, step).to_string().is_empty());
            }
            write_json(out, step.line, session, happening, false)?;
            trace.tell(out, session, happening)
        });
        played.unwrap();
        trace.tell_why(out, session, None).unwrap();
        trace.tell_values(out, session).unwrap();
    }
}
