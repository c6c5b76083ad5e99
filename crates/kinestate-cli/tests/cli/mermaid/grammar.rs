//! Comments, styles, ids and markup give the states and text that Mermaid draws.

use super::machine;

#[test]
fn a_diagram_has_the_states_that_mermaid_draws() {
    for (body, drawn) in [
        ("A\n#opening\n#the door opens\n  ## B --> C", &["A"][..]),
        ("A --> B # why; C --> D", &["A", "B"]),
        ("state A { #inside\n#x\n}", &["A"]),
        ("state A #red", &["A"]),
        ("C# --> F#7", &["C#", "F#7"]),
        ("A\nstyle A fill:#f00; color:white;", &["A"]),
        ("A\nclassDef hot fill:red;stroke:blue; font-weight:bold", &["A"]),
        ("A\nclick A href \"x;y:z\"", &["A"]),
        ("A\naccTitle: one; two: three", &["A"]),
        ("[*] --> slot[0]\nslot[0]-->slot[Head]", &["slot[0]", "slot[Head]"]),
        ("state[0] --> a|b", &["a|b", "state[0]"]),
    ] {
        let machine = machine(body);
        let mut states: Vec<_> = machine["states"].as_object().unwrap().keys().collect();
        states.sort();
        assert_eq!(states, drawn, "{body}");
    }
}

#[test]
fn a_label_has_the_text_that_mermaid_draws() {
    for (label, drawn) in [
        ("one<br  />two", "one two"),
        ("one <BR/> <br> two</br>three", "one two three"),
        ("<b>go</b> <font color='red'>now</font>", "go now"),
        ("**go**", "go"),
        ("50%% done", "50%% done"),
        ("key #1", "key #1"),
        ("I #hearts; &#x41; #66;", "I ♥ A B"),
    ] {
        let machine = machine(&format!("A --> B : {label}"));
        assert_eq!(machine["states"]["A"]["transitions"][0]["event"], drawn);
    }
}
