//! The text of labels and notes as Mermaid shows it: with tags and entity codes resolved.

pub(super) const COMMENT_ADVICE: &str =
    "Mermaid draws `%%` and `#` in a label; put a comment on a line of its own";

/// HTML tags that only style their content.
const STYLE_TAGS: [&str; 14] = [
    "b", "big", "center", "code", "em", "font", "i", "mark", "small", "span", "strong", "sub",
    "sup", "u",
];
/// The longest entity code and the longest tag, in bytes. These bounds keep the cost linear.
const ENTITY_BYTES: usize = 24;
const TAG_BYTES: usize = 120;

/// Text that may take several lines, each trimmed.
pub(super) fn paragraph(written: &str) -> String {
    shown(written).trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

/// Text on one line.
pub(super) fn line(written: &str) -> String {
    one_line(&shown(written))
}

/// Joins the lines of text that is already decoded.
pub(super) fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn shown(written: &str) -> String {
    let (mut shown, mut rest) = (String::new(), written);
    while let Some(first) = rest.chars().next() {
        if let Some((name, length)) = tag(rest) {
            shown.push_str(if name == "br" { "\n" } else { "" });
            rest = &rest[length..];
            continue;
        }
        let escape = rest.starts_with("\\n").then_some(('\n', 2));
        let (character, length) =
            escape.or_else(|| entity(rest)).unwrap_or((first, first.len_utf8()));
        // A pasted no-break space would make a name that looks right and cannot be typed.
        let is_space = character.is_control() || character.is_whitespace();
        shown.push(if is_space && character != '\n' { ' ' } else { character });
        rest = &rest[length..];
    }
    shown
}

/// The name and length of a line break or style tag at the start of `text`.
fn tag(text: &str) -> Option<(String, usize)> {
    let inside = text.strip_prefix('<')?;
    let (inside, _) = inside[..inside.floor_char_boundary(TAG_BYTES)].split_once('>')?;
    let words = inside.trim_matches(['/', ' ', '\t']);
    let (name, attributes) = words.split_once(' ').unwrap_or((words, ""));
    let name = name.to_ascii_lowercase();
    // `a < b && c > d` and `a<b or c>d` are comparisons.
    let is_tag = !inside.starts_with(' ')
        && (attributes.is_empty() || attributes.contains("=\"") || attributes.contains("='"))
        && (name == "br" || STYLE_TAGS.contains(&name.as_str()));
    is_tag.then_some((name, inside.len() + 2))
}

/// The character and length of a code such as `#59;` or `&lt;` at the start of `text`.
pub(super) fn entity(text: &str) -> Option<(char, usize)> {
    let code = text.strip_prefix(['#', '&'])?;
    let (code, _) = code[..code.floor_char_boundary(ENTITY_BYTES)].split_once(';')?;
    // Mermaid writes `&#59;` as `#59;`, and `&lt;` as `#lt;`.
    let is_number = code.starts_with(|first: char| first.is_ascii_digit());
    let html = format!("&{}{code};", if is_number { "#" } else { "" });
    let character = html_escape::decode_html_entities(&html).parse().ok()?;
    Some((character, code.len() + 2))
}

/// Whether a `;` after `text` would close an entity code.
pub(super) fn ends_in_entity(text: &str) -> bool {
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(ENTITY_BYTES))..];
    end.rfind(['#', '&']).is_some_and(|at| {
        let code = format!("{};", &end[at..]);
        entity(&code).is_some_and(|(_, length)| length == code.len())
    })
}

/// What stands between the quotes, if all of `text` is in one pair.
pub(super) fn unquoted(text: &str) -> Option<&str> {
    let inside = |mark| text.strip_prefix(mark)?.strip_suffix(mark).filter(|s| !s.contains(mark));
    inside('"').or_else(|| inside('\''))
}

/// Zero-width characters, which often come along with pasted text.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200B}' | '\u{FEFF}')
}
