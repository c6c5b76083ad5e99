//! A scenario, on the example that its `machine` line names.

#![no_main]

use kinestate_compiler::Source;
use kinestate_fuzz::{drive_on, examples, play, print_refusal, seal_loads};
use kinestate_scenario::{Script, Session};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(source) = Source::new("fuzz.scenario", seal_loads(text)) else { return };
    let named = Script::machine_named_by(&source).and_then(|path| examples::chart(&path));
    let chart = named.or_else(|| examples::chart("sword.fsm.json".as_ref())).unwrap();
    match Script::new(source, chart) {
        Ok(script) => {
            let mut session = Session::new(chart);
            session.play(&Session::START, &mut |_, _| Ok(())).unwrap();
            play(&script, &mut session);
            drive_on(session.instance().clone());
        }
        Err(errors) => print_refusal(&errors),
    }
});
