//! What `check` and `reach` say of random machines holds against random play.

use std::collections::HashSet;

use kinestate::Code;
use kinestate_core::tables::{StateIndex, TableIndex};
use kinestate_random::{Random, Style};
use kinestate_scenario::coverage::Coverage;
use kinestate_verify::check::warnings;
use kinestate_verify::reach::{Reach, reach};

use crate::support::{play, random_scenario};

#[test]
fn no_warning_that_says_never_is_proved_wrong() {
    let mut tried = HashSet::new();
    for seed in 0..120 {
        let mut random = Random::new(seed, Style::Ordinary);
        let chart = random.definition().chart();
        let mut coverage = Coverage::new(&chart);
        play(&chart, &random_scenario(&mut random, &chart, true), &mut |_, session_event| {
            coverage.watch(session_event)
        });
        let mut unaided = Coverage::new(&chart);
        play(&chart, &random_scenario(&mut random, &chart, false), &mut |_, session_event| {
            unaided.watch(session_event)
        });

        for warning in warnings(&chart) {
            warning.scenario().map(|scenario| play(&chart, scenario, &mut |_, _| {}));
            tried.insert(warning.code());
            let gaps = match warning.code() {
                Code::UnreachableState => unaided.gaps(),
                Code::ShadowedTransition | Code::ImpossibleCondition | Code::NeverTaken => {
                    coverage.gaps()
                }
                _ => continue,
            };
            let never_happened =
                gaps.iter().any(|gap| (gap.line, gap.column) == (warning.line(), warning.column()));
            assert!(never_happened, "seed {seed}: {warning}");
        }
    }
    let needed = [
        Code::UnreachableState,
        Code::ShadowedTransition,
        Code::ImpossibleCondition,
        Code::NeverTaken,
        Code::Flicker,
        Code::ChainOverflow,
    ];
    assert!(needed.iter().all(|code| tried.contains(code)), "{tried:?}");
}

#[test]
fn every_scenario_of_reach_gets_there_and_no_play_gets_where_it_says_nothing_can() {
    let [mut found, mut proved, mut undecided] = [0; 3];
    for seed in 0..120 {
        let mut random = Random::new(seed, Style::Ordinary);
        let chart = random.definition().chart();
        let mut visited = HashSet::new();
        play(&chart, &random_scenario(&mut random, &chart, false), &mut |session, _| {
            visited.extend(session.instance().active_states().map(|state| state.index()));
        });
        for state in chart.states() {
            match reach(&chart, StateIndex::new(state.index()), 200_000, &mut |_| {}) {
                Reach::Scenario(scenario) => {
                    play(&chart, &scenario, &mut |_, _| {});
                    found += 1;
                }
                Reach::Never(reason) => {
                    assert!(!visited.contains(&state.index()), "seed {seed}: {state}: {reason}");
                    proved += 1;
                }
                Reach::OutOfSteps | Reach::Unprovable(_) => undecided += 1,
            }
        }
    }
    assert!(
        proved > 100 && undecided * 10 < found + proved,
        "{found} found, {proved} proved, {undecided} undecided"
    );
}
