//! The files that `perform` writes as it goes: joints, sound, the trace and BML feedback.

use std::error::Error;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use comity_body::Body;
use comity_engine::trace::TraceWriter;
use comity_engine::{Built, Event};
use comity_voice::SAMPLE_RATE;

use crate::bml_feedback::BmlFeedback;

pub type Written = Result<(), Box<dyn Error>>;
pub type Out = BufWriter<File>;

pub trait Recorder {
    fn event(&mut self, _time: f64, _event: Event<'_>) -> Written {
        Ok(())
    }

    fn sound(&mut self, _samples: &[i16]) -> Written {
        Ok(())
    }

    fn finish(self: Box<Self>) -> Written;
}

#[derive(Clone, Copy)]
pub enum Kind {
    Joints,
    Wav,
    Trace,
    BmlFeedback,
}

impl Kind {
    pub fn create(self, path: &Path, Built { setup, body, .. }: &Built) -> Result<Box<dyn Recorder>, Box<dyn Error>> {
        let out = BufWriter::new(File::create(path)?);
        Ok(match self {
            Self::Joints => Box::new(Joints::new(out, body)?),
            Self::Wav => {
                let format = hound::SampleFormat::Int;
                let spec = hound::WavSpec {
                    channels: 1,
                    sample_rate: SAMPLE_RATE,
                    bits_per_sample: 16,
                    sample_format: format,
                };
                Box::new(hound::WavWriter::new(out, spec)?)
            }
            Self::Trace => Box::new(TraceWriter::new(out, setup, body.clone())?),
            Self::BmlFeedback => Box::new(BmlFeedback::new(out)),
        })
    }
}

struct Joints {
    writer: csv::Writer<Out>,
    count: usize,
    cell: String,
}

impl Joints {
    fn new(out: Out, body: &Body) -> csv::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(std::iter::once("t").chain(body.joints().iter().map(|joint| &*joint.name)))?;
        Ok(Self { writer, count: body.joints().len(), cell: String::new() })
    }
}

impl Recorder for Joints {
    fn event(&mut self, time: f64, event: Event<'_>) -> Written {
        let Event::Setpoints(setpoints) = event else { return Ok(()) };
        // Eight decimals, so that accelerations can be had from differences at up to 1000 Hz.
        for value in std::iter::once(&time).chain(&setpoints.positions[..self.count]) {
            self.cell.clear();
            write!(self.cell, "{:.8}", if value.abs() < 5e-9 { 0.0 } else { *value })?;
            self.writer.write_field(&self.cell)?;
        }
        Ok(self.writer.write_record(None::<&[u8]>)?)
    }

    fn finish(mut self: Box<Self>) -> Written {
        Ok(self.writer.flush()?)
    }
}

impl Recorder for hound::WavWriter<Out> {
    fn sound(&mut self, samples: &[i16]) -> Written {
        if self.len() as usize + samples.len() > (u32::MAX as usize - 64) / 2 {
            return Err("the run is longer than a WAV file can hold".into());
        }
        Ok(samples.iter().try_for_each(|&sample| self.write_sample(sample))?)
    }

    fn finish(self: Box<Self>) -> Written {
        Ok(self.finalize()?)
    }
}

impl Recorder for TraceWriter<Out> {
    fn event(&mut self, time: f64, event: Event<'_>) -> Written {
        Ok(self.record(time, event)?)
    }

    fn finish(self: Box<Self>) -> Written {
        Ok(TraceWriter::finish(*self)?.flush()?)
    }
}
