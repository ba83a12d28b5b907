// The course, the scenery, the built-in shapes, the sky and the sprites.

// A material's colour, and in alpha 1 less its glow. For the backdrop it is the sky's panorama.
@group(2) @binding(0) var tile: texture_2d<f32>;
@group(2) @binding(1) var tile_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) surface: vec4f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) surface: vec4f,
    @location(4) shelter: f32,
}

fn point(vertex: Vertex, copy: Instance, world: vec3f) -> Point {
    let color = vertex.color.rgb * mix(vec3f(1.0), copy.tint.rgb, vertex.color.a);
    let surface = vertex.surface + vec4f(0.0, copy.more.x * max(vertex.color.a, 0.4), 0.0, 0.0);
    let normal = turned(copy.row0.xyz, copy.row1.xyz, copy.row2.xyz, vertex.normal);
    return Point(frame.clip_from_world * vec4f(world, 1.0), world, normal, vec4f(color * color, copy.tint.a), surface, copy.more.w);
}

@vertex
fn plain_vertex(vertex: Vertex, copy: Instance) -> Point {
    return point(vertex, copy, place(copy, vertex.position));
}

// The last of `surface` is the centimetres of a bounce, with its phase as the fraction.
@vertex
fn bouncing_vertex(vertex: Vertex, copy: Instance) -> Point {
    let phase = fract(vertex.surface.w);
    let beat = fract(frame.time * (1.3 + phase) + phase * 9.0 + copy.row0.w * 0.37);
    return point(vertex, copy, place(copy, vertex.position) + vec3f(0.0, 0.0, floor(vertex.surface.w) * 0.04 * beat * (1.0 - beat)));
}

// The course stands where it was built, so it has no instance.
fn in_place(vertex: Vertex, color: vec4f) -> Point {
    let clip = frame.clip_from_world * vec4f(vertex.position, 1.0);
    return Point(clip, vertex.position, vertex.normal, color, vertex.surface, saturate(length(vertex.normal) - 1.0));
}

@vertex
fn fixed_vertex(vertex: Vertex) -> Point {
    return in_place(vertex, vec4f(vertex.color.rgb * vertex.color.rgb, 1.0));
}

@vertex
fn shadow_vertex(vertex: Vertex, copy: Instance) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4f(place(copy, vertex.position), 1.0);
}

// The 96th power. A software driver multiplies far faster than it takes logarithms.
fn glint(x: f32) -> f32 {
    let cube = x * x * x;
    let twelfth = (cube * cube) * (cube * cube);
    let half = (twelfth * twelfth) * (twelfth * twelfth);
    return half * half;
}

fn shade(at: Point, albedo: vec3f, glow: f32, gloss: f32) -> vec4f {
    let view = normalize(frame.eye - at.world);
    let normal = normalize(at.normal) * sign(dot(at.normal, view) + 1e-6);
    let sun = max(dot(normal, frame.sun), 0.0) * sunlit(at.world, normal) * (1.0 - at.shelter);
    let highlight = glint(max(dot(normal, normalize(view + frame.sun)), 0.0)) * sun;
    let rim = 1.0 - max(dot(normal, view), 0.0);
    let shine = gloss * (highlight * frame.sky.sunlight + rim * rim * rim * rim * 0.16 * (1.0 - 0.8 * at.shelter) * frame.sky.horizon);
    let around = mix(ambient(normal), lamplight(normal), at.shelter);
    return hazed(glowing(albedo * (around + sun * frame.sky.sunlight), albedo, glow) + shine, at.world);
}

@fragment
fn solid(at: Point) -> @location(0) vec4f {
    return shade(at, at.color.rgb, at.surface.y, at.surface.z);
}

// The first and the last of `surface` are the place on the tile.
@fragment
fn tiled(at: Point) -> @location(0) vec4f {
    let texel = textureSample(tile, tile_sampler, at.surface.xw);
    // What glows keeps its own colour.
    let color = texel.rgb * texel.rgb * mix(vec3f(1.0), at.color.rgb, texel.a * texel.a);
    return shade(at, color, at.surface.y + 1.0 - texel.a, at.surface.z);
}

// Clear things show mostly at their rims. A vertex without a normal is evenly clear.
@fragment
fn glass(at: Point) -> @location(0) vec4f {
    let away = at.world - frame.eye;
    let size = length(at.normal);
    let rim = 1.0 - abs(dot(at.normal, normalize(away))) / max(size, 1e-4);
    let edge = select(0.55 + 1.3 * rim * rim, 1.0, size < 1e-4);
    let opacity = min(at.color.a * at.surface.x * edge, 1.0) * exp2(-length(away) * frame.haze);
    let glow = min(at.surface.y, 1.0);
    return vec4f(display(at.color.rgb * (0.9 + glow * select(0.6, 1.6, HDR))) * opacity, opacity * (1.0 - 0.3 * glow));
}

fn hash(cell: vec2f) -> f32 {
    let p = fract(cell * vec2f(0.1031, 0.0973));
    let q = p + dot(p, p.yx + 19.19);
    return fract((q.x + q.y) * q.x);
}

fn rolling(p: vec2f) -> f32 {
    let cell = floor(p);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), p - cell);
    let low = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), t.x);
    return mix(low, mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), t.x), t.y);
}

fn sky(direction: vec3f) -> vec3f {
    let sun = max(dot(direction, frame.sun), 0.0);
    return dome(direction) + frame.sky.sunlight * (glint(sun) * 0.5 + smoothstep(0.9988, 0.9993, sun) * 7.0);
}

struct Backdrop {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn backdrop_vertex(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Backdrop(vec4f(corner, 0.0, 1.0), frame.forward + frame.right * corner.x + frame.up * corner.y);
}

// The sky with its clouds above the horizon, and the sea below it.
@fragment
fn backdrop(at: Backdrop) -> @location(0) vec4f {
    let direction = normalize(at.direction);
    if direction.z >= 0.0 || frame.sky.has_water == 0.0 {
        let p = direction.xy / (abs(direction.z) + 0.12) * 1.6 + frame.time * 0.01;
        let thickness = rolling(p) * 0.62 + rolling(p * 2.7) * 0.26 + select(0.5, rolling(p * 7.0), HDR) * 0.12;
        let cloud = smoothstep(0.0, 0.12, thickness - frame.sky.clear) * smoothstep(0.02, 0.16, abs(direction.z));
        let lit = mix(frame.sky.cloud[0], frame.sky.cloud[1], smoothstep(0.07, 0.3, thickness - frame.sky.clear));
        let chart = direction.xy / (abs(direction.z) + 1.0) * 130.0;
        let star = step(0.97, hash(floor(chart))) * max(1.0 - length(fract(chart) - 0.5) * 4.0, 0.0);
        return vec4f(display(mix(sky(direction) + star * frame.sky.stars * abs(direction.z) * 5.0, lit, cloud * 0.9)), 1.0);
    }
    return sea(direction);
}

@fragment
fn panorama(at: Backdrop) -> @location(0) vec4f {
    let direction = normalize(at.direction);
    if direction.z >= 0.0 || frame.sky.has_water == 0.0 {
        let place = vec2f(0.5 - atan2(direction.y, direction.x) * 0.1591549, acos(clamp(direction.z, -1.0, 1.0)) * 0.3183099);
        let texel = textureSampleLevel(tile, tile_sampler, place, 0.0).rgb;
        return vec4f(display(texel * texel), 1.0);
    }
    return sea(direction);
}

fn sea(direction: vec3f) -> vec4f {
    let distance = min(max(frame.eye.z - frame.sea, 1.0) / -direction.z, 1e5);
    let world = frame.eye + direction * distance;
    let swell = vec2f(rolling(world.xy * 0.22 + frame.time * 0.35), rolling(world.yx * 0.31 - frame.time * 0.3)) - 0.5;
    let normal = normalize(vec3f(swell * 0.22 / (1.0 + distance * 0.008), 1.0));
    let grazing = 1.0 - max(dot(normal, -direction), 0.0);
    let depth = rolling(world.xy * 0.012) + swell.x * frame.sky.water_glow / (1.0 + distance * 0.004);
    let water = mix(frame.sky.water[0], frame.sky.water[1], saturate(depth));
    let cube = grazing * grazing * grazing;
    let mirror = mix(water, sky(reflect(direction, normal)), 0.04 + 0.55 * cube * cube);
    return hazed(glowing(mirror, water, frame.sky.water_glow), world);
}

struct Spot {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn sprite_vertex(@builtin(vertex_index) index: u32, @location(0) ball: vec4f, @location(1) color: vec4f) -> Spot {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let away = ball.xyz - frame.eye;
    let distance = max(length(away), 0.01);
    // Pulled towards the camera so that the ground does not cut it, and faded before it fills the view.
    let pull = 1.0 - min(ball.w * 0.6 / distance, 0.5);
    let world = frame.eye + (away + (normalize(frame.right) * corner.x + normalize(frame.up) * corner.y) * ball.w) * pull;
    let fade = smoothstep(1.0, 3.5, distance) * exp2(-distance * frame.haze);
    return Spot(frame.clip_from_world * vec4f(world, 1.0), corner, color * fade);
}

// The specks fill a box that is repeated in every direction, and each is drawn where it is nearest to the camera.
@vertex
fn weather_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) speck: u32) -> Spot {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let mixed = (vec3u(speck) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du)) ^ vec3u(0x2545f491u);
    let luck = vec3f(((mixed ^ (mixed >> vec3u(15u))) * 0x2c1b3c6du) >> vec3u(8u)) / 16777216.0;
    let flown = frame.sky.drift * frame.time * (0.8 + 0.4 * fract(luck.x * 91.0)) + sin(frame.time + luck.yzx * 40.0) * 0.3;
    let away = (fract(luck + (flown - frame.eye) / 50.0) - 0.5) * 50.0;
    let distance = length(away);
    let sideways = normalize(cross(away, frame.sky.streak + vec3f(1e-4, 2e-4, 1e-3)));
    let along = normalize(cross(sideways, away)) * frame.sky.speck_size + frame.sky.streak;
    let world = frame.eye + away + (sideways * frame.sky.speck_size * corner.x + along * corner.y) * 0.5;
    let fade = smoothstep(1.0, 4.0, distance) * (1.0 - smoothstep(18.0, 25.0, distance));
    return Spot(frame.clip_from_world * vec4f(select(frame.eye, world, fade > 0.0), 1.0), corner * 0.8, frame.sky.speck * fade);
}

@fragment
fn sprite(at: Spot) -> @location(0) vec4f {
    let inside = max(1.0 - dot(at.corner, at.corner), 0.0);
    return at.color * inside * inside;
}
