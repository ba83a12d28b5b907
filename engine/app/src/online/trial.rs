//! What `check` does to see that a mod works online: a race against a server, over a bad made-up network.

use std::sync::Arc;
use std::time::Duration;

use pitlane_mods::ENTRY;
use pitlane_net::{Autopilot, Conditions, Lab, Plan, Rules, Server};
use pitlane_script::{Mod, ModSet, Notice, Options, Report, Scripts};
use pitlane_sim::Terrain;
use pitlane_track::owner_of;

const SECONDS: f64 = 14.0;

/// A warning for what goes wrong only there, in the mod's own mode or else the usual one.
pub(crate) fn race_online(source: &Mod, mods: &ModSet) -> Option<Notice> {
    let scripts = Scripts::load(mods);
    let modes = &scripts.catalog()?.modes;
    let mode = modes.iter().find(|mode| owner_of(mode.id()) == source.id()).unwrap_or(&modes[0]);
    let name = mode.track.as_deref().or_else(|| scripts.mods().flat_map(Mod::tracks).next())?;
    let course = pitlane_mods::find_track(name, Some(mode.id()), scripts.mods()).ok()?;
    let options = Options { seed: 1, mode: Some(mode.id().to_owned()), ..Options::default() };
    let mut lab = Lab::new(
        Server::new(Rules::default(), Plan::new(mods.clone(), Arc::new(Terrain::new(course)), options)).ok()?,
        1,
    );
    let conditions = Conditions::new(Duration::from_millis(150), Duration::from_millis(30), 0.05);
    lab.join("Player", conditions, Box::new(Autopilot::default()));
    lab.run_for(SECONDS);

    let client = &lab.stations[0].client;
    let guessed = client.race().and_then(|race| race.prediction()).map(|it| it.game().all_errors()).unwrap_or_default();
    let real = lab.server.current().all_errors();
    let report = match (client.ending(), guessed.into_iter().find(|it| !real.iter().any(|real| real.is_same_fault(it))))
    {
        (Some(ending), _) => Report::new(source, ENTRY, None, format!("online, a player was lost: {}", ending.reason)),
        (None, error) => {
            let error = error.filter(|error| error.mod_id == source.id())?;
            let message = format!("online, this fails in the predicted game, and so spoils it: {}", error.message);
            Report { hook: error.hook, ..Report::new(source, &error.file, error.line, message) }
        }
    };
    Some(Notice::Warning(report))
}
