// What every surface shares: the frame, the light and the haze. Colours are lit in linear light and written as its square root.

// Whether the target holds light beyond white, for the bloom and the tone mapping that follow.
override HDR: bool;

struct Sky {
    sunlight: vec3f,
    stars: f32,
    horizon: vec3f,
    // The thickness from which there is cloud.
    clear: f32,
    // The horizon towards the sun.
    glare: vec3f,
    // 0 when the sky goes on below.
    has_water: f32,
    zenith: vec3f,
    water_glow: f32,
    // From below and from above.
    ambient: array<vec3f, 2>,
    // Deep and shallow.
    water: array<vec3f, 2>,
    // Lit and shaded.
    cloud: array<vec3f, 2>,
    kerb: array<vec3f, 2>,
    neon: vec3f,
    // How much of the barriers' light falls on the road.
    spill: f32,
    // The weather's colour, premultiplied.
    speck: vec4f,
    drift: vec3f,
    speck_size: f32,
    streak: vec3f,
}

struct Frame {
    clip_from_world: mat4x4f,
    shadow_from_world: mat4x4f,
    eye: vec3f,
    time: f32,
    sun: vec3f,
    sea: f32,
    // The camera's axes. `right` and `up` reach the edges of the view at one unit forward.
    forward: vec3f,
    shadow_texel: f32,
    right: vec3f,
    haze: f32,
    up: vec3f,
    // Of the road's material in each metre.
    road_tiles: f32,
    road_gloss: f32,
    sky: Sky,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// Joints as three rows each, after their model's morph weights.
@group(0) @binding(1) var poses: texture_2d<f32>;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Instance {
    @location(8) row0: vec4f,
    @location(9) row1: vec4f,
    @location(10) row2: vec4f,
    @location(11) tint: vec4f,
    // Its glow, its `Role`, where its pose is, and its shelter.
    @location(12) more: vec4f,
}

const LIVERY = 1.0;
const SCENERY = 2.0;

fn place(copy: Instance, position: vec3f) -> vec3f {
    let v = vec4f(position, 1.0);
    let height = dot(copy.row2, v);
    // The sea is part of the backdrop and hides nothing, so scenery ends at the waterline.
    return vec3f(dot(copy.row0, v), dot(copy.row1, v), select(height, max(height, frame.sea), copy.more.y == SCENERY));
}

// Where a matrix of these rows takes a normal, however it stretches.
fn turned(x: vec3f, y: vec3f, z: vec3f, normal: vec3f) -> vec3f {
    let first = cross(y, z);
    let towards = vec3f(dot(first, normal), dot(cross(z, x), normal), dot(cross(x, y), normal));
    return towards * sign(dot(x, first)) * inverseSqrt(max(dot(towards, towards), 1e-30));
}

fn sunlit(world: vec3f, normal: vec3f) -> f32 {
    let at = (frame.shadow_from_world * vec4f(world + normal * 0.14, 1.0)).xyz;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = vec2f(0.7, 0.35) * frame.shadow_texel;
    var light = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + step, at.z - 0.0003);
    if HDR {
        light = (light + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - step, at.z - 0.0003)) / 2.0;
    }
    return mix(light, 1.0, smoothstep(0.8, 1.0, max(abs(at.x), abs(at.y))));
}

fn horizon(direction: vec3f) -> vec3f {
    let towards = max(dot(direction, frame.sun), 0.0);
    return mix(frame.sky.horizon, frame.sky.glare, towards * towards);
}

fn display(light: vec3f) -> vec3f {
    return select(tone_mapped(light), sqrt(light), HDR);
}

fn hazed(light: vec3f, world: vec3f) -> vec4f {
    let away = world - frame.eye;
    let distance = length(away);
    return vec4f(display(mix(horizon(away / distance), light, exp2(-distance * frame.haze))), 1.0);
}

fn ambient(normal: vec3f) -> vec3f {
    return mix(frame.sky.ambient[0], frame.sky.ambient[1], normal.z * 0.5 + 0.5);
}

// The light in a tunnel, which takes the place of the day's as far as a thing has shelter.
fn lamplight(normal: vec3f) -> vec3f {
    return vec3f(0.52, 0.47, 0.4) * (0.75 + 0.35 * normal.z);
}

fn glowing(lit: vec3f, albedo: vec3f, glow: f32) -> vec3f {
    return mix(lit, albedo * (1.2 + 1.6 * min(glow * glow, 1.0)), min(glow, 1.0));
}

fn dome(direction: vec3f) -> vec3f {
    return mix(horizon(direction), frame.sky.zenith, smoothstep(0.05, 0.8, sqrt(abs(direction.z))));
}

