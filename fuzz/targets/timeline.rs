//! A timeline file, played once, looped and blended.

#![no_main]

use kinestate::Loader;
use kinestate_fuzz::try_out;

const MACHINE: &str = "{
    inputs: [{name: 'mix', type: 'number'}],
    states: {
        once: {timeline: 't', transitions: [{target: 'loop', exitTime: 0.5, duration: 0.2}]},
        loop: {timeline: 't', timelineWrapMode: 'loop', transitions: [
            {target: 'line', exitTime: 1, duration: 1, easing: 'easeOutBack', push: true}]},
        line: {type: 'blend1d', blendInput: 'mix',
            blendStates: [{timeline: 't'}, {timeline: 't', timelineWrapMode: 'loop', threshold: 1}],
            transitions: [{event: 'BACK', target: '__pop__'}, {target: 'direct', exitTime: 0.9}]},
        direct: {type: 'blendDirect',
            blendStates: [{timeline: 't', mixInput: 'mix'}, {timeline: 't', mixValue: 0.5}]},
    },
}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_out(Loader::new().files(|_| Some(bytes.into())).parse("fuzz.fsm.json", MACHINE));
});
