//! `pitlane music`.

use crate::cli::args::MusicArgs;
use crate::cli::outputs::SOUND;
use crate::client::sound::composer::{compose, menu_tune};
use crate::client::sound::{RATE, RISEN};
use crate::common::launch::{load, selection};
use crate::common::terminal::{self, Outcome};

pub(crate) fn run(args: &MusicArgs) -> Outcome {
    let tune = match &args.theme {
        Some(name) => {
            let scripts = load(&selection(args.mods.only()))?;
            terminal::fail_if(!scripts.errors().is_empty())?;
            let catalog = scripts.catalog();
            let themes = catalog.map_or(&[][..], |catalog| catalog.themes());
            let theme = themes.iter().find(|theme| theme.id == *name || theme.id == format!("base:{name}"));
            let unknown = || {
                format!(
                    "there is no theme `{name}`; there are {}",
                    Vec::from_iter(themes.iter().map(|it| &*it.id)).join(", ")
                )
            };
            theme.ok_or_else(unknown)?.tune.clone().ok_or(format!("the theme `{name}` has no `tune`"))?
        }
        None => menu_tune(),
    };
    let (stems, rate) = (compose(&tune), if args.last_lap { (f64::from(RATE) * RISEN) as u32 } else { RATE });
    let frames = stems.main.iter().zip(&stems.rise).map(|(main, rise)| *main + *rise * f32::from(args.last_lap));
    let spec =
        hound::WavSpec { channels: 2, sample_rate: rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut file = std::io::Cursor::new(Vec::new());
    let write = || {
        let mut wav = hound::WavWriter::new(&mut file, spec)?;
        frames.flat_map(|frame| frame.to_array()).try_for_each(|sample| wav.write_sample((sample * 32767.0) as i16))?;
        wav.finalize()
    };
    write().map_err(|error| error.to_string())?;
    SOUND.write(&args.output, file.into_inner())?;
    terminal::result(format_args!("{}: {:.1} s", args.output.display(), stems.main.len() as f32 / rate as f32));
    Ok(())
}
