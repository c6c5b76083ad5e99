//! What cannot be carried over is a warning at its line.

use super::{assert_reports, import, import_body};

#[test]
fn each_loss_is_reported_at_its_line() {
    for (body, line, words) in [
        ("A\ndirection LR", 3, "`direction` is left out"),
        ("A\nclassDef hot fill:#f00;", 3, "`classDef` is left out"),
        ("A\nclass A hot", 3, "`class` is left out"),
        ("A\nstyle A fill:#f00", 3, "`style` is left out"),
        ("[*] --> A:::hot", 2, "class is left out"),
        ("A\n%%{init: {}}%%", 3, "setting is left out"),
        ("state A <<history>>", 2, "`history` is left out"),
        ("state A <<choice>> { B }", 2, "holds states"),
        ("state A <<choice>>", 2, "becomes a state"),
        ("state F <<fork>>\nF --> A\nF --> B\nA --> B", 2, "only one of its branches"),
        ("state J <<join>>\nA --> J\nB --> J", 2, "does not wait"),
        ("[*] --> A\n[*] --> B\nA --> B : go", 3, "starts in `A`"),
        ("[*] --> A : new\n[*] --> B : old", 3, "starts in `A`"),
        ("[*] --> A\n[*] --> B", 3, "`B` starts a layer"),
        ("[x] --> B", 2, "`[x]` is a plain state"),
        ("A : do / blink", 2, "only a description"),
        ("A : entry: flash", 2, "only a description"),
        ("A : tick / n++", 2, "only a description"),
        ("[*] --> A : go", 2, "label is left out"),
        ("A\n[*] --> [*]", 3, "touches no state"),
        ("[*] --> B\nstate A { [*] --> C; B }", 2, "starts in `C`, not in `B`"),
        ("A --> B : go", 2, "no start arrow"),
        ("[*] --> A\nA --> B", 3, "next update"),
        ("state A { B }\nA --> C", 3, "next update"),
        ("A --> B : go\nA --> C : go", 3, "never taken"),
        ("A --> [H]", 2, "history"),
        ("state A {\n[H] --> B\n}", 3, "history"),
        ("A --> B : [n > 1]\nB --> A : [n]", 3, "the guard `n`"),
        ("A --> B : go / x = 1 +", 2, "the action `x = 1 +`"),
        ("I/O", 2, "renamed to `I_O`"),
        ("__any__", 2, "renamed to `any`"),
        ("state P {\nA\n--\nB\n}\nA --> B : go", 7, "leaves `P` and enters it again"),
        ("state A { a }\n--\nstate B { b }\na --> b : go", 5, "left out"),
        ("state P { [*] --> A }\nstate Q { [*] --> A }", 3, "`A` is one state"),
        ("state P { Q }\nstate Q { P }", 2, "inside itself"),
        ("state P { A }\nA --> [*] : go", 3, "new state `end`"),
        ("state P { A }\nstate Q { B; A --> [*] }", 3, "ends the block that `A` lies in"),
    ] {
        assert_reports(&import_body(body).unwrap().warnings, line, words);
    }
}

#[test]
fn front_matter_other_than_the_title_is_reported() {
    let imported = import("---\ntitle: Door\nconfig:\n  title: no\n---\nstateDiagram\nA").unwrap();
    assert_eq!((imported.machines[0].name.as_str(), imported.warnings.len()), ("Door", 1));
    assert_reports(&imported.warnings, 3, "setting");
}

#[test]
fn a_place_in_quoted_markdown_is_exact() {
    let warnings = import("é\n> > ```mermaid\n> > stateDiagram\n> > é:::hot\n").unwrap().warnings;
    assert_eq!((warnings[0].line(), warnings[0].column()), (4, 6));
}

#[test]
fn warnings_past_the_limit_are_owned_up_to() {
    let warnings = import_body(&"A:::hot\n".repeat(10_001)).unwrap().warnings;
    assert!(warnings.last().unwrap().message().contains("only the first"));
}
