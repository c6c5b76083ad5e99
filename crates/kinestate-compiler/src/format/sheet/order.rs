//! The order in which a tag shows its frames: its direction, its repeats, and the tags inside it.

use super::{Sheet, Tag};
use crate::limits;

/// How deep tags inside tags are followed.
const DEPTH: usize = 16;

impl Sheet {
    /// The frames of one lap of `tag`, and the one that it ends on if that is not the last of them.
    /// `None` if they are past the limit.
    pub(crate) fn lap(&self, tag: &Tag) -> Option<(Vec<usize>, Option<usize>)> {
        let mut frames = self.play(tag, DEPTH)?;
        // A ping-pong that loops comes back to its first frame, which the next lap shows.
        let comes_back = tag.direction.is_pingpong && tag.repeat.is_none() && frames.len() > 1;
        let last = frames.pop_if(|_| comes_back);
        Some((frames, last))
    }

    /// Every pass of `tag`. Unless it says how many, it plays once, or there and back.
    fn play(&self, tag: &Tag, depth: usize) -> Option<Vec<usize>> {
        let (mut pass, is_pingpong) =
            (self.pass(tag.frames.ok()?, depth)?, tag.direction.is_pingpong);
        if tag.direction.is_reversed {
            pass.reverse();
        }
        let mut frames = pass.clone();
        // Each frame at which a ping-pong turns is shown once.
        let new = usize::from(is_pingpong)..pass.len();
        let passes = tag.repeat.unwrap_or(if is_pingpong { 2 } else { 1 });
        for _ in (1..passes).take_while(|_| !new.is_empty()) {
            if is_pingpong {
                pass.reverse();
            }
            frames.extend(&pass[new.clone()]);
            within_limit(&frames)?;
        }
        Some(frames)
    }

    /// The frames from `first` to `last`, with each tag that lies inside them playing in its own way.
    fn pass(&self, [first, last]: [usize; 2], depth: usize) -> Option<Vec<usize>> {
        let (mut frames, mut next) = (Vec::new(), first);
        while next <= last {
            // The longest tag that starts here, leaving out those with the very same frames.
            let end = if next == first { last } else { last + 1 };
            let ends = |&index: &usize| self.tags[index].frames.unwrap_or_default();
            let found = self.by_start.partition_point(|it| {
                ends(it)[0] < next || (ends(it)[0] == next && ends(it)[1] >= end)
            });
            match self.by_start.get(found).filter(|it| depth > 0 && ends(it)[0] == next) {
                Some(inner) => {
                    frames.extend(self.play(&self.tags[*inner], depth - 1)?);
                    next = ends(inner)[1];
                }
                None => frames.push(next),
            }
            next += 1;
            within_limit(&frames)?;
        }
        Some(frames)
    }
}

fn within_limit(frames: &[usize]) -> Option<()> {
    (frames.len() <= limits::TAG_FRAMES).then_some(())
}
