//! The file name of an example on one line, and then a save to restore into it.

#![no_main]

use kinestate::{Instance, Save};
use kinestate_fuzz::{drive_on, examples, seal};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (name, text) = text.split_once('\n').unwrap_or(("", text));
    let as_it_is = text.parse::<Save>();
    let save = match seal(text).map_or(as_it_is, |sealed| sealed.parse()) {
        Ok(save) => save,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert_eq!(format!("{save:#}").parse().as_ref(), Ok(&save));
    let Some(chart) = examples::chart(name.as_ref()) else { return };
    let mut machine = Instance::new(chart);
    save.restore(&mut machine);
    drive_on(machine);
});
