//! What a theme's surfaces and scenery are made of.

use glam::{Vec2, Vec3};
use pitlane_assets::Name;
use pitlane_sim::Color;
use pitlane_sim::theme::{self, Form, Place};

use crate::bind::record::declare as record;
use crate::bind::record::refuse;
use crate::bind::{Entries, Int, ModelFile, Num, OneOrMore, PictureFile, check_clip, choice};
use crate::lua::{Checked, Cx};

/// How many times over a material's marks may paint it, with a mark counted once for each of its points.
const MAX_COATS: f32 = 200.0;
const MAX_STROKES: usize = 10_000;
const MAX_TRIANGLES: usize = 20_000;

/// Builds one of the simulation's types, which may gain fields.
macro_rules! filled {
    ($type:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut it = <$type>::default();
        ($(it.$field,)*) = ($($value,)*);
        it
    }};
}
pub(super) use filled;

choice!(Place);

record! {
    /// A tile that covers a surface again and again: a colour or a picture, with marks painted over it. It starts out white.
    Material {
        /// It multiplies the texture.
        color: Color = "#ffffff",
        /// A PNG or JPEG file of the mod.
        texture: Option<PictureFile>,
        /// In metres. A road stretches the tile to its own width.
        width: Num<0, 1000> = 8,
        /// In metres; by default its width. On a road this runs along it, and a wall stretches it to its own height.
        height: Option<Num<0, 1000>>,
        /// How mottled it is.
        grain: Num<0, 1> = 0,
        /// How much it shines in the sun.
        gloss: Num<0, 1> = 0.2,
        /// Painted in this order.
        marks: Option<Entries<Mark>>,
    } then Material::check
}

record! {
    /// A line or a patch on a material. What leaves the tile comes in again on the other side.
    Mark {
        /// In metres: x from the tile's left, and y from its top, which on a road is ahead.
        points: Vec<Vec3>,
        /// Of a line through the points, or of a dot at a single one. Without this they outline a patch.
        width: Option<Num<0, 1000>>,
        /// Of several, each copy gets one by chance.
        color: OneOrMore<Color> = "#ffffff",
        /// 1 hides what is under it.
        opacity: Num<0, 1> = 1,
        /// How much it shines by itself.
        glow: Num<0, 1> = 0,
        /// How many there are.
        copies: Int<1, 1000> = 1,
        /// From each copy to the next.
        step: Option<Vec3>,
    } then Mark::check
}

impl Mark {
    fn check(&self, _: Cx) -> Checked<()> {
        match (self.points.len(), self.width) {
            (0, _) | (1 | 2, None) => refuse("points", "a patch needs three or more, and a line needs a `width`"),
            _ => Ok(()),
        }
    }
}

impl Material {
    fn size(&self) -> Vec2 {
        Vec2::new(self.width.f32(), self.height.unwrap_or(self.width).f32()).max(Vec2::splat(0.01))
    }

    fn check(&self, _: Cx) -> Checked<()> {
        if self.width.0 == 0.0 || self.height.is_some_and(|height| height.0 == 0.0) {
            return refuse(if self.width.0 == 0.0 { "width" } else { "height" }, "a tile needs more than 0 metres");
        }
        let (mut coats, mut strokes) = (0.0, 0);
        for mark in Entries::of(&self.marks) {
            let points = mark.points.iter().map(|point| point.truncate());
            let span = points.clone().fold(Vec2::MIN, Vec2::max) - points.fold(Vec2::MAX, Vec2::min);
            let count = mark.points.len() * mark.copies.0 as usize;
            let shares = (span + mark.width.map_or(0.0, Num::f32)) / self.size() + 0.01;
            (coats, strokes) = (coats + shares.element_product() * count as f32, strokes + count);
        }
        if coats > MAX_COATS || strokes > MAX_STROKES {
            let limit = format!("{MAX_STROKES} points, or of {MAX_COATS} times the tile's area");
            return refuse(
                "marks",
                format!("they are over the limit of {limit}; are they in metres, within its `width`?"),
            );
        }
        Ok(())
    }

    pub(super) fn spec(&self) -> theme::Material {
        let mark = |mark: &Mark| {
            filled!(theme::Mark {
                points: mark.points.iter().map(|point| point.truncate()).collect(),
                width: mark.width.map(Num::f32),
                colors: mark.color.0.clone(),
                opacity: mark.opacity.f32(),
                glow: mark.glow.f32(),
                copies: mark.copies.0,
                step: mark.step.unwrap_or_default().truncate(),
            })
        };
        filled!(theme::Material {
            color: self.color,
            texture: self.texture.map(|file| file.0),
            size: self.size(),
            grain: self.grain.f32(),
            gloss: self.gloss.f32(),
            marks: Entries::of(&self.marks).iter().map(mark).collect(),
        })
    }
}

record! {
    /// One solid of a piece of scenery, in metres from its foot: x to its front, y to its left, z up. It is one of a block, a
    /// ball, a rod and a sheet. Whatever reaches below the water ends there, so a leg may be as long as it likes.
    Part {
        /// The length, width and height of a block.
        block: Option<Vec3>,
        /// The same of a ball.
        ball: Option<Vec3>,
        /// The points that a rod runs through.
        rod: Option<Vec<Vec3>>,
        /// The corners of a sheet, which must all be in sight of the first.
        sheet: Option<Vec<Vec3>>,
        /// Moves it. A block or a ball has its centre here.
        at: Option<Vec3>,
        /// Of a rod, or one for each of its points.
        radius: OneOrMore<Num<0, 1000>> = 0.2,
        /// By default 5 round a rod, and 8 round a ball.
        sides: Option<Int<3, 32>>,
        /// Of several, each copy gets one by chance. Without any, it has its piece's.
        color: Option<OneOrMore<Color>>,
        /// How much it shines by itself.
        glow: Num<0, 1> = 0,
        /// Covers each face from its top left corner. Its colour multiplies the part's.
        material: Option<Material>,
        /// How many there are.
        copies: Int<1, 1000> = 1,
        /// From each copy to the next.
        step: Option<Vec3>,
        /// Degrees about the piece's upright, from each copy to the next.
        turn: Num<-360, 360> = 0,
        /// Each copy strays by up to this many metres. Parts with the same `at` stray together.
        jitter: Num<0, 100> = 0,
        /// Each copy bobs this many metres up, in a rhythm of its own. Parts with the same `at` bob together.
        bounce: Num<0, 10> = 0,
        /// True leaves it out at low quality.
        fine: bool = false,
    } then Part::check
}

impl Part {
    fn check(&self, _: Cx) -> Checked<()> {
        let forms = [self.block.is_some(), self.ball.is_some(), self.rod.is_some(), self.sheet.is_some()];
        match (&self.rod, &self.sheet, self.radius.0.len()) {
            _ if forms.iter().filter(|is_given| **is_given).count() != 1 => {
                Err("a part needs exactly one of `block`, `ball`, `rod` and `sheet`".into())
            }
            (Some(rod), ..) if rod.len() < 2 => refuse("rod", "it needs two points or more"),
            (Some(rod), _, radii) if radii != 1 && radii != rod.len() => {
                refuse("radius", format!("expected one, or one for each of the rod's {} points", rod.len()))
            }
            (_, Some(sheet), _) if sheet.len() < 3 => refuse("sheet", "it needs three corners or more"),
            _ => Ok(()),
        }
    }

    fn sides(&self) -> u32 {
        self.sides.map_or(if self.ball.is_some() { 8 } else { 5 }, |sides| sides.0)
    }

    fn triangles(&self) -> usize {
        let sides = self.sides() as usize;
        let round = self.rod.as_ref().map(|rod| rod.len() * sides * 2).or(self.ball.map(|_| sides * sides));
        round.or(self.sheet.as_ref().map(Vec::len)).unwrap_or(12) * self.copies.0 as usize
    }

    fn spec(&self) -> theme::Part {
        let radii = self.radius.0.iter().map(|radius| radius.f32()).cycle();
        let rod = self.rod.as_ref().map(|points| Form::Rod(points.iter().copied().zip(radii).collect()));
        let form = rod.or(self.sheet.clone().map(Form::Sheet)).or(self.ball.map(Form::Ball));
        filled!(theme::Part {
            form: form.unwrap_or(Form::Block(self.block.unwrap_or_default())),
            at: self.at.unwrap_or_default(),
            sides: self.sides(),
            colors: self.color.clone().map_or(Vec::new(), |colors| colors.0),
            glow: self.glow.f32(),
            material: self.material.as_ref().map(Material::spec),
            copies: self.copies.0,
            step: self.step.unwrap_or_default(),
            turn: self.turn.f32().to_radians(),
            jitter: self.jitter.f32(),
            bounce: self.bounce.f32(),
            fine: self.fine,
        })
    }
}

record! {
    /// One kind of scenery, and where its copies stand. Nothing can touch it. Earlier pieces have the first choice of places.
    Piece {
        /// A glTF file of the mod, in its own metres, standing on its origin.
        model: Option<ModelFile>,
        /// A clip that the model plays.
        animation: Option<String>,
        /// In place of a model.
        parts: Option<Entries<Part>>,
        /// For the model, and for the parts that have none. Of several, each copy gets one by chance.
        color: OneOrMore<Color> = "#ffffff",
        /// A factor on its size.
        scale: Num<0, 1000> = 1,
        /// Each copy is larger or smaller by up to this share.
        vary: Num<0, 1> = 0,
        /// It is scattered on level "land", the "shore", a "cliff" or the "water". Or it faces the road: round the "start"
        /// and an arena, along a "straight", outside a "corner", or all along each "edge". Or it stands "over" a straight,
        /// facing those who come, and is stretched as if it were made for a road 20 m wide.
        place: Place = "land",
        /// For what is scattered: copies on each hectare.
        density: Num<0, 500> = 2,
        /// In place of `density`, for a landmark: there are this many at most, facing the road.
        count: Option<Int<1, 1000>>,
        /// Metres from the road's edge. What is scattered keeps at least this much clear.
        near: Num<0, 440> = 2,
        /// What is scattered is at most this far from the road.
        far: Num<0, 440> = 240,
        /// By the road: metres from one place for it to the next.
        every: Num<2, 10_000> = 16,
        /// By the road: the share of those places that it takes. They come in runs.
        chance: Num<0, 1> = 1,
        /// For parts by the road: mirrors them on its right side, so that their y always points ahead.
        mirror: bool = false,
    } then Piece::check
}

impl Piece {
    fn check(&self, cx: Cx) -> Checked<()> {
        check_clip(cx, self.model.and_then(|file| file.0), self.animation.as_ref());
        match &self.parts {
            parts if parts.is_some() == self.model.is_some() => Err("a piece needs either a `model` or `parts`".into()),
            None if self.mirror => refuse("mirror", "only `parts` can be mirrored"),
            Some(_) if self.animation.is_some() => refuse("animation", "it is for a piece with a `model`"),
            Some(parts) if parts.0.is_empty() => refuse("parts", "there are none"),
            _ if self.scale.0 == 0.0 => refuse("scale", "at 0 it cannot be seen"),
            Some(parts) if parts.0.iter().map(Part::triangles).sum::<usize>() > MAX_TRIANGLES => {
                refuse("parts", format!("they are over the limit of {MAX_TRIANGLES} triangles"))
            }
            _ if self.near.0 >= self.far.0 && !self.place.is_by_the_road() => {
                refuse("near", format!("it leaves no room, since `far` is {}", self.far.0))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn spec(&self) -> theme::Piece {
        let is_broken = matches!(self.model, Some(ModelFile(None)));
        let stand_in = is_broken.then(|| {
            filled!(theme::Part {
                form: Form::Block(Vec3::splat(2.0)),
                at: Vec3::Z,
                colors: vec![Color([255, 0, 255])],
                copies: 1
            })
        });
        filled!(theme::Piece {
            model: self.model.and_then(|file| file.0),
            animation: self.animation.as_deref().map(Name::new),
            parts: Entries::of(&self.parts).iter().map(Part::spec).chain(stand_in).collect(),
            colors: self.color.0.clone(),
            scale: if is_broken { 1.0 } else { self.scale.f32() },
            vary: self.vary.f32(),
            place: self.place,
            density: self.density.f32(),
            count: self.count.map(|count| count.0),
            near: self.near.f32(),
            far: self.far.f32(),
            every: self.every.f32(),
            chance: self.chance.f32(),
            mirror: self.mirror,
        })
    }
}
