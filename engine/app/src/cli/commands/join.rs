//! `pitlane join --autopilot`: a client without a window.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pitlane_files::describe_size;
use pitlane_net::{Autopilot, Progress};
use pitlane_sim::TICK_RATE;
use serde_json::json;

use crate::cli::results;
use crate::common::terminal::{self, Outcome};
use crate::common::wording::rounded;
use crate::online::hosting::say;
use crate::online::visit::{Call, Visit};

pub(crate) fn run(call: &Call, as_json: bool) -> Outcome {
    let (mut visit, mut rider) = (Visit::new(call, call.dial()?, true), Autopilot::default());
    let (mut next_tick, mut told) = (Instant::now(), Told::default());
    static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed)).map_err(|error| error.to_string())?;
    while visit.client.ending().is_none() && !IS_INTERRUPTED.load(Ordering::Relaxed) {
        next_tick = (next_tick + Duration::from_secs(1) / TICK_RATE).max(Instant::now());
        std::thread::sleep(next_tick.saturating_duration_since(Instant::now()));
        visit.step(&mut rider);
        told.bring_up_to_date(&mut visit, as_json);
    }
    let (client, words) = (&visit.client, visit.last_words().unwrap_or_else(|| "stopped".into()));
    let errors = client.race().and_then(|race| race.confirmed()).map(|race| race.all_errors()).unwrap_or_default();
    if let Some((stats, confirmed)) =
        client.race().and_then(|race| Some((race.stats(), race.confirmed()?))).filter(|_| as_json)
    {
        let (mut results, (sent, received)) =
            (results::to_json(confirmed, &errors, visit.replay.as_deref()), visit.traffic());
        results["net"] = json!({
            "rtt_ms": rounded(client.round_trip().as_secs_f64() * 1000.0), "sent_bytes": sent, "received_bytes": received,
            "downloaded_bytes": client.downloaded(), "desyncs": stats.desyncs, "inputs": stats.inputs,
            "late_inputs": stats.late_inputs, "correction_p99_m": stats.correction(0.99),
        });
        terminal::json(&results);
    }
    if client.ending().is_some_and(|ending| ending.is_fault) {
        return Err(format!("{}: {words}", call.invitation.address).into());
    }
    terminal::note(words);
    terminal::fail_if(!errors.is_empty())
}

/// What the terminal has been told, so that it hears each thing once.
#[derive(Default)]
struct Told {
    is_downloading: bool,
    /// By the race's number.
    riding: Option<u32>,
    results: Option<u32>,
}

impl Told {
    fn bring_up_to_date(&mut self, visit: &mut Visit, as_json: bool) {
        let client = &mut visit.client;
        terminal::notices(&client.take_notices());
        client.take_chat().iter().for_each(|remark| terminal::note(say(remark)));
        let size = if let Progress::Downloading(_, size @ 1..) = client.progress() { Some(size) } else { None };
        if let Some(size) = size.filter(|_| !self.is_downloading) {
            terminal::note(format_args!("downloading the server's mods: {}", describe_size(size as usize)));
        }
        self.is_downloading = size.is_some();
        let Some((race, confirmed)) = client.race().and_then(|race| Some((race, race.confirmed()?))) else { return };
        if client.progress() == Progress::Ready
            && (race.bike().is_some() || confirmed.now() > 0)
            && self.riding.replace(race.number()) != self.riding
        {
            let part = race.bike().map_or("watching".to_owned(), |bike| format!("riding bike {}", bike.0));
            terminal::note(format_args!("{part} from tick {}", confirmed.now()));
        }
        if race.has_ended() && self.results.replace(race.number()) != self.results && !as_json {
            results::table(confirmed);
        }
    }
}
