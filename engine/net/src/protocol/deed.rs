//! What the server and every client do alike to a race, so that all of them run the same one.

use std::sync::Arc;

use pitlane_script::{Baggage, Game, ModSet, Options, Scripts, Session};
use pitlane_sim::{BikeId, Seat, Terrain};
use pitlane_track::{Course, TrackFile};

/// Something that is done to a race between two ticks.
#[derive(Clone)]
pub(crate) enum Deed {
    Mods(ModSet),
    Track(Arc<Terrain>),
    /// The same with its source, for keeping: a terrain is a hundred times the size of its file.
    TrackFile(String, Arc<TrackFile>),
    Console {
        me: BikeId,
        mod_id: String,
        line: String,
    },
    Seat {
        bike: BikeId,
        seat: Option<Seat>,
    },
}

impl Deed {
    /// Whatever fails here has failed in the same way for everybody.
    pub(crate) fn repeat(self, session: &mut Session) {
        match self {
            Self::Mods(mods) => session.repeat_reload(mods),
            Self::Track(terrain) => session.move_onto(terrain),
            Self::TrackFile(source, file) => {
                let course = Course::new(&source, TrackFile::clone(&file));
                course.into_iter().for_each(|course| session.move_onto(Arc::new(Terrain::new(course))));
            }
            Self::Console { me, mod_id, line } => _ = session.console_as(me, &mod_id, &line),
            Self::Seat { bike, seat } => _ = session.seat(bike, seat),
        }
    }
}

pub(crate) fn begin(
    mods: &ModSet,
    terrain: &Arc<Terrain>,
    options: &Options,
    seats: &[Seat],
    baggage: &Baggage,
) -> Result<Game, String> {
    if !options.is_in_range() {
        return Err("the race's options are out of range".into());
    }
    Game::with_baggage(Scripts::load(mods), terrain.clone(), options, seats, baggage).map_err(|error| error.to_string())
}
