//! Finding the state that each region starts in.

use std::collections::HashMap;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Reporter};

use super::diagram::{Diagram, Region, StateId};

/// The initial state of each region that a start arrow leads into.
pub(super) fn initial_states(diagram: &Diagram, report: &mut Reporter) -> HashMap<Region, StateId> {
    let (mut initial, mut firsts) = (HashMap::<Region, StateId>::new(), Vec::new());
    for arrow in &diagram.arrows {
        let (None, Some(target)) = (arrow.from, arrow.to) else { continue };
        let Some(holder) = diagram.holder(target, arrow.region) else {
            let id = quote(&diagram.states[target].id);
            let message = format!("this start arrow is left out: {id} lies in another block");
            report.warning(Code::NotImported, arrow.place, message);
            continue;
        };
        if let Some(&first) = initial.get(&arrow.region) {
            let id = quote(&diagram.states[first].id);
            let message = format!("this start arrow is left out: its region starts in {id}");
            report
                .warning(Code::NotImported, arrow.place, message)
                .help("to start in several states, put `--` between them; to pick one, a choice");
            continue;
        }
        initial.insert(arrow.region, holder);
        firsts.push((arrow, target, holder));
        if let Some(label) = &arrow.label {
            let message = "this label is left out: a region enters its initial state at once";
            report.warning(Code::NotImported, label.place, message);
        }
    }
    // An arrow that leads further in decides for the regions that have no arrow of their own.
    for (arrow, target, holder) in firsts {
        for inner in diagram.outwards(target).take_while(|&inner| inner != holder) {
            let chosen = *initial.entry(diagram.states[inner].region).or_insert(inner);
            if chosen != inner {
                let [chosen, inner] = [chosen, inner].map(|id| quote(&diagram.states[id].id));
                let message = format!("this starts in {chosen}, not in {inner}");
                report
                    .warning(Code::NotImported, arrow.place, message)
                    .help("a region has one initial state, however it is entered");
            }
        }
    }
    initial
}
