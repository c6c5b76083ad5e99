//! Transitions and commands.

use kinestate_compiler::words::{DONE, EASINGS, EXIT, HISTORIES, POP};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, token};

use super::data::{HandlerUse, Pattern};
use super::text::Fragment;
use super::tokens::{self, Uses, bare_name, eat, expression, fixed_word, keyword, peek_word};
use super::{MachineTable, header};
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
    "chance",
    "carry",
    "do",
    "set",
    "add",
    "fire",
    "send",
    "request",
];
const COMMANDS: &[&str] = WORDS.split_at(WORDS.len() - 6).1;

type FragmentMembers = Vec<(&'static str, Fragment)>;

/// The `;` after an item. It is optional after the last one.
pub(super) fn end(input: ParseStream<'_>) -> syn::Result<()> {
    if input.is_empty() { Ok(()) } else { input.parse::<Token![;]>().map(drop) }
}

impl MachineTable {
    pub(super) fn transition(&mut self, input: ParseStream<'_>) -> syn::Result<Fragment> {
        let span = input.span();
        let mut members = FragmentMembers::new();
        let (earlier_handlers, mut pattern) = (self.uses.handlers.len(), None);
        self.uses.names.clear();
        loop {
            let (start, known) = (input.span(), members.len());
            if input.parse::<Option<Token![=>]>>()?.is_some() {
                target(input, &mut members)?;
            } else if peek_word(input).is_some_and(|word| COMMANDS.contains(&word.as_str())) {
                members.push(("actions", Fragment::list(self.commands(input)?)));
            } else {
                part(input, &mut members, &mut pattern, &mut self.uses)?;
            }
            if members[..known].iter().any(|(key, _)| *key == members[known].0) {
                return Err(syn::Error::new(
                    start,
                    "a transition has this part once; is a `;` or `,` missing before it?",
                ));
            }
            if input.is_empty() || input.peek(Token![;]) {
                for mention in &mut self.uses.handlers[earlier_handlers..] {
                    mention.pattern.clone_from(&pattern);
                }
                if let Some(Pattern { event, .. }) = pattern {
                    self.read.extend(self.uses.names.drain(..).map(|name| (event.clone(), name)));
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
                return Ok(command.then(" ").and(expression(input, &mut self.uses)?).quoted());
            }
            "do" => {
                let arguments = input
                    .peek(token::Paren)
                    .then(|| input.parse::<proc_macro2::Group>())
                    .transpose()?;
                let arguments = arguments.map(|group| group.stream()).unwrap_or_default();
                self.uses.handlers.push(HandlerUse::new(Handler::Action, name, arguments)?);
            }
            "send" if input.peek(token::Brace) => {
                self.sent_with_fields.push(name);
                let fields = header::items::<_, Token![,]>(input, |input| {
                    let name = input.call(Ident::parse_any)?;
                    if input.parse::<Option<Token![:]>>()?.is_none() {
                        return Ok(bare_name(self.uses.names.push_mut(name)));
                    }
                    Ok(bare_name(&name).then(": ").and(expression(input, &mut self.uses)?))
                })?;
                return Ok(command.and(Fragment::joined(" { ", fields, ", ", " }")).quoted());
            }
            "send" => self.sent.push(name),
            _ => {}
        }
        Ok(command.quoted())
    }
}

fn target(input: ParseStream<'_>, members: &mut FragmentMembers) -> syn::Result<()> {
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
    members: &mut FragmentMembers,
    pattern: &mut Option<Pattern>,
    uses: &mut Uses,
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
        "when" | "if" => ("when", expression(input, uses)?.quoted()),
        "after" | "before" => (word, tokens::time_limit(input, uses)?),
        "exit_time" => ("exitTime", tokens::literal(input)?),
        "interrupt" | "carry" => (word, Fragment::bare("true", token.span())),
        "over" => ("duration", tokens::time(input)?),
        "history" => (word, fixed_word(input, HISTORIES.kind, HISTORIES.all())?),
        _ => (word, tokens::literal(input)?),
    });
    if word == "over" && peek_word(input).is_some_and(|next| !WORDS.contains(&next.as_str())) {
        members.push(("easing", fixed_word(input, EASINGS.kind, EASINGS.all())?));
    }
    Ok(())
}
