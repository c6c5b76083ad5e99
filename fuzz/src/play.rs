//! Playing a script with every trace that the command line can print.

use std::io;

use kinestate_scenario::trace::{Story, write_json};
use kinestate_scenario::{Happening, Operation, Script, Session};

/// A line may ask for millions, which is slow and no mistake.
const MOST_REPEATS: u32 = 8;

pub fn play(script: &Script, session: &mut Session) {
    let (mut story, out) = (Story::default(), &mut io::sink());
    for step in &script.steps {
        let operation = match step.operation {
            Operation::Call(call, repeats) => &Operation::Call(call, repeats.min(MOST_REPEATS)),
            ref other => other,
        };
        story.begin(out, session, Some(script.text(step))).unwrap();
        let played = session.play(operation, &mut |session, happening| {
            if let Happening::Checked(Err(failure)) = happening {
                assert!(!failure.at(script, step).to_string().is_empty());
            }
            write_json(out, step.line, session, happening, false)?;
            story.tell(out, session, happening)
        });
        played.unwrap();
        story.tell_why(out, session, None).unwrap();
        story.tell_values(out, session).unwrap();
    }
}
