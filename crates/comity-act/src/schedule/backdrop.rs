//! The picture and the lights of the resting state, which come back whenever no action shows its own.

use comity_frame::driver::{Command, Goal};
use comity_frame::output::ExecutionCommand;
use comity_frame::{Channel, Channels, Feedback, Name};

use crate::action::Resting;
use crate::stage::Stage;

/// The screen's, then the lights'.
#[derive(Default)]
pub(crate) struct Backdrops([Option<Backdrop>; 2]);

pub(super) struct Backdrop {
    /// It lasts as long as this part of the resting state.
    pub resting: Resting,
    pub action: Name,
    pub driver: Name,
    pub command: Goal,
    /// Its goal, while the driver has it.
    pub shown: Option<u64>,
}

pub(super) fn channel_of(command: &Goal) -> Channel {
    if matches!(command, Goal::Lights(_)) { Channel::Lights } else { Channel::Screen }
}

impl Stage {
    pub(super) fn keep_backdrop(&mut self, backdrop: Backdrop) {
        let place = usize::from(channel_of(&backdrop.command) == Channel::Lights);
        self.backdrops.0[place] = Some(backdrop);
    }

    /// `covered` are the channels on which an action shows something now.
    pub(super) fn show_backdrops(&mut self, covered: Channels) {
        let mut backdrops = std::mem::take(&mut self.backdrops);
        for backdrop in backdrops.0.iter_mut().flatten() {
            let channel = channel_of(&backdrop.command);
            if covered.contains(channel) {
                backdrop.shown = None;
            } else if self.barred().contains(channel) {
                backdrop.hide(self);
            } else if backdrop.shown.is_none() {
                let goal = *backdrop.shown.insert(self.next_number());
                backdrop.send(goal, backdrop.command.clone(), self);
            }
        }
        self.backdrops = backdrops;
    }

    pub(super) fn drop_backdrops(&mut self, is_meant: impl Fn(Resting) -> bool) {
        for place in 0..self.backdrops.0.len() {
            if let Some(mut backdrop) = self.backdrops.0[place].take_if(|backdrop| is_meant(backdrop.resting)) {
                backdrop.hide(self);
            }
        }
    }

    /// Back to the body's own rest, with nothing shown.
    pub(crate) fn clear_resting(&mut self) {
        self.mixer.clear_resting();
        self.resting_look = None;
        self.drop_backdrops(|_| true);
    }
}

impl Backdrop {
    fn hide(&mut self, stage: &mut Stage) {
        if let Some(goal) = self.shown.take() {
            self.send(goal, Goal::Cancel, stage);
        }
    }

    /// The request that set it has ended, so the frame names none.
    fn send(&self, goal: u64, command: Goal, stage: &mut Stage) {
        let (action, driver) = (self.action.clone(), self.driver.clone());
        let frame = ExecutionCommand { action, driver: driver.clone(), goal, command: command.clone() };
        stage.emit(None, Feedback::ExecutionCommand(frame));
        stage.outbox.commands.push(Command::Goal { goal, driver, command });
    }
}
