//! One YAML document as a tree. Scalars stay text, because `On` and `1e5` may be names.

use std::rc::Rc;

use kinestate_compiler::Code;
use saphyr_parser::{Event, Parser};

/// How deep lists and maps nest. Unity's own go to about 8.
const DEPTH: usize = 32;

pub(super) struct YamlNode {
    /// Its line in the file, from 0.
    pub(super) line: usize,
    pub(super) shape: YamlShape,
}

pub(super) enum YamlShape {
    Scalar(String),
    List(Vec<Rc<YamlNode>>),
    /// Keys may repeat.
    Map(Vec<(String, Rc<YamlNode>)>),
}

/// Parses `text`, which starts at `first_line` of its file. An error has its line and its cause.
pub(super) fn parse(text: &str, first_line: usize) -> Result<Rc<YamlNode>, (usize, Code, String)> {
    let in_file = |line: usize| first_line + line.saturating_sub(1);
    // Each open list or map, with the key that waits for its value, and that key's line.
    let mut open = Vec::<(YamlNode, Option<(String, usize)>)>::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let cause = format!("this is not valid YAML: {}", error.info());
            (in_file(error.marker().line()), Code::Syntax, cause)
        })?;
        let line = in_file(span.start.line());
        let mut node = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == DEPTH => {
                let cause = format!("this is past the limit of {DEPTH} levels of YAML");
                return Err((line, Code::Limit, cause));
            }
            Event::SequenceStart(..) => {
                open.push((YamlNode { line, shape: YamlShape::List(Vec::new()) }, None));
                continue;
            }
            Event::MappingStart(..) => {
                open.push((YamlNode { line, shape: YamlShape::Map(Vec::new()) }, None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                Some((node, _)) => node,
                None => break,
            },
            // The parser gives a missing value as `~`, with no length.
            Event::Scalar(text, ..) if text == "~" && span.is_empty() => {
                YamlNode { line, shape: YamlShape::Scalar(String::new()) }
            }
            Event::Scalar(text, ..) => {
                YamlNode { line, shape: YamlShape::Scalar(text.into_owned()) }
            }
            Event::Alias(_) => {
                return Err((line, Code::Syntax, "Unity's files have no YAML aliases".into()));
            }
            _ => continue,
        };
        match open.last_mut() {
            None => return Ok(Rc::new(node)),
            Some((YamlNode { shape: YamlShape::Map(members), .. }, waiting)) => {
                match waiting.take() {
                    Some((key, line)) => {
                        node.line = line;
                        members.push((key, Rc::new(node)));
                    }
                    None => {
                        let key = if let YamlShape::Scalar(key) = node.shape {
                            key
                        } else {
                            String::new()
                        };
                        *waiting = Some((key, node.line));
                    }
                }
            }
            Some((YamlNode { shape: YamlShape::List(items), .. }, _)) => items.push(Rc::new(node)),
            Some((YamlNode { shape: YamlShape::Scalar(_), .. }, _)) => {}
        }
    }
    Err((first_line, Code::Syntax, "expected YAML here".into()))
}
