//! The parts of a body that an action can own.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// `gaze` and `head` move the same joints: a nod plays on top of a look.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Channel {
    Gaze,
    Head,
    Face,
    Jaw,
    Torso,
    #[serde(rename = "arm.left")]
    #[strum(serialize = "arm.left")]
    LeftArm,
    #[serde(rename = "arm.right")]
    #[strum(serialize = "arm.right")]
    RightArm,
    Legs,
    Antennas,
    Tail,
    /// Joints with a `custom.` role or none.
    Extra,
    Base,
    Voice,
    /// Earcons and recordings, which may play under speech.
    Sound,
    Screen,
    Lights,
}

/// A set of channels.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channels(u32);

impl Channel {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Channels {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << Channel::VARIANTS.len()) - 1);
    /// Those that move joints.
    pub const MOVING: Self = Self((1 << Channel::Voice as u32) - 1);
    pub const SPEAKER: Self = Self(1 << Channel::Voice as u32 | 1 << Channel::Sound as u32);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, channel: Channel) -> bool {
        self.overlaps(channel.into())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Channel> {
        Channel::VARIANTS.iter().copied().filter(move |&channel| self.contains(channel))
    }
}

impl From<Channel> for Channels {
    fn from(channel: Channel) -> Self {
        Self(1 << channel as u32)
    }
}

impl<C: Into<Channels>> FromIterator<C> for Channels {
    fn from_iter<I: IntoIterator<Item = C>>(channels: I) -> Self {
        channels.into_iter().fold(Self::NONE, Self::bitor)
    }
}

impl<C: Into<Channels>> BitOr<C> for Channels {
    type Output = Self;

    fn bitor(self, other: C) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<C: Into<Channels>> BitOrAssign<C> for Channels {
    fn bitor_assign(&mut self, other: C) {
        self.0 |= other.into().0;
    }
}

impl<C: Into<Channels>> BitAnd<C> for Channels {
    type Output = Self;

    fn bitand(self, other: C) -> Self {
        Self(self.0 & other.into().0)
    }
}

impl<C: Into<Channels>> Sub<C> for Channels {
    type Output = Self;

    fn sub(self, other: C) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl fmt::Display for Channels {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.iter().map(Channel::name).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Debug for Channels {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "[{self}]")
    }
}
