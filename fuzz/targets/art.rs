//! A sheet or a model, played by the machine that is imported from it.

#![no_main]

use std::path::Path;

use kinestate::Loader;
use kinestate_compiler::Files;
use kinestate_fuzz::{print, print_refusal, try_out};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["art.json", "art.glb"] {
        let mut files = |_: &Path| Ok(bytes.to_vec());
        let Ok(source) = files.source(Path::new(name)) else { continue };
        match kinestate_import::art::import(&source, name) {
            Ok(imported) => {
                print(&imported.warnings);
                let machine = &*imported.machines[0].text;
                try_out(Loader::new().through(files).parse("fuzz.fsm.json", machine));
            }
            Err(errors) => print_refusal(&errors),
        }
    }
});
