//! Printing a tree: unchanged parts as they were read, and new parts in their neighbours' style.

use std::fmt;

use super::read::indentation;
use super::{Container, Item, Node, NodeContent, Tree};
use crate::json::write::WIDTH;

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::new(&self.unit);
        printer.push(&self.before);
        printer.node(&self.root);
        write!(f, "{}{}", printer.text, self.after)
    }
}

/// Prints it as if it were the root of a file.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::new("  ");
        printer.node(self);
        f.write_str(&printer.text)
    }
}

struct Printer<'u> {
    text: String,
    line_start: usize,
    unit: &'u str,
    /// Whether a group that is too long is split over lines. False while measuring its length.
    breaks: bool,
}

impl<'u> Printer<'u> {
    fn new(unit: &'u str) -> Self {
        Self { text: String::new(), line_start: 0, unit, breaks: true }
    }

    fn push(&mut self, text: &str) {
        if let Some(at) = text.rfind('\n') {
            self.line_start = self.text.len() + at + 1;
        }
        self.text += text;
    }

    fn node(&mut self, node: &Node) {
        match &node.kind {
            NodeContent::Leaf { spelling, .. } => self.push(spelling),
            NodeContent::Group(group) => {
                self.group(group, self.breaks && self.must_break(node, group))
            }
        }
    }

    fn must_break(&self, node: &Node, group: &Container) -> bool {
        // A file that was written as one long line stays one.
        let is_minified = !group.spans_lines && node.place.end - node.place.start > 2 * WIDTH;
        let has_grown = if group.spans_lines { group.grown } else { !is_minified && grown(group) };
        if !has_grown || group.item_indent.is_some() || group.items.is_empty() {
            return false;
        }
        let mut flat = Printer { breaks: false, ..Printer::new(self.unit) };
        flat.group(group, false);
        flat.line_start > 0 || self.text.len() - self.line_start + flat.text.len() >= WIDTH
    }

    fn group(&mut self, group: &Container, is_broken: bool) {
        let indent = indentation(&self.text[self.line_start..]).to_owned();
        // Re-indent its lines to follow the line on which it opens.
        let shifted = |space: &str| match indent == group.indent {
            true => space.to_owned(),
            false => space.replace(&format!("\n{}", group.indent), &format!("\n{indent}")),
        };
        let new_line = match &group.item_indent {
            Some(item_indent) => shifted(&format!("\n{item_indent}")),
            None => format!("\n{indent}{}", self.unit),
        };
        self.push(if group.is_object { "{" } else { "[" });
        self.push(&group.remark);
        let mut remark = &group.remark;
        for (index, item) in group.items.iter().enumerate() {
            let comments = item.lead.trim_start();
            let lead = match item.lead.rsplit_once('\n') {
                Some(_) if !item.is_loose => shifted(&item.lead),
                Some((_, last)) if !comments.is_empty() => {
                    format!("\n{}{comments}", indentation(last))
                        .replace(&format!("\n{}", indentation(last)), &new_line)
                }
                _ if is_broken || (item.is_loose && group.item_indent.is_some()) => {
                    format!("{new_line}{comments}")
                }
                _ if !item.is_loose => item.lead.clone(),
                _ if index > 0 || group.closing == " " => format!(" {comments}"),
                _ => comments.to_owned(),
            };
            self.push_after(remark, &lead, &new_line);
            self.item(item, index + 1 < group.items.len() || group.trailing_comma);
            remark = &item.remark;
        }
        let closing = match is_broken && !group.closing.contains('\n') {
            true => format!("{}\n{indent}", group.closing.trim_end()),
            false => shifted(&group.closing),
        };
        self.push_after(remark, &closing, &format!("\n{indent}"));
        self.push(if group.is_object { "}" } else { "]" });
    }

    /// Pushes `space`, on a new line if the preceding `remark` is a `//` comment.
    fn push_after(&mut self, remark: &str, space: &str, new_line: &str) {
        if remark.contains("//") && !space.starts_with('\n') {
            self.push(new_line);
            self.push(space.trim_start());
        } else {
            self.push(space);
        }
    }

    fn item(&mut self, item: &Item, has_comma: bool) {
        if let Some(key) = &item.key {
            self.push(&key.spelling);
            self.push(&key.colon);
        }
        self.node(&item.value);
        self.push(&item.before_comma);
        self.push(if has_comma { "," } else { "" });
        self.push(&item.remark);
    }
}

fn grown(group: &Container) -> bool {
    group.grown || group.items.iter().filter_map(|item| item.value.group()).any(grown)
}
