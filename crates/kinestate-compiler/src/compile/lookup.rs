//! Resolving references to states. The compiler and the editor share this.

/// A tree of states and layers, in which paths are looked up.
pub trait Scopes {
    /// The root, a layer or a state.
    type Node: Copy;

    /// The state or layer called `name` directly inside `node`.
    fn child(&self, node: Self::Node, name: &str) -> Option<Self::Node>;

    /// Resolves `reference` as written in `state`, or in an `__any__` if that is `None`. `regions` are
    /// the enclosing regions, innermost first, up to `root`, which is the root of the reference's file.
    ///
    /// The error is the name that was not found, with where it was looked for.
    fn look_up<'r>(
        &self,
        reference: &'r str,
        root: Self::Node,
        regions: impl Iterator<Item = Self::Node>,
        state: Option<Self::Node>,
    ) -> Result<Self::Node, (&'r str, Vec<Self::Node>)> {
        let (path, starts) = match reference.strip_prefix('/') {
            Some(path) => (path, vec![root]),
            None => (reference, regions.chain([root]).chain(state).collect()),
        };
        let mut names = path.split('/');
        let first = names.next().unwrap_or_default();
        let Some(start) = starts.iter().find_map(|&start| self.child(start, first)) else {
            return Err((first, starts));
        };
        names.try_fold(start, |node, name| self.child(node, name).ok_or_else(|| (name, vec![node])))
    }
}
