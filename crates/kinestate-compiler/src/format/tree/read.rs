//! Building a tree: assigning the white space and comments between parsed values to their items.

use jsonc_parser::ast::ObjectProp;

use super::{Container, Item, MemberKey, Node, NodeContent, Tree};
use crate::Place;
use crate::json::{self, Value, bare};

pub(super) fn tree(text: &str, root: &Value<'_>, machine: Place) -> Tree {
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let root = TreeReader { text, line_starts: line_starts.collect() }.node(root);
    let unit = root.group().and_then(|group| group.item_indent.clone());
    Tree {
        before: text[..root.place.start].into(),
        after: text[root.place.end..].into(),
        machine: root.address_of(machine.start),
        unit: unit.filter(|unit| !unit.is_empty()).unwrap_or("  ".into()),
        root,
    }
}

/// The spaces and tabs that `line` starts with.
pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

struct TreeReader<'t> {
    text: &'t str,
    line_starts: Vec<usize>,
}

impl TreeReader<'_> {
    fn node(&self, value: &Value<'_>) -> Node {
        let place = json::place(value);
        let kind = match value {
            Value::Object(object) => {
                let members = object.properties.iter();
                self.group(place, true, members.map(|member| self.member(member)).collect())
            }
            Value::Array(array) => {
                let elements = array.elements.iter().map(|value| Item::new(None, self.node(value)));
                self.group(place, false, elements.collect())
            }
            _ => NodeContent::Leaf {
                value: value.into(),
                spelling: self.text[place.start..place.end].into(),
            },
        };
        Node { place, kind }
    }

    fn member(&self, member: &ObjectProp<'_>) -> Item {
        let (name, value) = (json::key(member), self.node(&member.value));
        let key = MemberKey {
            spelling: self.text[name.place.start..name.place.end].into(),
            colon: self.text[name.place.end..value.place.start].into(),
            start: name.place.start,
            name: name.value,
        };
        Item { key: Some(key), ..Item::new(None, value) }
    }

    fn group(&self, place: Place, is_object: bool, mut items: Vec<Item>) -> NodeContent {
        let mut group = Container {
            is_object,
            indent: indentation(&self.text[self.line_start(place.start)..]).into(),
            spans_lines: self.line_start(place.end - 1) > place.start,
            ..Container::default()
        };
        let starts: Vec<_> = items.iter().map(Item::start).chain([place.end - 1]).collect();
        let (remark, mut lead) = split_remark(&self.text[place.start + 1..starts[0]]);
        group.remark = remark.into();
        for (item, &next) in items.iter_mut().zip(&starts[1..]) {
            if let Some((_, line)) = lead.rsplit_once('\n') {
                group.item_indent = Some(indentation(line).into());
            }
            (item.lead, item.is_loose) = (lead.into(), false);
            let mut between = &self.text[item.value.place.end..next];
            let comma = find_outside_comments(between, ',');
            if let Some(comma) = comma {
                (item.before_comma, between) = (between[..comma].into(), &between[comma + 1..]);
            }
            let (remark, rest) = split_remark(between);
            (item.remark, lead, group.trailing_comma) = (remark.into(), rest, comma.is_some());
        }
        (group.closing, group.items) = (lead.into(), items);
        NodeContent::Group(Box::new(group))
    }

    fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line_starts.partition_point(|&start| start <= offset) - 1]
    }
}

/// Splits `between` into the remainder of its first line, and the rest.
fn split_remark(between: &str) -> (&str, &str) {
    between.split_at(find_outside_comments(between, '\n').unwrap_or(0))
}

fn find_outside_comments(text: &str, wanted: char) -> Option<usize> {
    let mut at = 0;
    loop {
        match text[at..].chars().next()? {
            next if next == wanted => return Some(at),
            next => at += bare::token_length(&text[at..], next),
        }
    }
}
