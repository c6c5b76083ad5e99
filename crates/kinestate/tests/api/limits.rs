//! Each limit, from just under and just over.

use kinestate::{Chart, Code, LoadError, Loader};

use crate::support::in_memory;

/// `load(most)` works, and `load(most + 1)` is refused by a message that has `named` in it.
#[track_caller]
fn assert_limit(most: usize, named: &str, load: impl Fn(usize) -> Result<Chart, LoadError>) {
    if let Err(error) = load(most) {
        panic!("{most} is refused: {}", error.diagnostics()[0].message());
    }
    let error = load(most + 1).unwrap_err();
    let last = error.diagnostics().last().unwrap();
    assert_eq!(last.code(), Code::Limit);
    assert!(last.message().contains(named), "{}", last.message());
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",\n")
}

fn timeline(child: &str, channels: usize) -> [(&'static str, String); 1] {
    let channels =
        list(channels, |n| format!("{{property: 'p{n}', keyframes: [{{time: 0, value: 1}}]}}"));
    let track = format!(
        "{{type: 'property', childPath: '{child}', component: 'C', channels: [{channels}]}}"
    );
    [("t.estl", format!("{{duration: 1, tracks: [{track}]}}"))]
}

#[test]
fn a_file_may_be_16_mib() {
    let folder = tempfile::tempdir().unwrap();
    assert_limit(16 << 20, "16 MiB", |size| {
        let mut bytes = b"{states: {a: {}}}".to_vec();
        bytes.resize(size, b' ');
        std::fs::write(folder.path().join("large"), bytes).unwrap();
        Chart::load(folder.path().join("large"))
    });
}

#[test]
fn a_machine_may_have_20_000_states() {
    assert_limit(20_000, "20000 states", |count| {
        format!("{{states: {{{}}}}}", list(count, |n| format!("s{n}: {{}}"))).parse()
    });
}

#[test]
fn a_machine_may_have_60_000_transitions() {
    assert_limit(60_000, "60000 transitions", |count| {
        let [own, wild] = [count - 100, 100].map(|count| list(count, |_| "{target: 'a'}".into()));
        format!("{{states: {{a: {{transitions: [{own}]}}, __any__: {{transitions: [{wild}]}}}}}}")
            .parse()
    });
}

#[test]
fn states_may_nest_32_deep_with_or_without_layers() {
    for (open, close) in [("{states: {s: ", "}}"), ("{layers: [{name: 'L', states: {s: ", "}}]}")] {
        assert_limit(32, "32", |depth| {
            format!("{}{{}}{}", open.repeat(depth), close.repeat(depth)).parse()
        });
    }
}

#[test]
fn an_expression_may_nest_64_deep() {
    assert_limit(64, "64 levels", |depth| {
        let when = format!("{}true{}", "(".repeat(depth), ")".repeat(depth));
        format!("{{states: {{a: {{transitions: [{{when: '{when}'}}]}}}}}}").parse()
    });
}

#[test]
fn nesting_far_past_a_limit_is_refused_without_running_out_of_stack() {
    let when = format!("{{states: {{a: {{transitions: [{{when: '{}'}}]}}}}}}", "(".repeat(100_000));
    for text in ["[".repeat(100_000), "{states: {s: ".repeat(100_000), when] {
        let error = Loader::new().parse("deep", text).unwrap_err();
        assert_eq!(error.diagnostics()[0].code(), Code::Limit);
    }
}

#[test]
fn the_paths_of_all_states_may_come_to_64_mib() {
    let parent = "p".repeat(1 << 16);
    assert_limit(1022, "64 MiB", |count| {
        let children = list(count, |n| format!("s{n}: {{}}"));
        format!("{{states: {{{parent}: {{states: {{{children}}}}}}}}}").parse()
    });
}

#[test]
fn the_paths_of_a_timelines_properties_may_come_to_64_mib() {
    let child = "c".repeat(1 << 16);
    assert_limit(1023, "64 MiB", |count| {
        in_memory(&timeline(&child, count)).parse("m", "{states: {a: {timeline: 't.estl'}}}")
    });
}

#[test]
fn regions_may_play_four_million_channels_between_them() {
    let files = timeline("", 2000);
    assert_limit(2000, "4000000 channels", |count| {
        let layers =
            list(count, |n| format!("{{name: 'L{n}', states: {{a: {{timeline: 't.estl'}}}}}}"));
        in_memory(&files).parse("m", format!("{{layers: [{layers}]}}"))
    });
}

#[test]
fn after_10_000_errors_the_rest_are_said_to_be_left_out() {
    let codes = |count| {
        let text = format!("{{states: {{a: {{}}}}, {}}}", list(count, |n| format!("k{n}: 0")));
        let error = text.parse::<Chart>().unwrap_err();
        let count = |code| error.diagnostics().iter().filter(|found| found.code() == code).count();
        (count(Code::UnknownKey), count(Code::Limit))
    };
    assert_eq!([codes(10_000), codes(10_001)], [(10_000, 0), (10_000, 1)]);
}
