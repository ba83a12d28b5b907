//! Builds triangle meshes. Faces are lit from whichever side is seen, so their winding does not matter.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use pitlane_sim::Color;

pub(crate) const STEEL: Paint = Paint::fixed(0x2b3350);
pub(crate) const CYAN: Paint = Paint::fixed(0x20e0ff).glowing(1.0);
pub(crate) const AMBER: Paint = Paint::fixed(0xffb020).glowing(0.9);

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    /// On the course it is longer than 1 by its shelter.
    pub(crate) normal: Vec3,
    /// sRGB, and how much of the instance's colour multiplies it.
    pub(crate) color: [u8; 4],
    /// Opacity, glow, gloss and bounce. What has a material keeps its place on the tile in the first and the last, and the
    /// road has its own use for all four.
    pub(crate) surface: [f32; 4],
}

#[derive(Clone, Copy)]
pub(crate) struct Paint {
    color: [u8; 4],
    surface: [f32; 4],
}

impl Paint {
    /// The instance's own colour.
    pub(crate) const TINT: Self = Self { color: [255; 4], surface: [1.0, 0.0, 0.6, 0.0] };

    /// A colour that no instance changes.
    pub(crate) const fn fixed(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { color: [r, g, b, 0], surface: [1.0, 0.0, 0.15, 0.0] }
    }

    pub(crate) const fn glowing(mut self, glow: f32) -> Self {
        self.surface[1] = glow;
        self
    }

    pub(crate) const fn opacity(mut self, opacity: f32) -> Self {
        self.surface[0] = opacity;
        self
    }

    pub(crate) const fn of(Color([r, g, b]): Color) -> Self {
        Self::fixed(u32::from_be_bytes([0, r, g, b]))
    }

    /// For a layer with a material: at this place on its tile.
    pub(crate) const fn on_tile(mut self, place: Vec2, gloss: f32) -> Self {
        self.surface = [place.x, self.surface[1], gloss, place.y];
        self
    }

    /// Light of a colour, for a vertex without a normal.
    pub(crate) const fn light(Color([r, g, b]): Color) -> Self {
        Self { color: [r, g, b, 0], surface: [1.0, 1.0, 0.0, 0.0] }
    }

    pub(crate) fn shaded(mut self, factor: f32) -> Self {
        self.color[..3].iter_mut().for_each(|channel| *channel = (f32::from(*channel) * factor) as u8);
        self
    }

    pub(crate) fn at(self, position: Vec3, normal: Vec3) -> Vertex {
        Vertex { position, normal, color: self.color, surface: self.surface }
    }
}

/// A plain list of triangles.
#[derive(Clone, Default)]
pub(crate) struct Mesh(pub(crate) Vec<Vertex>);

impl Mesh {
    /// Its lowest corner and its highest.
    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        self.0.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it.position), high.max(it.position)))
    }

    pub(crate) fn triangle(&mut self, corners: [Vec3; 3], paint: Paint) {
        if let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() {
            self.0.extend(corners.map(|corner| paint.at(corner, normal)));
        }
    }

    pub(crate) fn quad(&mut self, [a, b, c, d]: [Vec3; 4], paint: Paint) {
        self.triangle([a, b, c], paint);
        self.triangle([a, c, d], paint);
    }

    pub(crate) fn patch(&mut self, [a, b, c, d]: [Vertex; 4]) {
        self.0.extend([a, b, c, a, c, d]);
    }

    /// A box from its centre and three half-axes.
    pub(crate) fn block(&mut self, centre: Vec3, axes: [Vec3; 3], paint: Paint) {
        for (i, side) in (0..3).flat_map(|i| [(i, 1.0), (i, -1.0)]) {
            let (middle, u, v) = (centre + axes[i] * side, axes[(i + 1) % 3], axes[(i + 2) % 3]);
            self.quad([middle - u - v, middle + u - v, middle + u + v, middle - u + v], paint);
        }
    }

    /// A faceted rod that tapers from one radius to another.
    pub(crate) fn rod(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], sides: usize, paint: Paint) {
        let (u, v) = (to - from).normalize_or(Vec3::Z).any_orthonormal_pair();
        let ring = |centre: Vec3, radius: f32| circle(sides).map(|p| centre + (u * p.x + v * p.y) * radius).collect();
        self.skin(&[ring(from, 0.0), ring(from, radii[0]), ring(to, radii[1]), ring(to, 0.0)], paint);
    }

    /// A faceted hull along X through stations of x, z, half width and half height, `y` to the side.
    pub(crate) fn hull(&mut self, y: f32, stations: &[[f32; 4]], paint: Paint) {
        const OUTLINE: [(f32, f32); 8] = [
            (0.45, 1.0),
            (1.0, 0.3),
            (0.9, -0.45),
            (0.4, -1.0),
            (-0.4, -1.0),
            (-0.9, -0.45),
            (-1.0, 0.3),
            (-0.45, 1.0),
        ];
        let cap = |[x, z, ..]: [f32; 4]| [x, z, 0.0, 0.0];
        let closed =
            [cap(stations[0])].into_iter().chain(stations.iter().copied()).chain([cap(stations[stations.len() - 1])]);
        let ring = |[x, z, width, height]: [f32; 4]| {
            OUTLINE.map(|(u, v)| Vec3::new(x, y + u * width, z + v * height)).to_vec()
        };
        self.skin(&closed.map(ring).collect::<Vec<_>>(), paint);
    }

    /// Joins rings of equally many points.
    pub(crate) fn skin(&mut self, rings: &[Vec<Vec3>], paint: Paint) {
        for pair in rings.windows(2) {
            for i in 0..pair[0].len() {
                let next = (i + 1) % pair[0].len();
                self.quad([pair[0][i], pair[0][next], pair[1][next], pair[1][i]], paint);
            }
        }
    }

    /// Joins open lines.
    pub(crate) fn sheet<const N: usize>(&mut self, lines: &[[Vec3; N]], paint: Paint) {
        for pair in lines.windows(2) {
            (1..N).for_each(|i| self.quad([pair[0][i - 1], pair[0][i], pair[1][i], pair[1][i - 1]], paint));
        }
    }

    /// Has a tunnel's lamps light the vertices from `first` on, in place of this share of the day.
    pub(crate) fn shelter(&mut self, first: usize, share: f32) {
        self.0[first..].iter_mut().for_each(|vertex| vertex.normal *= 1.0 + share);
    }

    /// Spins a profile of (along the axis, radius) round an axis through `centre`, smooth round and creased along.
    pub(crate) fn lathe(&mut self, centre: Vec3, axis: Vec3, profile: &[(f32, f32)], sides: usize, paint: Paint) {
        let (u, v) = axis.any_orthonormal_pair();
        let spokes: Vec<Vec3> = circle(sides).map(|p| u * p.x + v * p.y).collect();
        for pair in profile.windows(2) {
            let slope = Vec2::new(pair[0].1 - pair[1].1, pair[1].0 - pair[0].0).normalize_or_zero();
            let vertex = |(along, radius): (f32, f32), spoke: Vec3| {
                paint.at(centre + axis * along + spoke * radius, axis * slope.x + spoke * slope.y)
            };
            for i in 0..sides {
                let (a, b) = (spokes[i], spokes[(i + 1) % sides]);
                self.patch([vertex(pair[0], a), vertex(pair[0], b), vertex(pair[1], b), vertex(pair[1], a)]);
            }
        }
    }

    pub(crate) fn ball(&mut self, centre: Vec3, radius: f32, rings: usize, paint: Paint) {
        let first = self.0.len();
        let profile: Vec<_> =
            circle(rings * 2).take(rings + 1).map(|p| (-p.x * radius, p.y.max(0.0) * radius)).collect();
        self.lathe(centre, Vec3::Z, &profile, rings * 2, paint);
        self.0[first..].iter_mut().for_each(|vertex| vertex.normal = (vertex.position - centre) / radius);
    }

    /// A cushion-shaped emblem in the YZ plane, whose outline must be wholly visible from `hub`.
    pub(crate) fn emblem(&mut self, hub: Vec2, outline: &[Vec2], paint: Paint) {
        let ring = |x: f32, scale: f32| {
            outline.iter().map(|p| hub.lerp(*p, scale)).map(|p| Vec3::new(x, -p.x, p.y)).collect::<Vec<_>>()
        };
        self.skin(&[ring(-0.13, 0.0), ring(-0.11, 0.7), ring(0.0, 1.0), ring(0.11, 0.7), ring(0.13, 0.0)], paint);
    }
}

pub(crate) fn circle(points: usize) -> impl Iterator<Item = Vec2> {
    (0..points).map(move |i| Vec2::from_angle(TAU * i as f32 / points as f32))
}

/// Right and down on a face, as seen from outside. A level one is seen from behind, with the front at its top.
pub(crate) fn face_axes(outwards: Vec3) -> [Vec3; 2] {
    let right = Vec3::Z.cross(outwards).try_normalize().filter(|_| outwards.z.abs() < 0.99).unwrap_or(Vec3::NEG_Y);
    [right, right.cross(outwards)]
}
