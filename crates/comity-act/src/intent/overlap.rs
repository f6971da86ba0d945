//! Which wishes may play while their own request drives, as far as its links tell before they are solved.

use comity_frame::bml::Relation;

use super::{Anchor, Intent, Moment, Strength, Want};

/// By wish: those that cannot start before one of its points, and whether that point is its end.
type Successors = Vec<Vec<(usize, bool)>>;

impl Intent {
    /// By wish. A handshake that comes after the approach is made standing, and may use the base.
    pub(crate) fn overlaps_with_driving(&self) -> Vec<bool> {
        let wishes = 0..self.wishes.len();
        let drives: Vec<usize> =
            wishes.clone().filter(|&wish| matches!(self.wishes[wish].want, Want::Drive(_))).collect();
        if drives.is_empty() {
            return vec![false; wishes.len()];
        }
        let successors = self.successors();
        let later: Vec<_> = wishes.clone().map(|wish| after_the_end_of(wish, &successors)).collect();
        wishes.map(|wish| drives.iter().any(|&drive| !later[drive][wish] && !later[wish][drive])).collect()
    }

    fn successors(&self) -> Successors {
        let mut successors = vec![Vec::new(); self.wishes.len()];
        let mut order = |earlier: &Moment, later: &Moment| {
            if let (Anchor::Own { wish: first, point }, Anchor::Own { wish: next, point: start }) =
                (&earlier.anchor, &later.anchor)
                && &**start == "start"
                && earlier.written.offset >= later.written.offset
            {
                successors[*first].push((*next, &**point == "end"));
            }
        };
        for link in self.links.iter().filter(|link| link.strength != Strength::Preferred) {
            if link.relation != Relation::Before {
                order(&link.reference, &link.subject);
            }
            if link.relation != Relation::After {
                order(&link.subject, &link.reference);
            }
        }
        successors
    }
}

fn after_the_end_of(wish: usize, successors: &Successors) -> Vec<bool> {
    let mut is_later = vec![false; successors.len()];
    let mut found: Vec<usize> = successors[wish].iter().filter(|(_, is_end)| *is_end).map(|&(next, _)| next).collect();
    while let Some(next) = found.pop() {
        if !std::mem::replace(&mut is_later[next], true) {
            found.extend(successors[next].iter().map(|&(beyond, _)| beyond));
        }
    }
    is_later
}
