//! Writes BML's own feedback elements for each BML block, one to a line, from the output frames.

use std::collections::BTreeMap;
use std::io::Write;

use comity_engine::{Event, Input};
use comity_frame::bml::{NAMESPACE, SYNC_ATTRIBUTES};
use comity_frame::output::{BmlWarning, Progress, Started, Warning};
use comity_frame::request::Ask;
use comity_frame::{Feedback, Message, Name};
use quick_xml::Writer;
use quick_xml::writer::ElementWriter;

use crate::recorders::{Out, Recorder, Written};

pub struct BmlFeedback {
    writer: Writer<Out>,
    blocks: BTreeMap<Name, Block>,
}

struct Block {
    character: Option<Name>,
    /// Each behaviour's element, by its id.
    elements: BTreeMap<Name, Name>,
    started_at: Option<f64>,
}

impl BmlFeedback {
    pub fn new(out: Out) -> Self {
        Self { writer: Writer::new(out), blocks: BTreeMap::new() }
    }

    fn feedback(&mut self, id: &Name, time: f64, feedback: &Feedback) -> std::io::Result<()> {
        let Some(block) = self.blocks.get_mut(id) else { return Ok(()) };
        let mut lines = Lines { writer: &mut self.writer, character: block.character.as_deref() };
        match feedback {
            Feedback::ActionStarted(started) => {
                block.started_at = Some(time);
                lines.prediction(id, time, started, &block.elements)?;
                lines.block_progress(id, "start", time)
            }
            Feedback::ActionProgress(Progress { action, warning: Some(kind), detail, .. }) => {
                lines.warning(&format!("{id}:{action}"), *kind, detail.as_deref().unwrap_or_default())
            }
            Feedback::ActionProgress(Progress { action, sync: Some(sync), word: None, .. }) => {
                let times = [("time", seconds(time - block.started_at.unwrap_or(time))), ("globalTime", seconds(time))];
                lines.empty("syncPointProgress", &format!("{id}:{action}:{sync}"), &times)
            }
            Feedback::Warning(Warning { detail, bml_type: Some(kind) }) => lines.warning(id, *kind, detail),
            ending if ending.is_ending() => {
                if let Feedback::ActionFailed(failed) = ending {
                    lines.warning(id, BmlWarning::ImpossibleToSchedule, &failed.detail)?;
                }
                if block.started_at.is_some() {
                    lines.block_progress(id, "end", time)?;
                }
                self.blocks.remove(id);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

impl Recorder for BmlFeedback {
    fn event(&mut self, time: f64, event: Event<'_>) -> Written {
        match event {
            Event::Input { input: Input::Frame(frame, _), .. } => {
                if let (Message::Request(request), Some(id)) = (&frame.message, &frame.id)
                    && let Ask::Bml(block) = &request.ask
                {
                    let elements =
                        block.behaviours.iter().map(|each| (each.id.clone(), each.element.clone())).collect();
                    self.blocks
                        .insert(id.clone(), Block { character: block.character.clone(), elements, started_at: None });
                }
            }
            Event::Output(frame) if let Some(id) = &frame.request => self.feedback(id, time, &frame.feedback)?,
            _ => {}
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Written {
        Ok(self.writer.into_inner().flush()?)
    }
}

struct Lines<'a> {
    writer: &'a mut Writer<Out>,
    character: Option<&'a str>,
}

impl Lines<'_> {
    fn element(&mut self, name: &'static str) -> ElementWriter<'_, Out> {
        let character = self.character.map(|character| ("characterId", character));
        self.writer.create_element(name).with_attribute(("xmlns", NAMESPACE)).with_attributes(character)
    }

    fn empty(&mut self, name: &'static str, id: &str, times: &[(&str, String)]) -> std::io::Result<()> {
        let times = times.iter().map(|(name, time)| (*name, time.as_str()));
        writeln!(self.element(name).with_attribute(("id", id)).with_attributes(times).write_empty()?.get_mut())
    }

    fn block_progress(&mut self, id: &str, point: &str, time: f64) -> std::io::Result<()> {
        self.empty("blockProgress", &format!("{id}:{point}"), &[("globalTime", seconds(time))])
    }

    fn warning(&mut self, id: &str, kind: BmlWarning, detail: &str) -> std::io::Result<()> {
        let element = self.element("warningFeedback").with_attributes([("id", id), ("type", kind.into())]);
        writeln!(element.write_text_content(quick_xml::events::BytesText::new(detail))?.get_mut())
    }

    fn prediction(
        &mut self,
        id: &str,
        time: f64,
        started: &Started,
        elements: &BTreeMap<Name, Name>,
    ) -> std::io::Result<()> {
        let end = started.plan.iter().flat_map(|action| action.sync.values().copied()).fold(time, f64::max);
        let prediction = self.element("predictionFeedback").write_inner_content(|writer| {
            let span = [("id", id), ("globalStart", &seconds(time)), ("globalEnd", &seconds(end))];
            writer.create_element("bml").with_attributes(span).write_empty()?;
            for action in &started.plan {
                let element = elements.get(&action.action).map_or("gesture", |name| name);
                let times: Vec<_> = action.sync.iter().map(|(point, at)| (&**point, seconds(at - time))).collect();
                // A mark's id need not be a valid attribute name.
                let (points, marks): (Vec<_>, Vec<_>) =
                    times.iter().partition(|(point, _)| SYNC_ATTRIBUTES.contains(point));
                let behaviour =
                    writer.create_element(element).with_attribute(("id", &*format!("{id}:{}", action.action)));
                behaviour.with_attributes(points.iter().map(|(point, at)| (*point, at.as_str()))).write_inner_content(
                    |writer| {
                        let mark = |(mark, at): &&(&str, String)| {
                            writer
                                .create_element("sync")
                                .with_attributes([("id", *mark), ("ref", at)])
                                .write_empty()
                                .map(drop)
                        };
                        marks.iter().try_for_each(mark)
                    },
                )?;
            }
            Ok(())
        })?;
        writeln!(prediction.get_mut())
    }
}

fn seconds(time: f64) -> String {
    format!("{time:.3}")
}
