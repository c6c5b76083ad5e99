//! Turning guards and actions into expressions and commands, and inferring the inputs they use.

use std::collections::{BTreeMap, HashSet};

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Json, Place, Reporter};

use super::actions::{self, InputAssignment};
use super::expression::{is_input, quoted, spelled, tokens};
use crate::json::object;
use crate::machine::load_errors;

const BOOL: &str = "bool";
const NUMBER: &str = "number";

/// The type of each input, by name.
type InputTypes = BTreeMap<String, &'static str>;

#[derive(Default)]
pub(super) struct InferredInputs {
    /// The first use of an input decides its type.
    types: InputTypes,
    /// Names that are used like constants, as in `cmd == CMD_BOOT`, with the first such use.
    constants: BTreeMap<String, Place>,
    assigned: HashSet<String>,
}

impl InferredInputs {
    /// The machine's `inputs`. A diagram gives its constants no values, and at 0 they would all be
    /// equal, so each gets a number of its own.
    pub(super) fn declarations(&self, report: &mut Reporter) -> Json {
        let (mut inputs, mut constants) = (Vec::new(), 0_usize);
        for (name, &kind) in &self.types {
            let mut members = declaration(name, kind);
            if let Some(&place) = self.constants.get(name).filter(|_| !self.assigned.contains(name))
            {
                constants += 1;
                members.push(("defaultValue", Json::Bare(constants.to_string())));
                let message = format!(
                    "{} looks like a constant, and becomes an input that starts at {constants}",
                    quote(name)
                );
                report
                    .warning(Code::NotImported, place, message)
                    .help("write the number in the diagram, or change its `defaultValue`");
            }
            inputs.push(object(members));
        }
        Json::List(inputs)
    }

    /// Whether `text` is a valid `when`. If it is, its inputs are declared.
    pub(super) fn accepts(&mut self, text: &str, place: Place) -> bool {
        self.expression(text, place).is_ok()
    }

    /// The `when` for a guard. One that is not an expression becomes a guard that the game answers.
    pub(super) fn guard(&mut self, guard: &str, place: Place, report: &mut Reporter) -> String {
        self.expression(guard, place).unwrap_or_else(|cause| {
            let message =
                format!("this becomes the guard {}, which the game answers", quote(guard));
            report
                .warning(Code::NotImported, place, message)
                .help(format!("it is not an expression: {cause}"));
            quoted(guard) + "()"
        })
    }

    /// The commands for a list of actions.
    pub(super) fn commands(
        &mut self,
        list: &str,
        place: Place,
        report: &mut Reporter,
    ) -> Vec<Json> {
        let actions = actions::split(list);
        actions.iter().map(|action| Json::String(self.command(action, place, report))).collect()
    }

    fn command(&mut self, action: &str, place: Place, report: &mut Reporter) -> String {
        let name = action.strip_suffix("()").map(str::trim_end).filter(|name| !name.is_empty());
        let name = name.unwrap_or(action);
        let doubt = match actions::assignment(action).map(|it| self.assignment(&it, place)) {
            Some(Ok(command)) => return command,
            Some(Err(cause)) => Some(format!("it is not an assignment: {cause}")),
            None => actions::doubt(name).map(String::from),
        };
        if let Some(advice) = doubt {
            let message =
                format!("this becomes the action {}, which the game performs", quote(name));
            report.warning(Code::NotImported, place, message).help(advice);
        }
        let is_plain = !name.contains(['"', '\'', '(']);
        format!("do {}", if is_plain { name.into() } else { quoted(name) })
    }

    fn expression(&mut self, text: &str, place: Place) -> Result<String, String> {
        let tokens = tokens(text);
        let when = spelled(&tokens);
        self.declare(&tokens, ("when", when.as_str().into()), place)?;
        Ok(when)
    }

    fn assignment(
        &mut self,
        assignment: &InputAssignment<'_>,
        place: Place,
    ) -> Result<String, String> {
        let (InputAssignment { verb, input, .. }, value) = (assignment, tokens(&assignment.value));
        let command = format!("{verb} {input} {}", spelled(&value));
        // Types are inferred from `x + 1` or `x = 1`.
        let relation = [*input, if *verb == "add" { "+" } else { "=" }];
        let actions = ("actions", Json::List(vec![command.as_str().into()]));
        self.declare(&[&relation, &value[..]].concat(), actions, place)?;
        self.assigned.insert((*input).into());
        Ok(command)
    }

    /// Declares the inputs among `tokens` if a transition with this `member` compiles, and
    /// otherwise returns the compiler's message.
    fn declare(
        &mut self,
        tokens: &[&str],
        member: (&str, Json),
        place: Place,
    ) -> Result<(), String> {
        let (mut types, mut constants) = (InputTypes::new(), Vec::new());
        for (at, &token) in tokens.iter().enumerate() {
            if is_input(token) && tokens.get(at + 1) != Some(&"(") {
                let kind = self.types.get(token).copied().unwrap_or_else(|| self.guess(tokens, at));
                if *types.entry(token.into()).or_insert(kind) == NUMBER && is_constant(tokens, at) {
                    constants.push(token);
                }
            }
        }
        let inputs = types.iter().map(|(name, kind)| object(declaration(name, kind))).collect();
        let state = object([("transitions", Json::List(vec![object([member])]))]);
        let trial =
            object([("inputs", Json::List(inputs)), ("states", object([("trial", state)]))]);
        if let Some(error) = load_errors(&trial.to_string()).first() {
            return Err(error.message().into());
        }
        self.types.extend(types);
        for name in constants {
            self.constants.entry(name.into()).or_insert(place);
        }
        Ok(())
    }

    /// Guesses the type of the input at index `at` from the operators next to it.
    fn guess(&self, tokens: &[&str], at: usize) -> &'static str {
        let is_number_towards = |step: isize| {
            let token = |steps| tokens.get(at.checked_add_signed(step * steps)?).copied();
            match (token(1), token(2)) {
                (Some("<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/"), _) => true,
                (Some("=" | "==" | "!="), Some(other)) => {
                    let is_call = step > 0 && token(3) == Some("(");
                    !is_call
                        && !["true", "false", "!"].contains(&other)
                        && self.types.get(other) != Some(&BOOL)
                }
                _ => false,
            }
        };
        if is_number_towards(1) || is_number_towards(-1) { NUMBER } else { BOOL }
    }
}

fn declaration(name: &str, kind: &str) -> Vec<(&'static str, Json)> {
    vec![("name", name.into()), ("type", kind.into())]
}

/// Whether the name at index `at` is used like a constant: `IDLE` and `idle` in `mode == IDLE`,
/// `IDLE == mode` and `mode == idle`, or `MAX` in `hp < MAX`.
fn is_constant(tokens: &[&str], at: usize) -> bool {
    let is_capital = |name: &str| name.starts_with(char::is_uppercase);
    let is_operator =
        |sign| ["=", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/"].contains(sign);
    let name = tokens[at];
    if let [.., left, sign] = &tokens[..at]
        && is_input(left)
        && is_operator(sign)
    {
        let is_equality = ["==", "!="].contains(sign);
        return is_capital(name) || (is_equality && !is_capital(left));
    }
    matches!(&tokens[at + 1..], [sign, right, ..]
        if is_capital(name) && is_operator(sign) && is_input(right) && !is_capital(right))
}
