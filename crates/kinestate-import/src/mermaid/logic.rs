//! Turning guards and actions into expressions and commands, and finding the inputs that they use.

use std::collections::BTreeMap;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Json, Place, Reporter, mention};

use super::load_error;
use super::lower::object;

const BOOL: &str = "bool";
const NUMBER: &str = "number";
const SIGNS: [&str; 8] = ["===", "!==", "==", "!=", "<=", ">=", "&&", "||"];

/// The type of each input, by name. Its first use decides.
type Types = BTreeMap<String, &'static str>;

#[derive(Default)]
pub(super) struct Inputs(Types);

impl Inputs {
    pub(super) fn to_json(&self) -> Json {
        declarations(&self.0)
    }

    /// The `when` of a guard. What is no expression is left for the game to answer.
    pub(super) fn guard(&mut self, guard: &str, place: Place, report: &mut Reporter) -> String {
        let tokens = tokens(guard);
        let when = spelled(&tokens);
        let Err(cause) = self.admit(&tokens, ("when", when.as_str().into())) else { return when };
        let name = quoted(guard);
        let message = format!("this becomes the guard {}, which the game answers", quote(guard));
        report
            .warning(Code::NotImported, place, message)
            .help(format!("it is not an expression: {cause}"));
        name + "()"
    }

    /// The commands of a list of actions.
    pub(super) fn actions(&mut self, list: &str, place: Place, report: &mut Reporter) -> Vec<Json> {
        let mut depth = 0_usize;
        let actions = list.split(|character| {
            depth += usize::from(character == '(');
            depth = depth.saturating_sub(usize::from(character == ')'));
            depth == 0 && [',', ';'].contains(&character)
        });
        let actions = actions.map(str::trim).filter(|action| !action.is_empty());
        actions.map(|action| Json::String(self.action(action, place, report))).collect()
    }

    fn action(&mut self, action: &str, place: Place, report: &mut Reporter) -> String {
        if let Some((verb, input, value)) = assignment(action) {
            let value = tokens(&value);
            let command = format!("{verb} {input} {}", spelled(&value));
            let relation = [input, if verb == "add" { "+" } else { "==" }];
            let row = ("actions", Json::List(vec![command.as_str().into()]));
            let Err(cause) = self.admit(&[&relation, &value[..]].concat(), row) else {
                return command;
            };
            let message =
                format!("this becomes the action {}, which the game performs", quote(action));
            report
                .warning(Code::NotImported, place, message)
                .help(format!("it is not an assignment: {cause}"));
        }
        let name = action.strip_suffix("()").map(str::trim_end).filter(|name| !name.is_empty());
        let name = name.unwrap_or(action);
        let is_plain = !name.contains(['"', '\'', '(']);
        format!("do {}", if is_plain { name.into() } else { quoted(name) })
    }

    /// Declares the inputs among `tokens` if the compiler takes a transition with this `member`.
    fn admit(&mut self, tokens: &[&str], member: (&str, Json)) -> Result<(), String> {
        let mut types = Types::new();
        for (at, &token) in tokens.iter().enumerate() {
            if is_input(token) && tokens.get(at + 1) != Some(&"(") {
                let kind = self.0.get(token).copied().unwrap_or_else(|| self.guess(tokens, at));
                types.entry(token.into()).or_insert(kind);
            }
        }
        let state = object([("transitions", Json::List(vec![object([member])]))]);
        let trial =
            object([("inputs", declarations(&types)), ("states", object([("trial", state)]))]);
        if let Some(error) = load_error(&trial.to_string()) {
            return Err(error.message().into());
        }
        self.0.extend(types);
        Ok(())
    }

    /// The type of the input at `at`, going by what stands beside it.
    fn guess(&self, tokens: &[&str], at: usize) -> &'static str {
        let is_number_towards = |step: isize| {
            let token = |steps| tokens.get(at.checked_add_signed(step * steps)?).copied();
            match (token(1), token(2)) {
                (Some("<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/"), _) => true,
                (Some("==" | "!="), Some(other)) => {
                    let is_call = step > 0 && token(3) == Some("(");
                    !is_call
                        && !["true", "false", "!"].contains(&other)
                        && self.0.get(other) != Some(&BOOL)
                }
                _ => false,
            }
        };
        if is_number_towards(1) || is_number_towards(-1) { NUMBER } else { BOOL }
    }
}

fn declarations(types: &Types) -> Json {
    let input = |(name, &kind): (&String, &&str)| {
        object([("name", name.as_str().into()), ("type", kind.into())])
    };
    Json::List(types.iter().map(input).collect())
}

/// The verb, the input and the value of `x = 1`, `x += 1`, `x -= 1`, `x++` or `x--`.
fn assignment(action: &str) -> Option<(&'static str, &str, String)> {
    let (input, rest) = action.split_at(action.find(|c| !is_name_character(c))?);
    let (verb, value) = match rest.trim().split_once('=') {
        Some(("" | ":", value)) => ("set", value.into()),
        Some(("+", value)) => ("add", value.into()),
        Some(("-", value)) if tokens(value).len() == 1 => ("add", format!("-{value}")),
        Some(("-", value)) => ("add", format!("-({value})")),
        None if rest.trim() == "++" => ("add", "1".into()),
        None if rest.trim() == "--" => ("add", "-1".into()),
        _ => return None,
    };
    is_input(input).then_some((verb, input, value))
}

/// The words and signs of an expression, each as a machine file spells it.
fn tokens(text: &str) -> Vec<&str> {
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
            "≠" | "!==" => "!=",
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

fn spelled(tokens: &[&str]) -> String {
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

fn is_name_character(character: char) -> bool {
    mention::is_name_character(character) && !"≤≥≠".contains(character)
}

fn is_input(token: &str) -> bool {
    token.starts_with(|c: char| is_name_character(c) && !c.is_ascii_digit() && c != '.')
        && !["true", "false"].contains(&token)
}

/// Quotes have no escapes, so a name with both kinds in it keeps only one.
fn quoted(name: &str) -> String {
    mention::quoted(name).unwrap_or_else(|| quoted(&name.replace('"', "'")))
}
