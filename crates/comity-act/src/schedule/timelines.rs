//! The sync points of open and recent requests, for later ones to pin their own to.

use std::collections::{BTreeMap, VecDeque};

use comity_frame::{Name, SyncPoint};

use crate::Tick;

/// How many ended requests are remembered.
const KEPT: usize = 256;

/// An action's id, a point's name, and its time.
type Entry = (Name, Name, Tick);

pub(crate) struct Timelines {
    by_request: BTreeMap<Name, Vec<Entry>>,
    ended: VecDeque<Name>,
    /// Rises whenever a time changes, so that followers know to solve again.
    pub revision: u64,
}

impl Default for Timelines {
    fn default() -> Self {
        Self { by_request: BTreeMap::new(), ended: VecDeque::with_capacity(KEPT + 1), revision: 0 }
    }
}

impl Timelines {
    pub(super) fn publish<'a>(
        &mut self,
        request: &Name,
        points: impl Iterator<Item = (&'a Name, &'a Name, Tick)> + Clone,
    ) {
        let points = points.map(|(action, point, time)| (action.clone(), point.clone(), time));
        let known = self.by_request.entry(request.clone()).or_default();
        if !known.iter().cloned().eq(points.clone()) {
            known.clear();
            known.extend(points);
            self.revision += 1;
        }
    }

    /// Points that an ended request never reached are forgotten.
    pub(super) fn close(&mut self, request: &Name, now: Tick) {
        let Some(known) = self.by_request.get_mut(request) else { return };
        known.retain(|&(.., time)| time <= now);
        self.revision += 1;
        self.ended.push_back(request.clone());
        if self.ended.len() > KEPT {
            self.ended.pop_front().and_then(|oldest| self.by_request.remove(&oldest));
        }
    }

    pub(super) fn time(&self, SyncPoint { request, action, name }: &SyncPoint) -> Option<Tick> {
        let known = self.by_request.get(request.as_ref()?)?;
        known.iter().find(|(each, point, _)| each == action && point == name).map(|&(.., time)| time)
    }
}
