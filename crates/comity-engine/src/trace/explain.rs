//! Tells each request's story from a trace. It reads only what was recorded, so it works on any version's trace.

use std::collections::BTreeMap;

use comity_act::Decision;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Record, Topic, Trace, TraceError};
use crate::narrate::{Line, Narrator, is_ending};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Story {
    pub request: String,
    pub lines: Vec<Line>,
    /// False while it is open, or when the trace was cut short before it ended.
    pub has_ended: bool,
}

/// Sorts decisions and output frames into stories.
#[derive(Default)]
pub struct Teller {
    stories: Vec<(Story, Narrator)>,
    places: BTreeMap<String, usize>,
}

pub fn explain(trace: &mut Trace<'_>) -> Result<Vec<Story>, TraceError> {
    let mut teller = Teller::default();
    trace.try_for_each(|record| teller.record(&record))?;
    Ok(teller.finish())
}

impl Teller {
    pub fn decision(&mut self, decision: &Decision) {
        let (story, narrator) = self.story(&decision.request);
        narrator.decision(decision, &mut |line| story.lines.push(line));
    }

    pub fn frame(&mut self, frame: &Value) {
        let Some(request) = frame["properties"]["request"].as_str() else { return };
        let (story, narrator) = self.story(request);
        story.has_ended |= is_ending(frame);
        narrator.frame(frame, &mut |line| story.lines.push(line));
    }

    /// In the order in which the requests arrived.
    pub fn finish(self) -> Vec<Story> {
        let finished = self.stories.into_iter().map(|(mut story, mut narrator)| {
            narrator.flush(&mut |line| story.lines.push(line));
            story
        });
        finished.collect()
    }

    pub(super) fn record(&mut self, record: &Record) -> Result<(), TraceError> {
        match record.topic {
            Topic::Decision => self.decision(&record.parse()?),
            Topic::Output => self.frame(&record.parse()?),
            _ => {}
        }
        Ok(())
    }

    fn story(&mut self, request: &str) -> &mut (Story, Narrator) {
        let place = *self.places.entry(request.to_owned()).or_insert(self.stories.len());
        if place == self.stories.len() {
            let story = Story { request: request.to_owned(), lines: Vec::new(), has_ended: false };
            self.stories.push((story, Narrator::default()));
        }
        &mut self.stories[place]
    }
}
