//! `fx`: sounds and particles.

use glam::Vec3;
use pitlane_sim::{BikeId, Color, Cue, Event, Noise};

use crate::bind::Access::Write;
use crate::bind::record::declare as record;
use crate::bind::{Holder, Int, Num, Topic};
use crate::lua::{Checked, Cx};

record! {
    /// How a sound is played.
    SoundOptions {
        /// Where it comes from. Without this it is heard everywhere.
        position: Option<Vec3>,
        /// The only bike whose rider hears it.
        to: Option<BikeId>,
        /// A factor.
        volume: Num<0, 2> = 1,
        /// A factor.
        pitch: Num<0, 4> = 1,
    }
}

record! {
    /// A spray of sparks.
    Burst {
        /// Where they start.
        position: Vec3,
        /// Their colour.
        color: Color = "#ffffff",
        /// How many.
        count: Int<1, 200> = 16,
        /// How fast they fly, in m/s.
        speed: Num<0, 200> = 8,
        /// Of each, in metres.
        size: Num<0, 20> = 0.3,
        /// In seconds.
        lifetime: Num<0, 10> = 0.5,
    }
}

record! {
    /// A flash with fire, a shock ring and smoke.
    Blast {
        /// Its centre.
        position: Vec3,
        /// Its colour.
        color: Color = "#ff9030",
        /// In metres.
        radius: Num<0, 100> = 4,
    }
}

pub(super) fn topic() -> Topic {
    let mut api = Topic::new("fx", Holder::Table, "Sounds and particles. They never change the race.");
    api.function(
        Write,
        "sound(sound, options)",
        "Plays a built-in sound, or a WAV or Ogg file of the mod such as \"sounds/pop.wav\".",
        |cx: Cx, sound: Noise, options: Option<SoundOptions>| {
            let SoundOptions { position, to, volume, pitch } =
                options.unwrap_or(SoundOptions { position: None, to: None, volume: Num(1.0), pitch: Num(1.0) });
            cue(cx, Cue::Sound { sound, position, to, volume: volume.f32(), pitch: pitch.f32() })
        },
    );
    super::music::add(&mut api);
    api.function(Write, "burst(options)", "Sprays sparks.", |cx: Cx, burst: Burst| {
        let Burst { position, color, count, speed, size, lifetime } = burst;
        cue(
            cx,
            Cue::Burst {
                position,
                color,
                count: count.0,
                speed: speed.f32(),
                size: size.f32(),
                lifetime: lifetime.f32(),
            },
        )
    });
    api.function(
        Write,
        "blast(options)",
        "Shows an explosion, which shakes a camera near it.",
        |cx: Cx, blast: Blast| {
            cue(cx, Cue::Blast { position: blast.position, color: blast.color, radius: blast.radius.f32() })
        },
    );
    api
}

pub(super) fn cue(cx: Cx, cue: Cue) -> Checked<()> {
    cx.charge(10);
    cx.world_mut().emit(Event::Cue(cue));
    Ok(())
}
