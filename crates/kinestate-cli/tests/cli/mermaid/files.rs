//! The files that diagrams come in, and those that they go to.

use std::fs::File;

use crate::support::{Folder, assert_says, finish};

const LAMP: &str = "stateDiagram-v2\n  [*] --> Off\n  Off --> On : Switch On\n";

#[test]
fn spelling_and_encoding_make_no_difference() {
    let imported = |contents: &[u8]| {
        let folder = Folder::new().with("lamp.txt", contents);
        assert_eq!(folder.run("import lamp.txt", 0).err, "");
        folder.read("lamp.fsm.json")
    };
    let plain = imported(LAMP.as_bytes());
    assert_says(&plain, &[r#"{"event": "Switch On", "target": "On"}"#]);
    for text in [
        &format!("\u{FEFF}{}", LAMP.replace('\n', "\r\n")),
        "stateDiagram;[*]-->Off;Off-->On:Switch\u{A0}On;",
        "\n%% a lamp\nstateDiagram-v2 %% v2\n\t[ * ]\u{A0}-->\tOff%%x\nOff --> On :  Switch On\n# y",
        &format!("1. ~~~ Mermaid\n{LAMP}   ~~~\n"),
        &format!("::: mermaid\n{LAMP}:::\n"),
        &format!("```diagram\n{LAMP}```\n"),
        &format!("```{{.text title=x}}\n{LAMP}```\n"),
        &format!("A lamp\n<pre class=\"mermaid\">{LAMP}</pre>\nmore words"),
        &format!("<div class=\"mermaid\">\n\n```\n{LAMP}```\n</div>"),
        &format!("{{{{< mermaid >}}}}\n{LAMP}{{{{< /mermaid >}}}}\nmore words"),
        &format!("{{% mermaid %}}\n{LAMP}{{% endmermaid %}}\nmore words"),
    ] {
        assert_eq!(imported(text.as_bytes()), plain, "{text}");
    }
    let wide: Vec<_> =
        format!("\u{FEFF}{LAMP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(imported(&wide), plain);
}

#[test]
fn standard_input_is_read_and_a_file_is_replaced_only_when_forced() {
    let folder = Folder::new().with("lamp", LAMP).with("machine.fsm.json", "mine");
    let input = || File::open(folder.path("lamp")).unwrap();
    assert_says(&finish(folder.command("import -").stdin(input()), 2).err, &["--force"]);
    finish(folder.command("import - --force").stdin(input()), 0);
    assert_says(&folder.read("machine.fsm.json"), &["Switch On"]);
}

#[test]
fn each_state_diagram_of_a_document_is_a_machine() {
    let block = |state: &str| format!("```mermaid\nstateDiagram-v2\n{state}\n```\n");
    let document = [
        block("first"),
        "# The Hero\n```mermaid\nflowchart LR\na --> b\n```\n```sh\n# no heading\n```\n".into(),
        block("second"),
        format!("````markdown\n{}````\n<!--\n{}-->\n", block("shown"), block("hidden")),
        "Boss\n----\n> ~~~mermaid\n> stateDiagram\n> third\n\n".into(),
        "```mermaid\n---\ntitle: \"../Pet\"\n---\nstateDiagram\nfourth\n```\n".into(),
    ];
    let folder = Folder::new().with("design.md", document.concat());
    assert_eq!(folder.run("import design.md -o out", 0).out.lines().count(), 4);
    for (name, state) in
        [("design", "first"), ("The-Hero", "second"), ("Boss", "third"), ("Pet", "fourth")]
    {
        assert_says(&folder.read(&format!("out/{name}.fsm.json")), &[state]);
    }
    assert_says(&folder.run("import design.md -o one.json", 2).err, &["4 machines"]);
    assert_says(&folder.run("import design.md --entity Bos", 2).err, &["did you mean `Boss`?"]);
    folder.run("import design.md -o one.json --entity Boss", 0);
    assert_says(&folder.read("one.json"), &["third"]);
}

#[test]
fn a_file_with_no_state_diagram_says_so() {
    for (name, text) in
        [("a.mmd", "flowchart LR\na --> b"), ("a.md", "stateDiagram is a word"), ("a", "")]
    {
        let printed = Folder::new().with(name, text).run(&format!("import {name}"), 2);
        assert_says(&printed.err, &["holds no state diagram", name]);
    }
}

#[test]
fn a_bad_diagram_is_an_error_at_its_place_and_the_others_are_written() {
    let block = |name, text| format!("# {name}\n```mermaid\n{text}```\n");
    let document = block("Bad", "stateDiagram\nA -> B\n") + &block("Good", LAMP);
    let folder = Folder::new().with("a.md", document);
    assert_says(&folder.run("import a.md -o out --entity Bad", 2).err, &["a.md:4:3"]);
    assert!(!folder.path("out").exists());
    assert_says(&folder.run("import a.md -o out", 2).err, &["a.md:4:3", "from --> to"]);
    assert_says(&folder.read("out/Good.fsm.json"), &["Switch On"]);
    assert!(!folder.path("out/Bad.fsm.json").exists());
}

#[test]
fn a_diagram_that_starts_no_block_is_reported() {
    for stray in [format!("Text\n{LAMP}"), format!("```mermaid\ntitle Lamp\n{LAMP}```")] {
        let folder = Folder::new().with("a.md", format!("```\n{LAMP}```\n{stray}"));
        assert_says(&folder.run("import a.md", 0).err, &["this diagram is left out"]);
    }
}
