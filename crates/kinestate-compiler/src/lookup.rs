//! What a reference to a state means. The compiler and the editor both ask here.

/// A tree of states and layers, in which paths are looked up.
pub trait Scopes {
    /// The root, a layer or a state.
    type Node: Copy;

    /// The root.
    fn root(&self) -> Self::Node;

    /// The state or layer that `name` means as the next name of a path.
    fn child(&self, node: Self::Node, name: &str) -> Option<Self::Node>;

    /// What `reference` means in `state`, or in an `__any__` if that is `None`. `regions` are the one
    /// that this lies in, and then each around it.
    ///
    /// The error is the name that was not found, with where it was looked for.
    fn look_up<'r>(
        &self,
        reference: &'r str,
        regions: impl Iterator<Item = Self::Node>,
        state: Option<Self::Node>,
    ) -> Result<Self::Node, (&'r str, Vec<Self::Node>)> {
        let (path, starts) = match reference.strip_prefix('/') {
            Some(path) => (path, vec![self.root()]),
            None => (reference, regions.chain([self.root()]).chain(state).collect()),
        };
        let mut names = path.split('/');
        let first = names.next().unwrap_or_default();
        let Some(start) = starts.iter().find_map(|&start| self.child(start, first)) else {
            return Err((first, starts));
        };
        names.try_fold(start, |node, name| self.child(node, name).ok_or_else(|| (name, vec![node])))
    }
}
