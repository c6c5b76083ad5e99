//! Parsing the body, in braces, of the machine, a layer or a state.

use kinestate_compiler::limits::STATE_DEPTH;
use kinestate_compiler::text::closest;
use kinestate_compiler::words::ANY;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, LitStr, Token, token};

use super::text::Fragment;
use super::tokens::{self, bare_name, keyword, peek_word};
use super::{MachineTable, header, transition};

/// What a body belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Root,
    Layer,
    State,
    Wildcard,
}

impl Owner {
    /// The words that can start an item, other than a state's name or a transition.
    fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Root => {
                &["inputs", "events", "listeners", "properties", "layer", "initial", "frame_rate"]
            }
            Self::Layer => &["initial"],
            Self::State => &[
                "enter",
                "exit",
                "properties",
                "layer",
                "initial",
                "cooldown",
                "formerly",
                "include",
            ],
            Self::Wildcard => &[],
        }
    }
}

#[derive(Default)]
struct Body {
    members: Vec<(&'static str, Fragment)>,
    on_enter: Vec<Fragment>,
    on_exit: Vec<Fragment>,
    formerly: Vec<Fragment>,
    transitions: Vec<Fragment>,
    layers: Vec<Fragment>,
    states: Vec<(Fragment, Fragment)>,
}

impl Body {
    fn finish(mut self) -> Fragment {
        let lists = [
            ("formerly", self.formerly),
            ("onEnter", self.on_enter),
            ("onExit", self.on_exit),
            ("transitions", self.transitions),
            ("layers", self.layers),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        self.members.extend(lists.map(|(key, items)| (key, Fragment::list(items))));
        self.members
            .extend((!self.states.is_empty()).then(|| ("states", Fragment::map(self.states))));
        Fragment::object(self.members)
    }
}

/// A body's position in the tree of states.
#[derive(Clone, Copy)]
struct Site<'p> {
    owner: Owner,
    path: &'p str,
    depth: usize,
}

impl MachineTable {
    pub(super) fn root(&mut self, input: ParseStream<'_>) -> syn::Result<Fragment> {
        let name = bare_name(&self.declaration.name).quoted();
        let version = Fragment::bare("1", self.declaration.name.span());
        self.body(
            input,
            Site { owner: Owner::Root, path: "", depth: 0 },
            vec![("version", version), ("name", name)],
        )
    }

    fn body(
        &mut self,
        input: ParseStream<'_>,
        site: Site<'_>,
        members: Vec<(&'static str, Fragment)>,
    ) -> syn::Result<Fragment> {
        let content;
        syn::braced!(content in input);
        let mut body = Body { members, ..Body::default() };
        while !content.is_empty() {
            let span = content.span();
            self.item(&content, site, &mut body)?;
            if !body.layers.is_empty()
                && (!body.states.is_empty()
                    || body.members.iter().any(|(key, _)| *key == "initialState"))
            {
                return Err(syn::Error::new(
                    span,
                    "layers cannot stand beside states, `_` or `initial`; put those in a layer",
                ));
            }
        }
        // Which fields the events have is known only now.
        if let (Owner::Root, Some(span)) = (site.owner, self.events) {
            for (_, events) in body.members.iter_mut().filter(|(key, _)| *key == "events") {
                *events = self.event_list().marked(span);
            }
        }
        Ok(body.finish())
    }

    fn item(&mut self, input: ParseStream<'_>, site: Site<'_>, body: &mut Body) -> syn::Result<()> {
        let attributes = input.call(Attribute::parse_outer)?;
        let word = peek_word(input).unwrap_or_default();
        let keywords = site.owner.keywords();
        let has_transitions = matches!(site.owner, Owner::State | Owner::Wildcard);
        let opens_braces = !word.is_empty() && input.peek2(token::Brace);
        let is_block =
            Owner::Root.keywords()[..4].contains(&word.as_str()) || is_misspelt_block(input, &word);
        if opens_braces && !is_block && site.owner != Owner::Wildcard {
            body.states.push(self.state(input, site, attributes)?);
        } else if has_transitions && (word.is_empty() || transition::WORDS.contains(&word.as_str()))
        {
            body.transitions.push(self.transition(input)?);
        } else {
            let known = [keywords, if has_transitions { transition::WORDS } else { &[] }].concat();
            let (keyword, token) = keyword(input, "such item here:", &known)?;
            self.keyword_item(input, (keyword, &token), attributes, site, body)?;
        }
        Ok(())
    }

    fn keyword_item(
        &mut self,
        input: ParseStream<'_>,
        (keyword, token): (&'static str, &Ident),
        attributes: Vec<Attribute>,
        site: Site<'_>,
        body: &mut Body,
    ) -> syn::Result<()> {
        let value = match keyword {
            "inputs" => self.inputs(input)?,
            "listeners" => header::listeners(input)?,
            "properties" => header::properties(input)?,
            "events" => {
                self.declaration.parse_events(attributes, input)?;
                self.events = Some(token.span());
                Fragment::default()
            }
            "layer" => {
                let name: Ident = input.parse()?;
                let site = Site { owner: Owner::Layer, path: &join(site.path, &name), ..site };
                body.layers.push(self.body(
                    input,
                    site,
                    vec![("name", bare_name(&name).quoted())],
                )?);
                return Ok(());
            }
            "initial" | "frame_rate" | "cooldown" => {
                body.members.push(match keyword {
                    "initial" => ("initialState", tokens::name(input)?),
                    "frame_rate" => ("frameRate", tokens::literal(input)?),
                    _ => (keyword, tokens::time(input)?),
                });
                return transition::end(input);
            }
            "formerly" => {
                let is_string = input.peek(LitStr);
                body.formerly.push(if is_string {
                    tokens::literal(input)?
                } else {
                    tokens::path(input)?.quoted()
                });
                return transition::end(input);
            }
            "include" => {
                self.has_include = true;
                body.members.push((keyword, tokens::literal(input)?));
                if tokens::eat(input, "with")?.is_some() {
                    body.members.push(("with", header::properties(input)?));
                }
                return transition::end(input);
            }
            _ => {
                let commands =
                    if keyword == "enter" { &mut body.on_enter } else { &mut body.on_exit };
                commands.extend(self.commands(input)?);
                return transition::end(input);
            }
        };
        body.members.push((keyword, value.marked(token.span())));
        Ok(())
    }

    fn state(
        &mut self,
        input: ParseStream<'_>,
        site: Site<'_>,
        docs: Vec<Attribute>,
    ) -> syn::Result<(Fragment, Fragment)> {
        if let Some(wildcard) = input.parse::<Option<Token![_]>>()? {
            let transitions =
                self.body(input, Site { owner: Owner::Wildcard, ..site }, Vec::new())?;
            return Ok((Fragment::string(ANY, wildcard.span), transitions));
        }
        let name: Ident = input.parse()?;
        // This parser recurses, so it cannot leave the limit to the compiler.
        if site.depth == STATE_DEPTH {
            return Err(syn::Error::new(
                name.span(),
                format!("this is past the limit of {STATE_DEPTH} levels of nested states"),
            ));
        }
        let path = join(site.path, &name);
        let state = self.body(
            input,
            Site { owner: Owner::State, path: &path, depth: site.depth + 1 },
            Vec::new(),
        )?;
        self.declaration.state_docs.insert(path, docs);
        Ok((bare_name(&name).quoted(), state))
    }
}

/// Whether `input { a: bool }` is a typo of `inputs`: a near miss whose body cannot be a state's.
fn is_misspelt_block(input: ParseStream<'_>, word: &str) -> bool {
    let is_near = word.starts_with(char::is_lowercase)
        && closest(word, Owner::Root.keywords()[..4].iter().copied()).is_some();
    let first_word = || Some(input.cursor().ident()?.1.any_group()?.0.ident()?.0.to_string());
    is_near
        && first_word().is_some_and(|first| {
            !transition::WORDS.contains(&first.as_str())
                && !Owner::State.keywords().contains(&first.as_str())
        })
}

fn join(path: &str, name: &Ident) -> String {
    format!("{path}{}{}", if path.is_empty() { "" } else { "/" }, name.unraw())
}
