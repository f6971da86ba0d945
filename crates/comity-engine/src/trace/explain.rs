//! Tells each request's story from a trace. It reads only what was recorded, so it works on any version's trace.

use std::collections::BTreeMap;

use comity_act::Decision;
use serde::Serialize;
use serde_json::Value;

use super::{Topic, Trace, TraceError};
use crate::narrate::{Line, Narrator, is_ending};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Story {
    pub request: String,
    pub lines: Vec<Line>,
    /// False when the trace was cut short before it ended.
    pub has_ended: bool,
}

/// In the order in which the requests arrived.
pub fn explain(trace: &mut Trace<'_>) -> Result<Vec<Story>, TraceError> {
    let mut stories: Vec<(Story, Narrator)> = Vec::new();
    let mut places = BTreeMap::new();
    for record in trace.filter(|record| matches!(record.topic, Topic::Decision | Topic::Output)) {
        let value: Value = record.parse()?;
        let Some(request) = value["request"].as_str().or(value["properties"]["request"].as_str()) else { continue };
        let place = *places.entry(request.to_owned()).or_insert(stories.len());
        if place == stories.len() {
            stories.push((
                Story { request: request.to_owned(), lines: Vec::new(), has_ended: false },
                Narrator::default(),
            ));
        }
        let (story, narrator) = &mut stories[place];
        if record.topic == Topic::Decision {
            narrator.decision(&record.parse::<Decision>()?, &mut |line| story.lines.push(line));
        } else {
            story.has_ended |= is_ending(&value);
            narrator.frame(&value, &mut |line| story.lines.push(line));
        }
    }
    let finished = stories.into_iter().map(|(mut story, mut narrator)| {
        narrator.flush(&mut |line| story.lines.push(line));
        story
    });
    Ok(finished.collect())
}
