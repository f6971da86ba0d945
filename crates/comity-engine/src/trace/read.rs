//! Reads a trace's records, up to wherever it ends.

use std::borrow::Cow;
use std::collections::BTreeMap;

use mcap::read::LinearReader;
use mcap::records::Record as McapRecord;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{FORMAT, SetupRecord, TOPICS, Topic};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TraceError {
    /// The file does not start as an MCAP file does.
    #[error("this is not an MCAP file")]
    NotMcap,
    /// It is whole, and has no setup record.
    #[error("this MCAP file is not a Comity trace")]
    NotComity,
    /// A later Comity wrote it.
    #[error("this Comity reads traces up to format {FORMAT}, and this one has format {0}")]
    Newer(u32),
    /// A whole record holds something that it should not.
    #[error("the trace is damaged at {time:.2} s: {cause}")]
    Damaged { time: f64, cause: String },
}

/// An iterator over a trace's records, after its setup.
pub struct Trace<'a> {
    reader: Option<LinearReader<'a>>,
    topics: BTreeMap<u16, Topic>,
    has_footer: bool,
    /// It ends as an MCAP file does.
    is_closed: bool,
    /// None when the trace was cut before its first record.
    pub(super) setup: Option<Record<'a>>,
    /// The version of Comity that wrote it.
    pub engine: Option<String>,
    /// Of the last record that was read.
    pub time: f64,
}

pub struct Record<'a> {
    pub topic: Topic,
    pub time: f64,
    /// JSON.
    pub data: Cow<'a, [u8]>,
}

impl<'a> Trace<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, TraceError> {
        if !bytes.iter().zip(mcap::MAGIC).all(|(byte, magic)| byte == magic) {
            return Err(TraceError::NotMcap);
        }
        let reader = bytes.get(mcap::MAGIC.len()..).map(LinearReader::sans_magic);
        let is_closed = bytes.ends_with(mcap::MAGIC);
        let mut trace = Self {
            reader,
            topics: BTreeMap::new(),
            has_footer: false,
            is_closed,
            setup: None,
            engine: None,
            time: 0.0,
        };
        match trace.next() {
            Some(record) if record.topic == Topic::Setup => {
                let SetupRecord::<IgnoredAny> { format, engine, .. } = record.parse()?;
                if format > FORMAT {
                    return Err(TraceError::Newer(format));
                }
                (trace.setup, trace.engine) = (Some(record), Some(engine));
            }
            None if !trace.has_footer => {}
            _ => return Err(TraceError::NotComity),
        }
        Ok(trace)
    }

    /// Known once every record has been read.
    pub fn is_cut_short(&self) -> bool {
        !(self.has_footer && self.is_closed)
    }
}

impl<'a> Iterator for Trace<'a> {
    type Item = Record<'a>;

    /// Topics that a later version added are passed over.
    fn next(&mut self) -> Option<Record<'a>> {
        loop {
            match self.reader.as_mut()?.next() {
                // A power cut can leave zeros where the last blocks were to go, even inside a record. JSON has none.
                Some(Ok(McapRecord::Message { header, data }))
                    if data.last().is_none_or(|&byte| byte == 0)
                        && (header.channel_id == 0 || self.topics.contains_key(&header.channel_id)) =>
                {
                    self.reader = None
                }
                Some(Ok(McapRecord::Channel(channel))) => {
                    let topic = TOPICS.iter().find(|(_, name)| *name == channel.topic);
                    self.topics.extend(topic.map(|&(topic, _)| (channel.id, topic)));
                }
                Some(Ok(McapRecord::Message { header, data })) => {
                    if let Some(&topic) = self.topics.get(&header.channel_id) {
                        self.time = header.log_time as f64 / 1e9;
                        return Some(Record { topic, time: self.time, data });
                    }
                }
                Some(Ok(McapRecord::Footer(_))) => (self.has_footer, self.reader) = (true, None),
                Some(Ok(_)) => {}
                Some(Err(_)) | None => self.reader = None,
            }
        }
    }
}

impl Record<'_> {
    pub fn parse<'r, T: Deserialize<'r>>(&'r self) -> Result<T, TraceError> {
        serde_json::from_slice(&self.data).map_err(|error| self.damaged(error))
    }

    pub(super) fn damaged(&self, cause: impl std::fmt::Display) -> TraceError {
        TraceError::Damaged { time: self.time, cause: comity_frame::suggest::excerpt(&cause.to_string()) }
    }
}
