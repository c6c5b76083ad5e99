//! Transitions and commands.

use kinestate_compiler::words::{DONE, EASINGS, EXIT, HISTORIES, POP};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, token};

use super::MachineTable;
use super::data::{HandlerUse, Pattern};
use super::text::Fragment;
use super::tokens::{self, bare_name, eat, expression, fixed_word, keyword, peek_word};
use crate::declaration::Handler;

/// The words that start a part of a transition. The last six start a command.
pub(super) const WORDS: &[&str] = &[
    "on",
    "when",
    "if",
    "after",
    "before",
    "exit_time",
    "interrupt",
    "over",
    "history",
    "reenter",
    "do",
    "set",
    "add",
    "fire",
    "send",
    "request",
];
const COMMANDS: &[&str] = WORDS.split_at(WORDS.len() - 6).1;

type Members = Vec<(&'static str, Fragment)>;

/// The `;` after an item. It is optional after the last one.
pub(super) fn end(input: ParseStream<'_>) -> syn::Result<()> {
    if input.is_empty() { Ok(()) } else { input.parse::<Token![;]>().map(drop) }
}

impl MachineTable {
    pub(super) fn transition(&mut self, input: ParseStream<'_>) -> syn::Result<Fragment> {
        let span = input.span();
        let mut members = Members::new();
        let (earlier_mentions, mut pattern) = (self.mentions.len(), None);
        loop {
            let (start, known) = (input.span(), members.len());
            if input.parse::<Option<Token![=>]>>()?.is_some() {
                target(input, &mut members)?;
            } else if peek_word(input).is_some_and(|word| COMMANDS.contains(&word.as_str())) {
                members.push(("actions", Fragment::list(self.commands(input)?)));
            } else {
                part(input, &mut members, &mut pattern, &mut self.mentions)?;
            }
            if members[..known].iter().any(|(key, _)| *key == members[known].0) {
                return Err(syn::Error::new(
                    start,
                    "a transition has this part once; is a `;` or `,` missing before it?",
                ));
            }
            if input.is_empty() || input.peek(Token![;]) {
                for mention in &mut self.mentions[earlier_mentions..] {
                    mention.pattern.clone_from(&pattern);
                }
                return end(input).map(|()| Fragment::object(members).marked(span));
            }
        }
    }

    pub(super) fn commands(&mut self, input: ParseStream<'_>) -> syn::Result<Vec<Fragment>> {
        let mut commands = vec![self.command(input)?];
        while input.parse::<Option<Token![,]>>()?.is_some() {
            commands.push(self.command(input)?);
        }
        Ok(commands)
    }

    fn command(&mut self, input: ParseStream<'_>) -> syn::Result<Fragment> {
        let (verb, token) = keyword(input, "command", COMMANDS)?;
        let command = bare_name(&token).then(" ");
        if verb == "request" {
            return Ok(command.and(tokens::path(input)?).quoted());
        }
        let name = input.call(Ident::parse_any)?;
        let command = command.and(bare_name(&name));
        match verb {
            "set" | "add" => {
                return Ok(command.then(" ").and(expression(input, &mut self.mentions)?).quoted());
            }
            "do" => {
                let arguments = input
                    .peek(token::Paren)
                    .then(|| input.parse::<proc_macro2::Group>())
                    .transpose()?;
                let arguments = arguments.map(|group| group.stream()).unwrap_or_default();
                self.mentions.push(HandlerUse::new(Handler::Action, name, arguments)?);
            }
            "send" => self.sent.push(name),
            _ => {}
        }
        Ok(command.quoted())
    }
}

fn target(input: ParseStream<'_>, members: &mut Members) -> syn::Result<()> {
    for (word, target) in [("exit", EXIT), ("pop", POP)] {
        if let Some(token) = eat(input, word)? {
            members.push(("target", Fragment::string(target, token.span())));
            return Ok(());
        }
    }
    let push = eat(input, "push")?;
    members.push(("target", tokens::path(input)?.quoted()));
    members.extend(push.map(|token| ("push", Fragment::bare("true", token.span()))));
    Ok(())
}

/// A test or an option.
fn part(
    input: ParseStream<'_>,
    members: &mut Members,
    pattern: &mut Option<Pattern>,
    guards: &mut Vec<HandlerUse>,
) -> syn::Result<()> {
    let (word, token) = keyword(input, "part of a transition called", WORDS)?;
    members.push(match word {
        "on" => match eat(input, "done")? {
            Some(done) => ("event", Fragment::string(DONE, done.span())),
            None => {
                let event = input.call(Ident::parse_any)?;
                let name = bare_name(&event).quoted();
                *pattern = Some(Pattern::parse(event, input)?);
                ("event", name)
            }
        },
        "when" | "if" => ("when", expression(input, guards)?.quoted()),
        "after" | "before" => (word, tokens::time(input)?),
        "exit_time" => ("exitTime", tokens::literal(input)?),
        "interrupt" => (word, Fragment::bare("true", token.span())),
        "over" => ("duration", tokens::time(input)?),
        "history" => (word, fixed_word(input, HISTORIES.kind, HISTORIES.all())?),
        _ => (word, tokens::literal(input)?),
    });
    if word == "over" && peek_word(input).is_some_and(|next| !WORDS.contains(&next.as_str())) {
        members.push(("easing", fixed_word(input, EASINGS.kind, EASINGS.all())?));
    }
    Ok(())
}
