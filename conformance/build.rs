//! Writes one `case!` for each scenario, so that a new case needs no change to the test.

// A crate of macros can export nothing else.
#[path = "../crates/kinestate-macros/src/identifiers.rs"]
#[allow(dead_code, reason = "only some of the names are needed here")]
mod identifiers;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use identifiers::Identifiers;
use kinestate_compiler::scenario::Scenario;
use kinestate_compiler::{Disk, Files, Reporter};
use kinestate_core::tables::{Features, InputKind};

fn main() {
    let here = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap());
    let mut cases = String::new();
    for folder in [here.clone(), here.join("../machines")] {
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "scenario") {
                cases += &case(&path);
            }
        }
    }
    std::fs::write(Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("cases.rs"), cases)
        .unwrap();
}

fn case(path: &Path) -> String {
    let folder = path.parent().unwrap();
    let scenario = Scenario::read(&mut Reporter::new(Disk.source(path).unwrap()));
    let machine = folder.join(scenario.machine.expect("a case names its machine").value);
    let compiled =
        kinestate_compiler::compile(Disk.source(&machine).unwrap(), None, &mut Disk).unwrap();
    let names = Identifiers::of(&compiled);
    let test = format!(
        "{}_{}",
        folder.file_name().unwrap().display(),
        path.file_stem().unwrap().display()
    );
    let mut inputs = String::new();
    for (index, input) in compiled.tables.inputs.iter().enumerate() {
        let kind = match input.kind {
            InputKind::Bool(_) | InputKind::Trigger(_) => "flag".into(),
            InputKind::Number(_) => "number".into(),
            InputKind::Enum { .. } => {
                format!("Case{}", names.enums[index].as_ref().unwrap().suffix)
            }
        };
        write!(inputs, "{kind} r#{} {},", names.getters[index], names.setters[index]).unwrap();
    }
    let mut events = String::new();
    for (event, fields) in names.events.iter().zip(&names.fields) {
        let fields = fields.iter().enumerate().map(|(index, field)| format!("{index} r#{field},"));
        write!(events, "r#{event} [{}],", fields.collect::<String>()).unwrap();
    }
    let seed = if compiled.tables.features.has(Features::RANDOM) { "seed" } else { "" };
    let methods = |methods: &[String]| -> String {
        methods
            .iter()
            .enumerate()
            .map(|(index, method)| format!("{index} r#{method},"))
            .collect::<Vec<_>>()
            .concat()
    };
    let (test, guards, actions) =
        (test.replace('-', "_"), methods(&names.guards), methods(&names.actions));
    format!(
        "case!({test}, {path:?}, {machine:?}, [{inputs}], [{events}], [{seed}], [{guards}], [{actions}]);\n"
    )
}
