//! The world state, and how each context frame changes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use comity_body::{Body, FloorPose};
use comity_frame::context::{Affect, AutonomyLevel, Formality, Heard, PersonState, RobotState, SceneState};
use comity_frame::suggest::unknown;
use comity_frame::{Channels, Name, Seconds, Target};
use nalgebra::{Isometry3, Point3};

use crate::poses::PoseHistory;
use crate::{Person, UnknownFrame};

/// Up to this many people and objects are remembered after they have gone. A tracker makes up ids without end.
const MOST_ABSENT: usize = 4096;

pub struct World {
    /// Seconds from the start of the run.
    pub now: f64,
    pub people: BTreeMap<Name, Person>,
    pub formality: Formality,
    pub mood: Mood,
    pub last_heard: Option<Heard>,
    pub battery: f64,
    pub unavailable: Channels,
    /// Where the base was last measured to be.
    pub pose: FloorPose,
    /// Each with the time at which it goes stale.
    objects: BTreeMap<Name, (Point3<f64>, f64)>,
    autonomy: BTreeMap<Name, AutonomyLevel>,
    body: Arc<Body>,
    history: PoseHistory,
    /// The count of people and objects at which the absent are forgotten.
    room: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mood {
    pub pleasure: f64,
    pub arousal: f64,
    pub dominance: f64,
}

/// What is known of a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup<'a> {
    /// A person is there, with their eyes at this point.
    Person(&'a Person, Point3<f64>),
    Place(Point3<f64>),
    /// A person who has left, or anything whose last sighting is stale.
    Lost,
    Unknown,
}

impl World {
    pub fn new(body: Arc<Body>) -> Self {
        Self {
            now: 0.0,
            people: BTreeMap::new(),
            objects: BTreeMap::new(),
            formality: Formality::default(),
            mood: Mood::default(),
            last_heard: None,
            battery: 1.0,
            unavailable: Channels::NONE,
            pose: FloorPose::default(),
            autonomy: BTreeMap::new(),
            history: PoseHistory::new(&body),
            room: MOST_ABSENT,
            body,
        }
    }

    pub fn measure(&mut self, pose: FloorPose, joints: &[f64]) {
        self.pose = pose;
        self.history.record(self.now, pose, joints);
    }

    pub fn update_person(&mut self, state: &PersonState) -> Result<(), UnknownFrame> {
        let to_world = self.to_world(&state.frame_id, state.captured_at)?;
        self.make_room();
        self.people.entry(state.id.clone()).or_default().update(state, &to_world, self.now);
        Ok(())
    }

    pub fn update_scene(&mut self, state: &SceneState) -> Result<(), UnknownFrame> {
        let to_world = self.to_world(&state.frame_id, state.captured_at)?;
        self.make_room();
        self.formality = state.formality.unwrap_or(self.formality);
        let stale_at = state.valid_for.map_or(f64::INFINITY, |seconds| self.now + seconds.0);
        for (id, position) in &state.objects {
            match position {
                Some(position) => {
                    self.objects.insert(id.clone(), (to_world * Point3::from(position.map(|each| each.0)), stale_at))
                }
                None => self.objects.remove(id),
            };
        }
        Ok(())
    }

    /// Returns a warning for each name in `unavailable` that means nothing on this body.
    pub fn update_robot(&mut self, state: &RobotState) -> Vec<String> {
        self.battery = state.battery.map_or(self.battery, |share| share.0);
        let Some(names) = &state.unavailable else { return Vec::new() };
        self.unavailable = names.iter().filter_map(|name| self.body.channels_named(name)).collect();
        let known = || Channels::ALL.iter().map(|channel| channel.name()).chain(["speaker", "arms", "motion"]);
        let strange = names.iter().filter(|name| self.body.channels_named(name).is_none());
        strange.map(|name| unknown("capability", name, known())).collect()
    }

    pub fn update_mood(&mut self, affect: &Affect) {
        let Mood { pleasure, arousal, dominance } = &mut self.mood;
        for (value, given) in [(pleasure, affect.pleasure), (arousal, affect.arousal), (dominance, affect.dominance)] {
            *value = given.map_or(*value, |share| share.0);
        }
    }

    pub fn set_autonomy(&mut self, source: Name, level: AutonomyLevel) {
        if level == AutonomyLevel::Full {
            self.autonomy.remove(&source);
        } else {
            self.autonomy.insert(source, level);
        }
    }

    /// Each source that has reduced it.
    pub fn autonomy_by_source(&self) -> &BTreeMap<Name, AutonomyLevel> {
        &self.autonomy
    }

    /// The strictest level that any source has set.
    pub fn autonomy(&self) -> AutonomyLevel {
        self.autonomy.values().copied().max().unwrap_or(AutonomyLevel::Full)
    }

    /// From the coordinates that a frame names, with the robot's pose when the frame was captured.
    pub fn to_world(
        &self,
        frame_id: &Option<Name>,
        captured_at: Option<Seconds>,
    ) -> Result<Isometry3<f64>, UnknownFrame> {
        let Some(frame) = frame_id else { return Ok(Isometry3::identity()) };
        self.history.to_world(&self.body, frame, captured_at.map_or(self.now, |time| time.0))
    }

    pub fn find(&self, target: &Target) -> Lookup<'_> {
        match target {
            Target::Point(point) => Lookup::Place(Point3::from(*point)),
            Target::Named(id) => match (self.people.get(id), self.objects.get(id)) {
                (Some(person @ Person { position: Some(eyes), .. }), _) if person.is_present(self.now) => {
                    Lookup::Person(person, *eyes)
                }
                (_, Some(&(position, stale_at))) if self.now <= stale_at => Lookup::Place(position),
                (Some(Person { position: Some(_), .. }), _) | (_, Some(_)) => Lookup::Lost,
                _ => Lookup::Unknown,
            },
        }
    }

    pub fn present_people(&self) -> impl Iterator<Item = (&Name, &Person)> {
        self.people.iter().filter(|(_, person)| person.is_present(self.now))
    }

    pub fn present_objects(&self) -> impl Iterator<Item = (&Name, Point3<f64>)> {
        self.objects
            .iter()
            .filter(|(_, (_, stale_at))| self.now <= *stale_at)
            .map(|(id, (position, _))| (id, *position))
    }

    pub fn distance_to(&self, person: &Person) -> Option<f64> {
        person.position.map(|eyes| self.pose.distance_to(eyes.x, eyes.y))
    }

    /// Whom the robot addresses: the target if that is a person, or whoever spoke last, or the nearest.
    pub fn addressee(&self, target: Option<&Target>) -> Option<(&Name, &Person)> {
        let present = |id: &Name| self.people.get_key_value(id).filter(|(_, person)| person.is_present(self.now));
        let targeted = target.and_then(|target| if let Target::Named(id) = target { present(id) } else { None });
        let distance = |person: &Person| self.distance_to(person).unwrap_or(f64::INFINITY);
        targeted
            .or_else(|| present(self.last_heard.as_ref()?.speaker.as_ref()?))
            .or_else(|| self.present_people().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))))
    }

    pub fn target_names(&self) -> impl Iterator<Item = &str> {
        self.present_people().map(|(id, _)| id).chain(self.present_objects().map(|(id, _)| id)).map(|id| &**id)
    }

    fn make_room(&mut self) {
        if self.people.len() + self.objects.len() >= self.room {
            self.people.retain(|_, person| person.is_present(self.now));
            self.objects.retain(|_, (_, stale_at)| self.now <= *stale_at);
            self.room = self.people.len() + self.objects.len() + MOST_ABSENT;
        }
    }
}

impl Lookup<'_> {
    pub fn point(self) -> Option<Point3<f64>> {
        match self {
            Self::Person(_, point) | Self::Place(point) => Some(point),
            Self::Lost | Self::Unknown => None,
        }
    }
}
