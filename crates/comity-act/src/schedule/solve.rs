//! Solves a request's timing, and solves it again as things run late.
//!
//! What must hold goes into the network first. Then each phase is brought as near its natural length as is left.

use std::collections::BTreeMap;

use comity_frame::bml::Relation;
use comity_frame::suggest::unknown;
use comity_frame::{Channel, Reason};

use super::network::{Instant, Network};
use super::part::Part;
use super::timelines::Timelines;
use crate::action::{Effect, Phase};
use crate::clock::{NEVER, is_foreseen};
use crate::intent::{Anchor, Intent, Link, Moment, Strength};
use crate::{Clock, Obstacle, Tick};

/// A pliant motion fills spare time by slowing down this much at most. The rest goes into its hold.
const MOST_STRETCH: f64 = 2.0;

/// A request's parts, and what fixes them in time.
#[derive(Default)]
pub(super) struct Plan {
    pub parts: Vec<Part>,
    /// Each wish's first part, unless it was dropped.
    pub leads: Vec<Option<usize>>,
    pub origin: Tick,
    /// Pairs of parts that share a channel: the first ends before the second starts.
    pub turns: Vec<(usize, usize)>,
}

pub(super) struct Solver<'a> {
    pub plan: &'a mut Plan,
    pub intent: &'a Intent,
    pub network: &'a mut Network,
    pub timelines: &'a Timelines,
    pub clock: Clock,
    pub now: Tick,
}

/// Why the timing cannot be met, and the wish to drop for it. With none, the whole request fails.
pub(super) type Conflict = (Option<usize>, Obstacle);

impl Solver<'_> {
    /// The first solution. It drops each wish whose timing cannot be met, and returns why.
    pub(super) fn solve_first(&mut self) -> Vec<Conflict> {
        let mut conflicts = Vec::new();
        while let Err(conflict) = self.require_all() {
            let wish = conflict.0;
            conflicts.push(conflict);
            match wish {
                Some(wish) => self.plan.drop_wish(wish),
                None => return conflicts,
            }
        }
        if self.intent.composition.is_some() {
            let losers = self.take_turns();
            losers.iter().filter_map(|(wish, _)| *wish).for_each(|wish| self.plan.drop_wish(wish));
            conflicts.extend(losers);
        }
        let names_dropped =
            |link: &&Link| [&link.subject, &link.reference].iter().any(|moment| self.is_dropped(moment));
        if let Some(link) =
            self.intent.links.iter().filter(|link| link.strength == Strength::Required).find(names_dropped)
        {
            conflicts.push((None, Obstacle::lasting(Reason::ImpossibleToSchedule, format!("{link} is required"))));
        }
        self.solve();
        conflicts
    }

    /// Keeps all that can still be kept. Deadlines come last, so a late part delays those that follow it.
    pub(super) fn solve(&mut self) {
        self.lay_out();
        for is_deadline in [false, true] {
            self.each_ordering(true, |network, earlier, later| {
                if later.is_fixed() == is_deadline {
                    network.order(earlier, later);
                }
            });
        }
        self.each_ordering(false, |network, earlier, later| _ = network.order(earlier, later));
        self.prefer_natural();
        for part in self.plan.parts.iter_mut().filter(|part| !part.is_over) {
            for point in part.reached..part.times.len() {
                part.times[point] = self.network.time(part.instants[point]);
            }
        }
    }

    /// Gives each point its place in the network. What has happened, or what a driver times, is a fixed time.
    fn lay_out(&mut self) {
        self.network.clear();
        let earliest = self.now.max(self.plan.origin);
        for part in &mut self.plan.parts {
            let is_waiting = part.is_over || part.suspended_since.is_some() || part.is_unprepared();
            let keeps_own_time = part.has_begun && part.action.keeps_own_time();
            let (mut elapsed, last) = (0, part.action.last());
            for (index, point) in part.action.points.iter().enumerate() {
                elapsed += point.natural;
                let before = index.checked_sub(1).map(|before| part.instants[before]);
                part.instants[index] = match (before, &part.output) {
                    _ if index < part.reached => Instant::fixed(part.times[index]),
                    (_, Some(output)) if keeps_own_time => {
                        // Its end is not reached until it is reported, so an overdue one is always a tick away.
                        let is_overdue = index == last && !output.is_finished && output.is_under_way;
                        Instant::fixed((output.anchor + elapsed).max(self.now + Tick::from(is_overdue)))
                    }
                    _ if is_waiting || keeps_own_time => Instant::fixed(NEVER),
                    (None, _) => self.network.add_point(earliest.max(self.now + part.latency())),
                    (Some(before), _) if point.phase == Phase::Fixed => before.plus(point.natural),
                    (Some(before), _) => {
                        let instant = self.network.add_point(self.now);
                        self.network.order(before.plus(point.least), instant);
                        instant
                    }
                };
            }
        }
    }

    fn require_all(&mut self) -> Result<(), Conflict> {
        self.lay_out();
        self.each_tie(true, &mut |network, earlier, later| _ = network.order(earlier, later));
        let intent = self.intent;
        let rank = |link: &Link| match link.strength {
            Strength::Required => 0,
            Strength::Firm if link.subject.wish().is_some_and(|wish| intent.wishes[wish].required) => 1,
            Strength::Firm => 2,
            Strength::Preferred => 3,
        };
        (0..3)
            .flat_map(|turn| intent.links.iter().filter(move |link| rank(link) == turn))
            .try_for_each(|link| self.require(link))
    }

    fn require(&mut self, link: &Link) -> Result<(), Conflict> {
        let sides = [&link.subject, &link.reference];
        if sides.iter().any(|moment| self.is_dropped(moment)) {
            return Ok(());
        }
        let is_optional = |&wish: &usize| !self.intent.wishes[wish].required;
        let (obstacle, culprit) = match sides.map(|moment| self.instant(moment)) {
            [Some(subject), Some(reference)] => {
                if orderings(subject, link.relation, reference)
                    .all(|(earlier, later)| self.network.order(earlier, later))
                {
                    return Ok(());
                }
                let culprit = sides.iter().filter_map(|moment| moment.wish()).find(is_optional);
                let obstacle = Obstacle::lasting(Reason::ImpossibleToSchedule, format!("{link} cannot be met"));
                (obstacle, culprit.or(link.subject.wish()).or(link.reference.wish()))
            }
            [None, _] => (self.unknown_point(&link.subject), link.subject.wish()),
            [_, None] => (self.unknown_point(&link.reference), link.subject.wish()),
        };
        match (link.strength, culprit) {
            (Strength::Firm, Some(wish)) => Err((Some(wish), obstacle)),
            // A BML constraint that times no behaviour of this block has nothing to drop.
            (Strength::Firm, None) if self.intent.composition.is_some() => Ok(()),
            _ => Err((None, obstacle)),
        }
    }

    /// Puts the parts that share a channel one after another, and returns those that fit nowhere.
    fn take_turns(&mut self) -> Vec<Conflict> {
        let Self { plan, intent, network, .. } = self;
        let mut order: Vec<usize> = plan.leads.iter().flatten().copied().collect();
        order.sort_by_key(|&part| {
            (!intent.wishes[plan.parts[part].wish].required, network.time(plan.parts[part].instants[0]))
        });
        let span =
            |part: usize| (plan.parts[part].instants[0], plan.parts[part].instants[plan.parts[part].action.last()]);
        let (mut chains, mut losers) = (BTreeMap::<Channel, Vec<usize>>::new(), Vec::new());
        for part in order {
            let (start, end) = span(part);
            for channel in plan.parts[part].action.rivalry.iter() {
                let chain = chains.entry(channel).or_default();
                let place =
                    chain.iter().rposition(|&other| network.order(span(other).1, start)).map_or(0, |found| found + 1);
                if let Some(&rival) = chain.get(place).filter(|&&next| !network.order(end, span(next).0)) {
                    let detail = format!("{} has the {} at that time", plan.parts[rival].id, channel.name());
                    losers.push((Some(plan.parts[part].wish), Obstacle::lasting(Reason::ImpossibleToSchedule, detail)));
                    chains.values_mut().for_each(|chain| chain.retain(|&other| other != part));
                    break;
                }
                chain.insert(place, part);
            }
        }
        plan.turns = chains.values().flat_map(|chain| chain.windows(2).map(|pair| (pair[0], pair[1]))).collect();
        losers
    }

    /// Gives each "no later than" of the firm, or else the preferred, links, ties and turns.
    fn each_ordering(&mut self, is_firm: bool, mut order: impl FnMut(&mut Network, Instant, Instant)) {
        self.each_tie(is_firm, &mut order);
        for link in self.intent.links.iter().filter(|link| (link.strength != Strength::Preferred) == is_firm) {
            if let (Some(subject), Some(reference)) = (self.instant(&link.subject), self.instant(&link.reference)) {
                orderings(subject, link.relation, reference)
                    .for_each(|(earlier, later)| order(self.network, earlier, later));
            }
        }
        for &(first, second) in self.plan.turns.iter().filter(|_| is_firm) {
            let (first, second) = (&self.plan.parts[first], &self.plan.parts[second]);
            if let (Some(end), Some(start)) = (first.instant(first.action.last()), second.instant(0)) {
                order(self.network, end, start);
            }
        }
    }

    fn each_tie(&mut self, is_firm: bool, order: &mut impl FnMut(&mut Network, Instant, Instant)) {
        for part in &self.plan.parts {
            let Some(lead) = part.lead.map(|lead| &self.plan.parts[lead]) else { continue };
            for tie in part.action.ties.iter().filter(|tie| tie.is_firm == is_firm) {
                if let (Some(own), Some(led)) = (part.instant(tie.own), lead.instant(tie.lead)) {
                    orderings(own, tie.relation, led).for_each(|(earlier, later)| order(self.network, earlier, later));
                }
            }
        }
    }

    /// Motion keeps its natural pace first, and holds their natural length, even if speech must wait for them.
    /// A hold whose end is pinned to another part is the exception: that part starts as early as it can, and the
    /// hold takes what is left.
    fn prefer_natural(&mut self) {
        let network = &mut *self.network;
        let live = || self.plan.parts.iter().filter(|part| !part.is_over);
        let settle = |network: &mut Network, part: &Part, phase: Phase, pace: f64| {
            let phases = part.action.points.iter().enumerate().skip(part.reached.max(1));
            for (index, point) in
                phases.filter(|(index, point)| point.phase == phase && !part.instants[*index].is_fixed())
            {
                network.settle(
                    part.instants[index - 1],
                    part.instants[index],
                    (point.natural as f64 * pace).round() as Tick,
                );
            }
        };
        for part in live() {
            let pace = pace(part, network);
            settle(network, part, Phase::Move, pace);
        }
        let ends_with_another = |part: &&Part| self.intent.wishes[part.wish].ends_with_another;
        live().filter(|part| !ends_with_another(part)).for_each(|part| settle(network, part, Phase::Hold, 1.0));
        for part in live().filter(|part| part.lead.is_none() && part.action.keeps_own_time()) {
            network.order(part.instants[0], Instant::fixed(network.time(part.instants[0])));
        }
        live().filter(ends_with_another).for_each(|part| settle(network, part, Phase::Hold, 1.0));
    }

    fn is_dropped(&self, moment: &Moment) -> bool {
        moment.wish().is_some_and(|wish| self.plan.leads[wish].is_none())
    }

    fn instant(&self, moment: &Moment) -> Option<Instant> {
        let instant = match &moment.anchor {
            Anchor::Origin => Instant::fixed(self.plan.origin),
            Anchor::Own { wish, point } => {
                let part = &self.plan.parts[self.plan.leads[*wish]?];
                part.instant(part.action.find(point)?)?
            }
            Anchor::Outside(point) => Instant::fixed(self.timelines.time(point)?),
            Anchor::Unknown => return None,
        };
        Some(instant.plus(self.clock.nearest(moment.written.offset)))
    }

    fn unknown_point(&self, moment: &Moment) -> Obstacle {
        let detail = match (&moment.anchor, &moment.written.point) {
            (Anchor::Own { wish, point }, _) => {
                let points = self.plan.leads[*wish].iter().flat_map(|&lead| &self.plan.parts[lead].action.points);
                match point.strip_prefix("word:") {
                    Some(word) => unknown("word of the speech", word, points.filter_map(|point| point.word.as_deref())),
                    None => {
                        let names = points.filter_map(|point| point.word.as_deref().or(point.name.as_deref()));
                        unknown(&format!("point of {}", self.intent.wishes[*wish].id), point, names)
                    }
                }
            }
            (Anchor::Unknown, Some(point)) => {
                unknown("part", &point.action, self.intent.wishes.iter().map(|wish| &*wish.id))
            }
            _ => format!("no request that has started has the point {}", moment.written),
        };
        Obstacle::lasting(Reason::UnknownSyncPoint, detail)
    }
}

impl Plan {
    pub(super) fn drop_wish(&mut self, wish: usize) {
        self.leads[wish] = None;
        self.parts.iter_mut().filter(|part| part.wish == wish).for_each(|part| part.is_over = true);
    }
}

impl Part {
    /// Nothing can be tied to a point that will never be reached.
    fn instant(&self, point: usize) -> Option<Instant> {
        (!self.is_over || point < self.reached).then(|| self.instants[point])
    }
}

/// How much slower than is natural an action's moving phases should all go, so that they share any hurry or slack.
fn pace(part: &Part, network: &mut Network) -> f64 {
    let (start, end) = (part.instants[0], part.instants[part.action.last()]);
    let natural =
        |phase| part.action.points.iter().filter(|point| point.phase == phase).map(|point| point.natural).sum::<Tick>();
    let (moving, holding) = (natural(Phase::Move) as f64, natural(Phase::Hold) as f64);
    if moving == 0.0 || end.is_fixed() || !is_foreseen(network.time(end)) {
        return 1.0;
    }
    if let Some(total) = part.action.total {
        network.settle(start, end, total);
    }
    let is_pliant = matches!(&part.action.effect, Effect::Motion(motion) if motion.is_pliant || motion.settles);
    match network.gap_bounds(start, end) {
        (_, Some(most)) if (most as f64) < moving => most as f64 / moving,
        (Some(least), Some(most)) if least == most && is_pliant => {
            (least as f64 / (moving + holding)).clamp(1.0, MOST_STRETCH)
        }
        _ => 1.0,
    }
}

/// A relation as pairs of an earlier and a later instant.
fn orderings(subject: Instant, relation: Relation, reference: Instant) -> impl Iterator<Item = (Instant, Instant)> {
    let not_before = (relation != Relation::Before).then_some((reference, subject));
    not_before.into_iter().chain((relation != Relation::After).then_some((subject, reference)))
}
