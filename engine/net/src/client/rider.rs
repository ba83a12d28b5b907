//! Whoever rides a client's bike, and watches its race.

use pitlane_script::Game;
use pitlane_sim::{BikeId, Event, Input};

use super::prediction::Prediction;

pub trait Rider {
    /// For the tick after the one that the predicted game is at.
    fn input(&mut self, predicted: &Game, bike: BikeId) -> Input;

    /// After each predicted tick that is run for the first time. Every event comes once, however often its tick is run.
    fn observe(&mut self, _prediction: &Prediction, _events: &[Event]) {}

    /// After each tick of the confirmed game, once that has caught up.
    fn confirm(&mut self, _confirmed: &Game, _events: &[Event]) {}
}

/// The AI, which goes by the predicted game.
#[derive(Default)]
#[non_exhaustive]
pub struct Autopilot;

impl Rider for Autopilot {
    fn input(&mut self, predicted: &Game, bike: BikeId) -> Input {
        predicted.suggest(bike)
    }
}
