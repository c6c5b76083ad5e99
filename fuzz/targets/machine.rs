//! A machine file, a scene or a prefab.

#![no_main]

use kinestate::Instance;
use kinestate::Save;
use kinestate_compiler::Source;
use kinestate_compiler::tree::Tree;
use kinestate_fuzz::{examples, try_out};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let chart = try_out(examples::loader().parse("fuzz.fsm.json", bytes));
    let Ok(source) = Source::decode("fuzz.fsm.json", bytes.into()) else { return };
    match Tree::read(&source, None) {
        Ok(tree) => assert_eq!(tree.to_string(), source.text()),
        Err(errors) => assert!(chart.is_none(), "it loads but cannot be edited: {errors:?}"),
    }
    if let Some(chart) = chart {
        let written = examples::loader().parse("written.fsm.json", chart.to_json()).unwrap();
        assert_eq!(written.to_json(), chart.to_json());
        assert_eq!(Save::of(&Instance::new(&written)), Save::of(&Instance::new(&chart)));
    }
});
