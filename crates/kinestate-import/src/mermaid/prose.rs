//! The text of labels and notes as Mermaid shows it: with line breaks and entity codes resolved.

const LINE_BREAKS: [&str; 4] = ["<br>", "<br/>", "<br />", "\\n"];
const ENTITIES: [(&str, char); 7] = [
    ("lt", '<'),
    ("gt", '>'),
    ("amp", '&'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("colon", ':'),
];
/// The most bytes of an entity code that are looked at.
const ENTITY_BYTES: usize = 12;

/// Text that may take several lines, each trimmed.
pub(super) fn paragraph(written: &str) -> String {
    lines(written, "\n")
}

/// Text on one line.
pub(super) fn line(written: &str) -> String {
    lines(written, " ")
}

fn lines(written: &str, separator: &str) -> String {
    let (mut shown, mut rest) = (String::new(), written);
    while let Some(first) = rest.chars().next() {
        let is_next =
            |sign: &&str| rest.get(..sign.len()).is_some_and(|s| s.eq_ignore_ascii_case(sign));
        let line_break = LINE_BREAKS.into_iter().find(is_next).map(|sign| ('\n', sign.len()));
        let (character, length) =
            line_break.or_else(|| entity(rest)).unwrap_or((first, first.len_utf8()));
        // A pasted no-break space would make a name that looks right and cannot be typed.
        let is_space = character.is_control() || character.is_whitespace();
        shown.push(if is_space && character != '\n' { ' ' } else { character });
        rest = &rest[length..];
    }
    shown.trim().lines().map(str::trim).collect::<Vec<_>>().join(separator)
}

/// The character and the length of a code such as `#59;` or `&lt;` at the start of `text`.
fn entity(text: &str) -> Option<(char, usize)> {
    let code = text.strip_prefix(['#', '&'])?;
    let (code, _) = code[..code.floor_char_boundary(ENTITY_BYTES)].split_once(';')?;
    let character = match ENTITIES.iter().find(|(name, _)| *name == code) {
        Some(&(_, character)) => character,
        None => char::from_u32(code.trim_start_matches('#').parse().ok()?)?,
    };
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

/// Marks of no width, which text picks up when it is pasted or joined.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200B}' | '\u{FEFF}')
}
