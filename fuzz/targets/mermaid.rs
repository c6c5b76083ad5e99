//! A Mermaid diagram, or Markdown that holds some.

#![no_main]

use kinestate::Code;
use kinestate_compiler::Source;
use kinestate_fuzz::{drive, print, print_refusal};
use kinestate_import::mermaid;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(source) = Source::new("fuzz.md", text) else { return };
    let errors = match mermaid::import(&source, None) {
        Ok(imported) => {
            assert!(mermaid::holds_diagram(&source));
            print(&imported.warnings);
            print(&imported.errors);
            for machine in &imported.machines {
                drive(&machine.text.parse().unwrap());
            }
            imported.errors
        }
        Err(errors) => {
            print_refusal(&errors);
            errors
        }
    };
    for error in errors.iter().filter(|error| error.code() != Code::Limit) {
        assert!(!error.message().starts_with("the machine for this diagram"), "{error}");
    }
});
