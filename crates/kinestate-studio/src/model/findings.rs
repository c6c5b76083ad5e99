//! Compiling the draft, and finding the state or transition that each error or warning is about.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use kinestate::{Chart, Diagnostic, Loader, Severity};
use kinestate_compiler::tree::Address;
use kinestate_compiler::{Disk, Files};
use kinestate_verify::check;

use super::draft::Draft;
use super::outline::{Item, Target};

/// A machine of up to this many states is checked at once. A larger one could hold up a frame.
const SMALL: usize = 24;

pub(crate) struct Finding {
    pub(crate) diagnostic: Diagnostic,
    /// The value that it points at. `None` if that is in a timeline.
    pub(crate) address: Option<Address>,
    pub(crate) item: Option<Item>,
}

#[derive(Default)]
pub(crate) struct Findings {
    /// The draft, unless it has errors.
    pub(crate) chart: Option<Chart>,
    pub(crate) list: Vec<Finding>,
    /// The timeline files that were read.
    pub(crate) timelines: Vec<PathBuf>,
    worst: HashMap<Item, Severity>,
    worst_in_layer: HashMap<String, Severity>,
    /// The check that is under way, and the chart that it is of. One runs at a time.
    checking: Option<(Chart, Receiver<Vec<Diagnostic>>)>,
}

/// The disk, with a note of what is read.
struct Noting<'a>(&'a mut Vec<PathBuf>);

impl Files for Noting<'_> {
    fn read(&mut self, path: &std::path::Path) -> std::io::Result<Vec<u8>> {
        self.0.push(path.to_owned());
        Disk.read(path)
    }

    fn candidates(&self, machine: &std::path::Path, timeline: &std::path::Path) -> Vec<PathBuf> {
        Disk.candidates(machine, timeline)
    }
}

impl Finding {
    pub(crate) fn is_error(&self) -> bool {
        self.diagnostic.severity() == Severity::Error
    }
}

impl Findings {
    pub(crate) fn compile(&mut self, draft: &Draft) {
        self.timelines.clear();
        let loader = draft.entity().into_iter().fold(Loader::new(), Loader::entity);
        let loaded =
            loader.through(Noting(&mut self.timelines)).parse(draft.source().path(), draft.text());
        match loaded {
            Ok(chart) => self.check(chart, draft),
            Err(error) => {
                self.chart = None;
                self.place(error.diagnostics().to_vec(), draft);
            }
        }
    }

    /// Takes `chart` for what `draft` compiles to.
    pub(crate) fn check(&mut self, chart: Chart, draft: &Draft) {
        self.chart = Some(chart.clone());
        if chart.states().len() <= SMALL {
            return self.place(check::warnings(&chart), draft);
        }
        // The warnings stay until the new ones come, so that they do not blink.
        self.list.retain(|finding| !finding.is_error());
        self.worst.retain(|_, severity| *severity != Severity::Error);
        self.worst_in_layer.retain(|_, severity| *severity != Severity::Error);
        if self.checking.is_none() {
            let (sender, receiver) = mpsc::channel();
            self.checking = Some((chart.clone(), receiver));
            std::thread::spawn(move || sender.send(check::warnings(&chart)));
        }
    }

    /// Takes in a check that has ended, and says whether one is still under way.
    pub(crate) fn poll(&mut self, draft: &Draft) -> bool {
        let Some((checked, receiver)) = &self.checking else { return false };
        let warnings = match receiver.try_recv() {
            Err(mpsc::TryRecvError::Empty) => return true,
            ended => ended.unwrap_or_default(),
        };
        let is_current = self.chart.as_ref().is_some_and(|chart| chart.is(checked));
        self.checking = None;
        match self.chart.clone() {
            _ if is_current => self.place(warnings, draft),
            Some(newer) => self.check(newer, draft),
            None => {}
        }
        self.checking.is_some()
    }

    pub(crate) fn worst(&self, item: &Item) -> Option<Severity> {
        self.worst.get(item).copied()
    }

    pub(crate) fn worst_in_layer(&self, path: &str) -> Option<Severity> {
        self.worst_in_layer.get(path).copied()
    }

    fn place(&mut self, diagnostics: Vec<Diagnostic>, draft: &Draft) {
        let outline = draft.outline();
        let nodes = outline.nodes.iter().map(|node| (&node.address, Item::Node(node.path.clone())));
        let rows = outline.rows.iter().enumerate();
        let items: HashMap<_, _> =
            nodes.chain(rows.map(|(index, row)| (&row.address, outline.item_of(index)))).collect();
        let finding = |diagnostic: Diagnostic| {
            let machine = draft.machine().filter(|_| diagnostic.file() == draft.source().path());
            let address = machine.map(|machine| machine.address_of(diagnostic.place().start));
            let mut outwards = std::iter::successors(address.clone(), |at| Some(at.split()?.0));
            let item = outwards.find_map(|address| items.get(&address).cloned());
            Finding { diagnostic, address, item }
        };
        self.list = diagnostics.into_iter().map(finding).collect();
        self.list.sort_by_key(|finding| !finding.is_error());
        self.worst.clear();
        self.worst_in_layer.clear();
        // Errors come last, and so win.
        for finding in self.list.iter().rev() {
            let Some((item, node)) =
                finding.item.as_ref().and_then(|it| Some((it, outline.node_of(it)?)))
            else {
                continue;
            };
            let severity = finding.diagnostic.severity();
            self.worst.insert(item.clone(), severity);
            self.worst_in_layer
                .insert(outline.regions[outline.root_of(node)].path.clone(), severity);
            // A transition with no arrow is a line in its state's box.
            if let Item::Row(source, index) = item
                && outline
                    .row(source, *index)
                    .is_some_and(|row| !matches!(outline.rows[row].target, Target::Node(_)))
            {
                self.worst.insert(Item::Node(source.clone()), severity);
            }
        }
    }
}
