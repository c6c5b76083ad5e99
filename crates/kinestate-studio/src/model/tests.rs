//! Random edits, on every machine of the conformance suite and on random ones.

use std::path::{Path, PathBuf};

use egui::pos2;
use fastrand::Rng;
use kinestate_compiler::tree::{Address, AddressPart, Tree};
use kinestate_compiler::{Json, Source};
use kinestate_random::{Random, Style};

use super::*;

const NAMES: [&str; 8] = ["a", "idle", "s1", "n", "two words", "true", "é)", "it's"];

fn machines() -> impl Iterator<Item = (PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance");
    let paths = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let files = paths.filter(|path| path.to_string_lossy().ends_with(".fsm.json"));
    let random = (0..40)
        .map(|seed| ("random.json".into(), Random::new(seed, Style::Ordinary).definition().text));
    files.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).chain(random)
}

/// With a comment or a line break at some of the places where one can stand.
fn commented(text: &str, random: &mut Rng) -> String {
    let (mut commented, mut quote) = (String::new(), None);
    for character in text.chars() {
        commented.push(character);
        match (character, quote) {
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) => quote = (character != open).then_some(open),
            ('{' | '[' | ',' | ':' | '}' | ']', None) if random.u8(..6) == 0 => {
                commented +=
                    random.choice([" // a, b }\n", "/* [ ,\n */", "\n\n\t", " /**/ "]).unwrap();
            }
            _ => {}
        }
    }
    commented
}

fn pick<T>(random: &mut Rng, items: impl Iterator<Item = T>) -> Option<T> {
    random.choice(items.collect::<Vec<_>>())
}

/// A random edit that only renames or moves.
fn harmless_edit(draft: &Draft, random: &mut Rng) -> Option<Edit> {
    let (outline, name) = (draft.outline(), random.choice(NAMES)?.to_owned());
    let states = || {
        outline
            .nodes
            .iter()
            .filter(|node| node.kind == OutlineNodeKind::State)
            .map(|node| node.path.clone())
    };
    let regions = || outline.regions.iter().map(|region| region.path.clone());
    Some(match random.u8(..6) {
        0 => Edit::RenameInput(random.usize(..3), name),
        1 => Edit::RenameEvent(random.choice(draft.events())?.clone(), name),
        2 | 3 => Edit::Rename(pick(random, states().chain(regions()))?, name),
        4 => Edit::AddLayer(pick(random, states().chain([String::new()]))?),
        _ => Edit::Move(vec![(
            pick(random, states())?,
            pick(random, states().chain(regions()))?,
            pos2(9.0, 9.0),
        )]),
    })
}

fn any_edit(draft: &Draft, random: &mut Rng) -> Option<Edit> {
    let (outline, at) = (draft.outline(), pos2(random.f32() * 500.0, -40.0));
    let [from, to] = [(); 2].map(|()| random.choice(&outline.nodes).map(|node| node.path.clone()));
    let (from, to, into) = (from?, to?, random.choice(&outline.regions)?.path.clone());
    let (mut address, mut node) = (Address::default(), draft.machine()?);
    while !node.items().is_empty() && (address.0.is_empty() || random.u8(..4) > 0) {
        let index = random.usize(..node.items().len());
        let step =
            node.members().nth(index).map_or(AddressPart::Index(index), |(key, _)| key.into());
        (node, address) = (node.at(&Address(vec![step.clone()]))?, address.join(step));
    }
    let value =
        random.choice([Json::from(1.5), "a".into(), Json::List(vec![]), Json::Object(vec![])])?;
    Some(match random.u8(..24) {
        0 => {
            Edit::Set(address, random.choice(["when", "states", "layers", "_layout"])?, Some(value))
        }
        1 => Edit::Replace(address, value),
        2 => Edit::Append(address, "transitions", value),
        3 => Edit::AddMember(address, "properties", "A.b".into(), value),
        4 => Edit::Remove(address),
        5 | 6 => Edit::Reorder(address, random.usize(..3)),
        7 => Edit::AddEvent("NEW".into()),
        8 => Edit::Add {
            kind: random.choice([
                OutlineNodeKind::State,
                OutlineNodeKind::Any,
                OutlineNodeKind::Exit,
            ])?,
            into,
            at,
        },
        9 => Edit::RemoveLayer(into),
        10 => Edit::Connect { from, to },
        11 => Edit::MakeDefault(from),
        12 => Edit::Delete(vec![ItemPath::Node(from), ItemPath::Transition(to, 0)]),
        13 | 14 => Edit::Paste {
            text: copy(
                draft,
                &[ItemPath::Node(from), ItemPath::Node(to)],
                &draft.positions(),
                &[],
            )?,
            into,
            at,
        },
        15 => Edit::Place([(from, at)].into()),
        16 => Edit::Collapse(from, random.u8(..3) > 0),
        17 => Edit::Rebase {
            from: FormerLocation::new(draft.source().path(), &[], true),
            to: "/elsewhere/a.fsm.json".into(),
        },
        18 => {
            let objects: Vec<_> = outline.transitions.iter().map(|it| it.address.clone()).collect();
            Edit::Set(objects.first()?.clone(), "duration", Some(value)).repeated(&objects)
        }
        19 => {
            let text =
                "{params: {p: 1}, inputs: [{name: 'far', type: 'bool'}], events: [{name: 'OW'}],
                states: {s: {transitions: [{event: 'OW', when: 'far', after: '${p}'}]}}}";
            Edit::Paste { text: text.into(), into, at }
        }
        _ => harmless_edit(draft, random)?,
    })
}

#[test]
fn random_edits_leave_json_and_are_undone_to_the_same_bytes() {
    let (mut random, mut made) = (Rng::with_seed(1), 0);
    for (path, text) in machines() {
        let text = if random.bool() || text.contains(['\\', '*']) || text.contains("//") {
            text
        } else {
            commented(&text, &mut random)
        };
        let source = Source::new(path, text).unwrap();
        assert_eq!(Tree::read(&source, None).unwrap().to_string(), source.text());
        let (mut texts, mut draft) = (vec![source.text().to_owned()], Draft::new(source, None));
        for _ in 0..25 {
            let Some(edit) = any_edit(&draft, &mut random) else { continue };
            let is_made = draft.edit(edit.clone(), &draft.positions()).is_ok();
            let before = texts.last().unwrap();
            assert!(draft.machine().is_some(), "{edit:?} on\n{before}\ngave\n{}", draft.text());
            if draft.text() != before {
                assert!(is_made, "{edit:?} was refused, and yet changed the text");
                texts.push(draft.text().to_owned());
            }
        }
        for text in texts.iter().rev() {
            assert_eq!(draft.text(), text);
            draft.undo();
        }
        for text in &texts {
            assert_eq!(draft.text(), text);
            draft.redo();
        }
        made += texts.len() - 1;
    }
    assert!(made > 1_000, "{made}");
}

/// Each transition that leads to a state, by its two ends.
fn arrows(draft: &Draft) -> Vec<[String; 2]> {
    let outline = draft.outline();
    let ends = |transition: &outline::OutlineTransition| match transition.target {
        ArrowTarget::Node(target) if outline.nodes[target].kind == OutlineNodeKind::State => {
            Some([transition.source, target])
        }
        _ => None,
    };
    outline
        .transitions
        .iter()
        .filter_map(ends)
        .map(|ends| ends.map(|end| outline.nodes[end].path.clone()))
        .collect()
}

#[test]
fn renaming_and_moving_leave_every_name_meaning_what_it_did() {
    let (mut random, mut findings) = (Rng::with_seed(2), Findings::default());
    for (path, text) in machines() {
        let mut draft = Draft::new(Source::new(path, text).unwrap(), None);
        for _ in 0..12 {
            let Some(edit) = harmless_edit(&draft, &mut random) else { continue };
            let (before, text) = (arrows(&draft), draft.text().to_owned());
            let Ok(outcome) = draft.edit(edit.clone(), &Positions::new()) else { continue };
            let mut expected: Vec<_> = before
                .iter()
                .map(|ends| ends.each_ref().map(|end| moved(end, &outcome.moves)))
                .collect();
            let mut found = arrows(&draft);
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{edit:?} on\n{text}");
            findings.compile(&draft);
            let lost = findings.list.iter().find(|it| {
                matches!(
                    it.diagnostic.code(),
                    kinestate::Code::UnknownName | kinestate::Code::Syntax
                )
            });
            assert!(lost.is_none(), "{edit:?} on\n{text}\ngave {}", lost.unwrap().diagnostic);
        }
    }
}

#[test]
fn what_is_new_is_written_like_its_neighbours_and_comments_go_with_their_state() {
    let text = "{\n\tstates: {\n\t\t// About a.\n\t\ta: {\n\t\t\tonEnter: ['do x'], // why\n\t\t},\n\t\tb: {},\n\t},\n}";
    let mut draft = Draft::new(Source::new("", text).unwrap(), None);
    draft.edit(Edit::Connect { from: "a".into(), to: "b".into() }, &Positions::new()).unwrap();
    draft
        .edit(Edit::Move(vec![("a".into(), "b".into(), pos2(0.0, 0.0))]), &Positions::new())
        .unwrap();
    let expected = "{
\tstates: {
\t\tb: {
\t\t\t\"states\": {
\t\t\t\t// About a.
\t\t\t\ta: {
\t\t\t\t\tonEnter: ['do x'], // why
\t\t\t\t\t\"transitions\": [{\"target\": \"b\"}],
\t\t\t\t}
\t\t\t}
\t\t},
\t},
\t\"_layout\": {\"b/a\": [0, 0]},
}";
    assert_eq!(draft.text(), expected);
}

#[test]
fn new_keys_are_written_in_the_usual_order() {
    let text = "{states: {a: {transitions: [{}]}}, _layout: {}}";
    let mut draft = Draft::new(Source::new("", text).unwrap(), None);
    let state = Address::default().join("states").join("a");
    let transition = state.join("transitions").join(0);
    let orders: [(_, &[&str]); 3] = [
        (Address::default(), &["version", "name", "description", "states", "$allow", "_layout"]),
        (state, &["description", "type", "onEnter", "timeline", "transitions", "initialState"]),
        (transition, &["event", "target", "when", "after", "duration", "push", "$allow"]),
    ];
    for (address, order) in orders {
        let mut missing = order.to_vec();
        missing.retain(|key| draft.machine().unwrap().at(&address.join(*key)).is_none());
        Rng::with_seed(3).shuffle(&mut missing);
        for key in missing {
            let edit = Edit::Set(address.clone(), key, Some("x".into()));
            draft.edit(edit, &Positions::new()).unwrap();
        }
        let members = draft.machine().unwrap().at(&address).unwrap().members();
        assert_eq!(members.map(|(key, _)| key).collect::<Vec<_>>(), order);
    }
}
