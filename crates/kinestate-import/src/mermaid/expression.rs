//! Translating a guard, as people write it, to a machine file's expression syntax.

use kinestate_compiler::mention;

const SIGNS: [&str; 9] = ["===", "!==", "==", "!=", "<>", "<=", ">=", "&&", "||"];

/// Splits an expression into tokens, and respells them: `and` becomes `&&`.
pub(super) fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_name_character(c)).unwrap_or(rest.len());
        let sign = SIGNS.iter().find(|&sign| rest.starts_with(sign));
        let length = word.max(sign.map_or(first.len_utf8(), |sign| sign.len()));
        tokens.push(match &rest[..length] {
            "and" | "AND" => "&&",
            "or" | "OR" => "||",
            "not" | "NOT" => "!",
            "=" | "===" => "==",
            "≠" | "!==" | "<>" => "!=",
            "≤" => "<=",
            "≥" => ">=",
            "True" | "TRUE" => "true",
            "False" | "FALSE" => "false",
            token => token,
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Joins tokens with conventional spacing.
pub(super) fn spelled(tokens: &[&str]) -> String {
    let is_value = |token: &str| token == ")" || token.starts_with(is_name_character);
    let (mut text, mut previous, mut joins) = (String::new(), "", true);
    for &token in tokens {
        if !(joins || token == ")" || (token == "(" && is_value(previous))) {
            text.push(' ');
        }
        text.push_str(token);
        joins = token == "(" || token == "!" || (token == "-" && !is_value(previous));
        previous = token;
    }
    text
}

pub(super) fn is_name_character(character: char) -> bool {
    mention::is_name_character(character) && !"≤≥≠".contains(character)
}

pub(super) fn is_input(token: &str) -> bool {
    token.starts_with(|c: char| is_name_character(c) && !c.is_ascii_digit() && c != '.')
        && !["true", "false"].contains(&token)
}

/// Expressions have no escapes, so in a name with both kinds of quote, `"` becomes `'`.
pub(super) fn quoted(name: &str) -> String {
    mention::quoted(name).unwrap_or_else(|| quoted(&name.replace('"', "'")))
}

/// Whether `text` has a comparison or a logical operator.
pub(super) fn has_operator(text: &str) -> bool {
    text.contains(['<', '>', '=', '≤', '≥', '≠'])
        || text.contains("&&")
        || text.contains("||")
        || text.starts_with('!')
}

/// Reads `1,5` as `1.5`. A comma before exactly three digits could separate thousands, and stays.
pub(super) fn with_decimal_point(number: &str) -> String {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match number.trim().split_once(',') {
        Some((whole, fraction))
            if is_digits(whole.trim_start_matches('-'))
                && is_digits(fraction)
                && fraction.len() != 3 =>
        {
            format!("{whole}.{fraction}")
        }
        _ => number.into(),
    }
}
