//! A simple temporal network: points, the least gaps between them, and the earliest times that keep them all.

use std::collections::VecDeque;

use crate::Tick;

/// A point's time plus an offset. A fixed time is an offset from point 0, which stays at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Instant {
    pub point: usize,
    pub offset: Tick,
}

/// Its buffers are reused, so solving again allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Network {
    times: Vec<Tick>,
    /// Each point's newest edge, which leads to its older ones.
    newest: Vec<Option<usize>>,
    edges: Vec<Edge>,
    undo: Vec<(usize, Tick)>,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    reach: Vec<Option<Tick>>,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    to: usize,
    gap: Tick,
    older: Option<usize>,
}

impl Instant {
    pub(super) fn fixed(time: Tick) -> Self {
        Self { point: 0, offset: time }
    }

    pub(super) fn is_fixed(self) -> bool {
        self.point == 0
    }

    pub(super) fn plus(self, ticks: Tick) -> Self {
        Self { offset: self.offset + ticks, ..self }
    }
}

impl Network {
    pub(super) fn clear(&mut self) {
        self.times.clear();
        self.newest.clear();
        self.edges.clear();
        self.is_queued.clear();
        self.push_point(0);
    }

    pub(super) fn add_point(&mut self, earliest: Tick) -> Instant {
        let point = self.push_point(earliest);
        self.push_edge(0, point, earliest);
        Instant { point, offset: 0 }
    }

    pub(super) fn time(&self, instant: Instant) -> Tick {
        self.times[instant.point] + instant.offset
    }

    /// Keeps `later` from being before `earlier`. If that cannot be, nothing changes and the answer is false.
    pub(super) fn order(&mut self, earlier: Instant, later: Instant) -> bool {
        let (from, gap) = (earlier.point, earlier.offset - later.offset);
        self.undo.clear();
        let mut holds = self.raise(later.point, self.times[from] + gap, from);
        while let Some(point) = self.dequeue() {
            let mut next = self.newest[point];
            while let Some(Edge { to, gap, older }) = next.filter(|_| holds).map(|edge| self.edges[edge]) {
                holds = self.raise(to, self.times[point] + gap, from);
                next = older;
            }
        }
        if holds {
            self.push_edge(from, later.point, gap);
        } else {
            self.undo.iter().rev().for_each(|&(point, time)| self.times[point] = time);
        }
        holds
    }

    /// The least and the most that `to` can be after `from`, where they are bounded.
    pub(super) fn gap_bounds(&mut self, from: Instant, to: Instant) -> (Option<Tick>, Option<Tick>) {
        (self.least_gap(from, to), self.least_gap(to, from).map(|gap| -gap))
    }

    /// Fixes the gap between two instants, as near to `wanted` as all else allows.
    pub(super) fn settle(&mut self, from: Instant, to: Instant, wanted: Tick) {
        let mut gap = wanted;
        if !self.order(from.plus(gap), to) {
            gap = self.least_gap(to, from).map_or(gap, |back| -back);
            self.order(from.plus(gap), to);
        }
        if !self.order(to, from.plus(gap)) {
            gap = self.least_gap(from, to).unwrap_or(gap);
            self.order(to, from.plus(gap));
        }
    }

    /// The longest path. The network is consistent, so it has no cycle that gains time.
    fn least_gap(&mut self, from: Instant, to: Instant) -> Option<Tick> {
        self.reach.clear();
        self.reach.resize(self.times.len(), None);
        self.reach[from.point] = Some(0);
        self.enqueue(from.point);
        while let Some(point) = self.dequeue() {
            let mut next = self.newest[point];
            while let Some(Edge { to, gap, older }) = next.map(|edge| self.edges[edge]) {
                let through = self.reach[point].map(|reach| reach + gap);
                if through > self.reach[to] {
                    self.reach[to] = through;
                    self.enqueue(to);
                }
                next = older;
            }
        }
        Some(self.reach[to.point]? + to.offset - from.offset)
    }

    /// Having to raise point 0, or the point that the push began from, is a contradiction.
    fn raise(&mut self, point: usize, time: Tick, source: usize) -> bool {
        if time <= self.times[point] {
            return true;
        }
        if point == 0 || point == source {
            return false;
        }
        self.undo.push((point, std::mem::replace(&mut self.times[point], time)));
        self.enqueue(point);
        true
    }

    fn enqueue(&mut self, point: usize) {
        if !std::mem::replace(&mut self.is_queued[point], true) {
            self.queue.push_back(point);
        }
    }

    fn dequeue(&mut self) -> Option<usize> {
        self.queue.pop_front().inspect(|&point| self.is_queued[point] = false)
    }

    fn push_point(&mut self, time: Tick) -> usize {
        self.times.push(time);
        self.newest.push(None);
        self.is_queued.push(false);
        self.times.len() - 1
    }

    fn push_edge(&mut self, from: usize, to: usize, gap: Tick) {
        let older = self.newest[from].replace(self.edges.len());
        self.edges.push(Edge { to, gap, older });
    }
}
