//! One person, as last reported.

use comity_frame::context::{PersonState, Preferences};
use nalgebra::{Isometry3, Point3, Vector3};

const USUAL_EYE_HEIGHT: f64 = 1.6;

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    /// Their eyes, in the world. None until a frame has placed them.
    pub position: Option<Point3<f64>>,
    pub theta: Option<f64>,
    pub engagement: Option<f64>,
    pub preferences: Preferences,
    eye_height: f64,
    has_left: bool,
    stale_at: f64,
}

impl Default for Person {
    fn default() -> Self {
        Self {
            position: None,
            theta: None,
            engagement: None,
            preferences: Preferences::default(),
            eye_height: USUAL_EYE_HEIGHT,
            has_left: false,
            stale_at: f64::INFINITY,
        }
    }
}

impl Person {
    pub fn is_present(&self, now: f64) -> bool {
        !self.has_left && now <= self.stale_at
    }

    pub fn will_go_stale(&self) -> bool {
        self.stale_at.is_finite()
    }

    /// `to_world` leads from the frame's coordinates.
    pub(crate) fn update(&mut self, state: &PersonState, to_world: &Isometry3<f64>, now: f64) {
        let is_sighting = state.x.is_some() || state.y.is_some();
        let before = self.position.map_or(Point3::origin(), |position| to_world.inverse_transform_point(&position));
        let given = [state.x, state.y, state.z];
        let seen = to_world * Point3::from([0, 1, 2].map(|axis| given[axis].map_or(before[axis], |value| value.0)));
        if state.z.is_some() {
            self.eye_height = seen.z;
        }
        if is_sighting || self.position.is_some() {
            self.position = Some(Point3::new(seen.x, seen.y, self.eye_height));
        }
        if let Some(theta) = state.theta {
            let facing = to_world * Vector3::new(libm::cos(theta.0), libm::sin(theta.0), 0.0);
            self.theta = Some(libm::atan2(facing.y, facing.x));
        }
        // Whoever is seen is there, for as long as that sighting says.
        if is_sighting || state.present == Some(true) || state.valid_for.is_some() {
            self.stale_at = state.valid_for.map_or(f64::INFINITY, |seconds| now + seconds.0);
        }
        self.has_left = state.present.map_or(self.has_left && !is_sighting, |present| !present);
        self.engagement = state.engagement.map(|share| share.0).or(self.engagement);
        self.preferences = Preferences {
            volume: state.preferences.volume.or(self.preferences.volume),
            distance: state.preferences.distance.or(self.preferences.distance),
            intensity: state.preferences.intensity.or(self.preferences.intensity),
        };
    }
}
