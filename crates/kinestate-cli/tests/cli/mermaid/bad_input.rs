//! Mistakes, and input that is cut short, deep or huge.

use kinestate::{Chart, Code};

use super::{assert_reports, import, import_body};
use crate::support::Folder;

#[test]
fn each_mistake_is_an_error_at_its_line() {
    for (body, line, words) in [
        ("", 1, "no states"),
        ("A -->\nB", 2, "expected a state"),
        ("A --> B --> C", 2, "found `-->`"),
        ("A -> B\nMain Menu --> B", 3, "found `Menu`"),
        ("A -->|go| B", 2, "found `|go|`"),
        ("[* --> B", 2, "expected `]`"),
        ("A\nstate B {\nC", 3, "never closed by `}`"),
        ("A\n}", 3, "closes nothing"),
        ("state \"Long as A\nB", 2, "never closed by `\"`"),
        ("state A <<fork\nB", 2, "never closed by `>>`"),
        ("note left of A\ntext", 2, "`end note`"),
        ("note over A : text", 2, "`left of`"),
    ] {
        assert_reports(&import_body(body).unwrap_err(), line, words);
    }
}

#[test]
fn every_prefix_loads_or_is_refused_for_a_reason_of_its_own() {
    let whole = "# É\n> ```mermaid\n> ---\n> title: é\n> ---\n> %%{init: {}}%%\n> stateDiagram-v2
> state \"Lông\" as é/é {
>   [*] --> 甲:::x; 甲 --> [H*] : gö [n ≥ 1 && it's \"so\"] / n -= 2, say('é') #59;
>   --
>   state f <<fork>>; f --> 乙; 乙 --> [*] : after(1.5s)
> }
> note left of 乙
> end note
> accDescr { é }
> é/é --> __pop__
> ```";
    let mut loaded = 0;
    for (end, _) in whole.char_indices() {
        match import(&whole[..end]) {
            Ok(imported) => {
                let folder = Folder::new().with("m", &imported.machines[0].text);
                Chart::load(folder.path("m")).unwrap();
                loaded += 1;
            }
            Err(errors) => assert!(!errors[0].message().contains("would not load"), "{errors:?}"),
        }
    }
    assert!(loaded > 20);
}

#[test]
fn input_past_a_limit_is_refused() {
    let lines = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let nested = |depth| lines(depth, |n| format!("state s{n} {{\n")) + "x" + &"}".repeat(depth);
    import_body(&nested(31)).unwrap();
    for (body, words) in [
        (nested(32), "32 levels"),
        (nested(100_000), "32 levels"),
        (lines(10_000, |n| format!("state s{n} {{ s{} }}\n", n + 1)), "32 levels"),
        (lines(20_001, |n| format!("s{n};")), "20000 states"),
        ("a-->b;".repeat(60_001), "60000 transitions"),
        (format!("state {} {{ b }}\n{}", "x".repeat(100_000), "a-->b\n".repeat(200)), "16 MiB"),
    ] {
        let errors = import_body(&body).unwrap_err();
        assert!(errors[0].code() == Code::Limit && errors[0].message().contains(words), "{words}");
    }
}

/// Each of these would take minutes if a line were read again for every part of it.
#[test]
fn long_lines_are_read_once() {
    for (start, part) in [
        ("", "a:b;"),
        ("", "state\"a\"as\"b\";"),
        ("a-->b:", "#;x"),
        ("a-->b:go [", "(]"),
        ("a", "\n--"),
        ("a-->b:", "x/"),
        ("a-->b:", "<b "),
        ("a-->b:/", "f() "),
        ("a", "[#59;"),
    ] {
        import_body(&format!("{start}{}", part.repeat(100_000))).unwrap();
    }
    import(&"- ".repeat(500_000)).unwrap_err();
}
