//! The definition of a theme.

use glam::Vec3;
use pitlane_sim::{Color, theme};

use super::kind::{Definition, Params};
use super::name_or;
use super::scenery::{Material, Piece, filled};
use crate::bind::record::declare as record;
use crate::bind::record::refuse;
use crate::bind::{Entries, Growing, Int, MusicFile, Num, OrUsual, PictureFile};
use crate::lua::Checked;

const MAX_PIECES: usize = 200;
const MAX_MATERIALS: usize = 64;
const MAX_PROFILE: usize = 8;

record! {
    /// What is overhead.
    Sky {
        /// Low down. The distance fades into it.
        horizon: Color = "#bfe1fc",
        /// High up.
        zenith: Color = "#2472e4",
        /// The horizon on the sun's side; by default the same as elsewhere.
        glare: Option<Color>,
        /// In place of all else here: a panorama, all the way round from left to right and from straight up to straight down.
        image: Option<PictureFile>,
        /// How bright they are.
        stars: Num<0, 1> = 0,
        /// How much of the sky they cover.
        clouds: Num<0, 1> = 0.4,
        /// Their sunlit edges.
        cloud_color: Color = "#ffffff",
        /// Their middles.
        cloud_shade: Color = "#cfdbf5",
    }
}

record! {
    /// Music that the game composes and plays: 32 bars that go round, and rise on the last lap.
    Tune {
        /// Beats a minute.
        tempo: Num<80, 190> = 128,
        /// Its home note, in semitones above A.
        key: Int<0, 11> = 0,
        /// False is major.
        minor: bool = true,
        /// A step of the scale for each bar, from 1 to 7, round and round. By default `{ 1, 6, 3, 7 }`.
        chords: Option<Vec<Int<1, 7>>>,
        /// How busy the drums and the bass are.
        energy: Num<0, 1> = 0.7,
        /// Another number gives another melody.
        seed: Int<0, 1_000_000> = 1,
    }
}

impl Tune {
    fn spec(&self) -> theme::Tune {
        let chords = self.chords.as_ref().filter(|chords| !chords.is_empty());
        filled!(theme::Tune {
            beats_a_minute: self.tempo.f32(),
            key: self.key.0,
            is_minor: self.minor,
            chords: chords.map_or(theme::Tune::default().chords, |all| all.iter().take(32).map(|it| it.0).collect()),
            energy: self.energy.f32(),
            seed: self.seed.0,
        })
    }
}

record! {
    /// The light.
    Sun {
        /// Towards it; by default about 40° up.
        direction: Option<Vec3>,
        /// Its colour.
        color: Color = "#fff0d6",
        /// 0 leaves only the light from all round.
        strength: Num<0, 4> = 1.25,
        /// The light from above, which is all that shadows get.
        sky_light: Color = "#8ca5c9",
        /// The light from below.
        ground_light: Color = "#7d858c",
    }
}

record! {
    /// The haze of distance.
    Fog {
        /// The metres at which half of a thing's colour is left.
        distance: Num<10, 1_000_000> = 900,
        /// By default the horizon's.
        color: Option<Color>,
    }
}

record! {
    /// Rain, snow, sparks or whatever else drifts through the air.
    Weather {
        /// Of each speck.
        color: Color = "#ffffff",
        /// 1 is solid.
        opacity: Num<0, 1> = 0.8,
        /// How much they shine by themselves.
        glow: Num<0, 1> = 0,
        /// How many there are within 25 m of the camera.
        count: Int<1, 20_000> = 1000,
        /// Metres across.
        size: Num<0, 2> = 0.1,
        /// Metres along its way, for a streak.
        length: Num<0, 10> = 0,
        /// In m/s; by default they sink at 2.
        velocity: Option<Vec3>,
    }
}

record! {
    /// The sea, which lies 7 m below the lowest road.
    Water {
        /// Where it is deep.
        color: Color = "#0069ab",
        /// Where it is not.
        shallows: Color = "#00bdc6",
        /// How much it shines by itself, in place of mirroring the sky.
        glow: Num<0, 1> = 0,
        /// True shows the sky below too.
        hidden: bool = false,
    }
}

record! {
    /// The land round the road. Its shape comes from these and the track's `seed`.
    Ground {
        /// Of low land.
        color: Color = "#6cc044",
        /// Of high land; by default the same.
        high: Option<Color>,
        /// Just above the water; by default the same.
        shore: Option<Color>,
        /// Of steep slopes.
        cliff: Color = "#a8917e",
        /// Multiplies the colours of all but the cliffs.
        material: OrUsual<Material>,
        /// The same for the cliffs, upright.
        cliff_material: OrUsual<Material>,
        /// Metres from the lowest hollow to the highest hill, near the road.
        hills: Num<0, 1000> = 45,
        /// The same of the mountains that are added further out.
        peaks: Num<0, 5000> = 330,
        /// Raises all of it by this many metres. At 0 about half is under water.
        lift: Num<-1000, 1000> = 0,
        /// The height of steps with sheer sides.
        terraces: Num<0, 500> = 0,
        /// It is cut off level at this height above the water.
        top: Num<0, 10_000> = 10_000,
        /// How steeply it may rise away from the road.
        slope: Num<0, 10> = 0.6,
        /// True leaves only the water.
        hidden: bool = false,
    }
}

record! {
    /// The lights, kerbs and frames of the course.
    Trim {
        /// The strips along the road and its walls.
        light: Color = "#20e0ff",
        /// The same on the outside of a corner.
        warning: Color = "#ffb020",
        /// The gantry, the supports and the backs of walls.
        frame: Color = "#e4e8ee",
        /// Every second stone of a corner's kerbs.
        kerb: Color = "#e43948",
        /// The others.
        kerb_gap: Color = "#dddddd",
        /// How much of the strips' light falls on the road.
        spill: Num<0, 1> = 0.1,
        /// The wall's face from its foot to its strip, in up to 8 points: x is metres outwards, and y up. It is only drawn so.
        profile: Option<Vec<Vec3>>,
    }
}

definition! {
    /// The world round a track. It never changes a race. The first one defined is for tracks that name none.
    ThemeDef {
        /// Shown in the editor.
        name: Option<String>,
        /// By default a blue one.
        sky: OrUsual<Sky>,
        /// By default that of an afternoon.
        sun: OrUsual<Sun>,
        /// By default a light one.
        fog: OrUsual<Fog>,
        /// By default none.
        weather: Option<Weather>,
        /// By default a warm sea.
        water: OrUsual<Water>,
        /// By default green hills.
        ground: OrUsual<Ground>,
        /// By default plain grey.
        road: Option<Material>,
        /// An arena's; by default the road's.
        floor: Option<Material>,
        /// The side that faces the road.
        wall: OrUsual<Material>,
        /// By default white, with cyan lights.
        trim: OrUsual<Trim>,
        /// Up to 200 kinds.
        scenery: Option<Entries<Piece>>,
        /// For a patch, which keeps the scenery that there is and puts these before it.
        more_scenery: Option<Growing<Piece>>,
        /// A WAV or Ogg file of the mod, which plays unless `fx.music` has asked for another.
        music: Option<MusicFile>,
        /// What plays without `music`. By default nothing does.
        tune: Option<Tune>,
    }
}

impl Definition for ThemeDef {
    type Spec = theme::Theme;

    /// It is given its whole id.
    fn spec(&self, id: &str) -> theme::Theme {
        let (Self { sky: OrUsual(sky), sun: OrUsual(sun), water: OrUsual(water), trim: OrUsual(trim), .. }, bare) =
            (self, theme::Theme::default());
        let road = self.road.as_ref().map_or(bare.road, Material::spec);
        filled!(theme::Theme {
            id: id.to_owned(),
            name: name_or(&self.name, id),
            sky: filled!(theme::Sky {
                horizon: sky.horizon,
                zenith: sky.zenith,
                glare: sky.glare,
                image: sky.image.map(|file| file.0),
                stars: sky.stars.f32(),
                clouds: sky.clouds.f32(),
                cloud_colors: [sky.cloud_color, sky.cloud_shade],
            }),
            sun: filled!(theme::Sun {
                direction: sun.direction.and_then(Vec3::try_normalize).unwrap_or(bare.sun.direction),
                color: sun.color,
                strength: sun.strength.f32(),
                ambient: [sun.ground_light, sun.sky_light],
            }),
            fog: self.fog.0.distance.f32(),
            fog_color: self.fog.0.color,
            weather: self.weather.as_ref().map(Weather::spec),
            water: (!water.hidden)
                .then(|| filled!(theme::Water { colors: [water.color, water.shallows], glow: water.glow.f32() })),
            ground: (!self.ground.0.hidden).then(|| self.ground.0.spec()),
            floor: self.floor.as_ref().map_or_else(|| road.clone(), Material::spec),
            road: road,
            wall: self.wall.0.spec(),
            trim: filled!(theme::Trim {
                light: trim.light,
                warning: trim.warning,
                frame: trim.frame,
                kerbs: [trim.kerb_gap, trim.kerb],
                spill: trim.spill.f32(),
                profile: trim
                    .profile
                    .as_ref()
                    .map_or(bare.trim.profile, |all| all.iter().map(|it| it.truncate()).collect()),
            }),
            scenery: self.pieces().map(Piece::spec).collect(),
            music: self.music.clone().and_then(|file| file.0),
            tune: self.tune.as_ref().map(Tune::spec),
        })
    }

    fn check(&self) -> Checked<()> {
        let parts = self.pieces().flat_map(|piece| Entries::of(&piece.parts));
        if self.pieces().count() > MAX_PIECES {
            refuse("scenery", format!("it is over the limit of {MAX_PIECES} pieces"))
        } else if parts.filter(|part| part.material.is_some()).count() > MAX_MATERIALS {
            refuse("scenery", format!("it is over the limit of {MAX_MATERIALS} parts with a material"))
        } else if self.trim.0.profile.as_ref().is_some_and(|points| !(2..=MAX_PROFILE).contains(&points.len())) {
            refuse("trim", format!("key `profile`: expected 2 to {MAX_PROFILE} points"))
        } else {
            Ok(())
        }
    }
}

impl ThemeDef {
    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.more_scenery.iter().flat_map(|more| &more.0).chain(Entries::of(&self.scenery))
    }
}

impl Weather {
    fn spec(&self) -> theme::Weather {
        filled!(theme::Weather {
            color: self.color,
            opacity: self.opacity.f32(),
            glow: self.glow.f32(),
            count: self.count.0,
            size: self.size.f32(),
            length: self.length.f32(),
            velocity: self.velocity.unwrap_or(Vec3::Z * -2.0),
        })
    }
}

impl Ground {
    fn spec(&self) -> theme::Ground {
        filled!(theme::Ground {
            colors: [self.shore.unwrap_or(self.color), self.color, self.high.unwrap_or(self.color), self.cliff],
            material: self.material.0.spec(),
            cliffs: self.cliff_material.0.spec(),
            hills: self.hills.f32(),
            peaks: self.peaks.f32(),
            lift: self.lift.f32(),
            terraces: self.terraces.f32(),
            top: self.top.f32(),
            slope: self.slope.f32(),
        })
    }
}
