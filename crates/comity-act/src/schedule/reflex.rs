//! Carries out the actions that are routed to the robot's own context, and take no time.

use comity_frame::driver::{Command, Goal};
use comity_frame::output::{ExecutionCommand, Started};
use comity_frame::primitive::SetAutonomy;
use comity_frame::{Channel, Feedback, Reason};
use serde_json::json;

use super::performance::Performance;
use super::{Alarm, Scheduler};
use crate::Step;
use crate::action::Effect;
use crate::intent::Reflex;
use crate::realize::HUSH;
use crate::route::{ActionKind, Destination};
use crate::stage::Stage;

impl Scheduler {
    pub(super) fn react(&mut self, performance: &mut Performance, reflex: Reflex, stage: &mut Stage) {
        let (action, id) = (performance.intent.action.clone(), performance.ticket.id.clone());
        let (number, priority) = (performance.number, performance.intent.priority);
        performance.started_at = stage.now;
        performance.emit(Feedback::ActionStarted(Started { action: action.clone(), plan: Vec::new() }), stage);
        let speakers = self.running.iter_mut().filter(|other| other.intent.priority <= priority && other.is_speaking());
        let (mut destination, mut result) = (Destination::Context, None);
        match reflex {
            Reflex::EmergencyStop => self.emergency_stop(stage),
            Reflex::Stop => {
                self.stop_each(
                    |other| other.number < number && other.intent.priority <= priority,
                    Reason::Stopped,
                    Some(&id),
                    stage,
                );
            }
            Reflex::PauseSpeech(seconds) => {
                for speaker in speakers.filter(|speaker| speaker.paused_since.is_none()) {
                    speaker.pause(stage.now);
                    speaker.is_hushed = true;
                    stage.decide(&speaker.ticket, Step::Schedule, format!("Paused by {id}."));
                    self.alarms.extend(
                        seconds
                            .map(|seconds| (stage.now + stage.clock.nearest(seconds), speaker.number, Alarm::Resume)),
                    );
                }
            }
            Reflex::ResumeSpeech => speakers.filter(|speaker| speaker.is_hushed).for_each(|speaker| {
                speaker.resume(stage.now);
                stage.decide(&speaker.ticket, Step::Schedule, format!("Resumed by {id}."));
            }),
            Reflex::LowerVolume(seconds) => {
                stage.temper.hush(stage.world.now + seconds);
                speakers.for_each(|speaker| speaker.lower_volume(stage));
            }
            Reflex::SetAutonomy(level) => {
                destination = stage.rules.route(ActionKind::SetAutonomy);
                // A driver is told as well. The guard's own level is never left to a driver.
                if let Destination::Driver(driver) = &destination {
                    let (goal, command) = (stage.next_number(), Goal::SetAutonomy(SetAutonomy { level }));
                    let frame = ExecutionCommand { action, driver: driver.clone(), goal, command: command.clone() };
                    performance.emit(Feedback::ExecutionCommand(frame), stage);
                    stage.outbox.commands.push(Command::Goal { goal, driver: driver.clone(), command });
                }
                stage.world.set_autonomy("request".into(), level);
                self.review(stage);
            }
            Reflex::QueryCapabilities => {
                let names = |channels: comity_frame::Channels| channels.iter().map(Channel::name).collect::<Vec<_>>();
                result = Some(json!({
                    "autonomy": stage.world.autonomy(),
                    "battery": stage.world.battery,
                    "usable": names(stage.body.channels - stage.barred()),
                    "unusable": names(stage.body.channels & stage.barred()),
                    "capabilities": stage.body.capabilities,
                }));
            }
        }
        let note = match destination {
            Destination::Context => "Routed to the robot's own context.".into(),
            Destination::Driver(driver) => {
                format!("Routed to the driver {driver}, as well as the robot's own context.")
            }
        };
        stage.decide(&performance.ticket, Step::Route, note);
        performance.succeed(result, stage);
    }

    pub(crate) fn emergency_stop(&mut self, stage: &mut Stage) {
        stage.is_stopped = true;
        self.stop_each(|_| true, Reason::EmergencyStop, None, stage);
        stage.mixer.clear_resting();
        stage.resting_look = None;
        stage.outbox.commands.push(Command::EmergencyStop { channels: stage.body.on_stop.clone() });
    }
}

impl Performance {
    fn is_speaking(&self) -> bool {
        self.plan.parts.iter().any(|part| part.is_speech() && !part.is_over)
    }

    fn lower_volume(&mut self, stage: &mut Stage) {
        for part in self.plan.parts.iter_mut().filter(|part| !part.is_over) {
            if let Effect::Audio(audio) = &mut part.action.effect {
                audio.volume *= HUSH;
                let volume = audio.volume;
                part.command(Goal::SetVolume { volume }, &self.ticket, stage);
            }
        }
        stage.decide(&self.ticket, Step::Realize, format!("It was asked to lower its voice: volume × {HUSH:.2}."));
    }
}
