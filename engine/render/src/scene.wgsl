// Every surface of the scene. Colours are lit in linear light and written as its square root.

// Whether the target holds light beyond white, for the bloom and the tone mapping that follow.
override HDR: bool;

struct Sky {
    sunlight: vec3f,
    // 1 brings out the stars and lights the windows.
    night: f32,
    horizon: vec3f,
    // The thickness from which there is cloud.
    clear: f32,
    // The horizon towards the sun.
    glare: vec3f,
    zenith: vec3f,
    // From below and from above.
    ambient: array<vec3f, 2>,
    // Deep and shallow.
    water: array<vec3f, 2>,
    // Lit and shaded.
    cloud: array<vec3f, 2>,
    asphalt: vec3f,
    neon: vec3f,
    // How much of the barriers' light falls on the road.
    spill: f32,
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
    sky: Sky,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Model {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) surface: vec4f,
    @location(4) row0: vec4f,
    @location(5) row1: vec4f,
    @location(6) row2: vec4f,
    @location(7) tint: vec4f,
    @location(8) glow: f32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) surface: vec4f,
}

fn place(model: Model, v: vec4f) -> vec3f {
    return vec3f(dot(model.row0, v), dot(model.row1, v), dot(model.row2, v));
}

@vertex
fn model_vertex(model: Model) -> Point {
    let world = place(model, vec4f(model.position, 1.0));
    let color = model.color.rgb * mix(vec3f(1.0), model.tint.rgb, model.color.a);
    let surface = model.surface + vec4f(0.0, model.glow * max(model.color.a, 0.4), 0.0, 0.0);
    let normal = place(model, vec4f(model.normal, 0.0));
    return Point(frame.clip_from_world * vec4f(world, 1.0), world, normal, vec4f(color * color, model.tint.a), surface);
}

@vertex
fn shadow_vertex(model: Model) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4f(place(model, vec4f(model.position, 1.0)), 1.0);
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

fn shade(at: Point, albedo: vec3f, glow: f32, gloss: f32) -> vec4f {
    let view = normalize(frame.eye - at.world);
    let normal = normalize(at.normal) * sign(dot(at.normal, view) + 1e-6);
    let sun = max(dot(normal, frame.sun), 0.0) * sunlit(at.world, normal);
    let ambient = mix(frame.sky.ambient[0], frame.sky.ambient[1], normal.z * 0.5 + 0.5);
    let highlight = pow(max(dot(normal, normalize(view + frame.sun)), 0.0), 90.0) * sun;
    let rim = 1.0 - max(dot(normal, view), 0.0);
    let shine = gloss * (highlight * frame.sky.sunlight + rim * rim * rim * rim * 0.16 * frame.sky.horizon);
    return hazed(mix(albedo * (ambient + sun * frame.sky.sunlight), albedo * (1.2 + 1.6 * min(glow * glow, 1.0)), min(glow, 1.0)) + shine, at.world);
}

@fragment
fn solid(at: Point) -> @location(0) vec4f {
    let wall = vec2f(at.world.x + at.world.y, at.world.z) / vec2f(2.6, 3.8);
    let blur = max(fwidth(wall), vec2f(1e-3));
    var paint = vec4f(at.color.rgb, at.surface.y);
    if at.surface.w > 0.5 && abs(at.normal.z) < 0.5 {
        let luck = hash(floor(wall / vec2f(2.0, 1.0)));
        let pane = lines(wall.x + 0.5, 1.0, 0.36, blur.x) * lines(wall.y + 0.5, 1.0, 0.22, blur.y);
        let lamp = mix(vec3f(1.0, 0.62, 0.25), vec3f(0.25, 0.65, 1.0), step(0.5, fract(luck * 9.0)));
        paint = mix(paint, vec4f(lamp, 0.55), pane * step(0.6, luck) * frame.sky.night);
    }
    return shade(at, paint.rgb, paint.a, at.surface.z);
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

// 1 within `half` of zero, smoothed over a pixel that is `blur` wide.
fn line(x: f32, half: f32, blur: f32) -> f32 {
    return clamp((half - abs(x)) / blur + 0.5, 0.0, 1.0) * min(2.0 * half / blur, 1.0);
}

// A line of half width `half` every `period`.
fn lines(x: f32, period: f32, half: f32, blur: f32) -> f32 {
    let sharp = line((fract(x / period + 0.5) - 0.5) * period, half, blur);
    return mix(sharp, 2.0 * half / period, smoothstep(0.25, 0.6, blur / period));
}

// `surface` is the offset, the distance, the edge's offset and the curvature.
@fragment
fn road(at: Point) -> @location(0) vec4f {
    let across = at.surface.x;
    let along = at.surface.y;
    let blur = max(fwidth(at.surface.xy), vec2f(1e-3));
    let inside = at.surface.z - abs(across);
    var color = frame.sky.asphalt * (1.0 + 0.22 * lines(along, 16.0, 4.0, blur.y));
    color *= 1.0 - 0.45 * max(lines(along + 4.0, 8.0, 0.05, blur.y), lines(across + 2.0, 4.0, 0.025, blur.x));
    let white = vec3f(0.75);
    color = mix(color, white, line(across, 0.09, blur.x) * lines(along, 8.0, 1.6, blur.y) * 0.8);
    color += frame.sky.neon * frame.sky.spill * exp2(-inside * 0.9);
    let edge = line(inside - 1.25, 0.08, blur.x);
    color = mix(color, frame.sky.neon, edge);
    let kerb = mix(white, vec3f(0.8, 0.05, 0.08), lines(along, 4.0, 1.0, blur.y));
    let shoulder = mix(frame.sky.asphalt * 0.5 + frame.sky.neon * 0.06, kerb, smoothstep(0.008, 0.011, abs(at.surface.w)));
    color = mix(color, shoulder, line(inside, 1.1, blur.x));
    let checker = abs(lines(across + 0.5, 2.0, 0.5, blur.x) - lines(along + 0.5, 2.0, 0.5, blur.y));
    color = mix(color, mix(vec3f(0.015), white, checker), line(along, 2.0, blur.y));
    return shade(at, color, edge * 0.8, 0.3);
}

// `surface` is the position on the floor.
@fragment
fn arena(at: Point) -> @location(0) vec4f {
    let p = at.surface.xy;
    let blur = max(fwidth(p), vec2f(1e-3));
    let tile = abs(lines(p.x + 5.0, 20.0, 5.0, blur.x) - lines(p.y + 5.0, 20.0, 5.0, blur.y));
    let seam = max(lines(p.x, 10.0, 0.06, blur.x), lines(p.y, 10.0, 0.06, blur.y));
    let ring = line(length(p) - 14.0, 0.2, length(blur));
    let lit = max(seam * 0.7, ring);
    return shade(at, mix(frame.sky.asphalt * (1.2 + 0.4 * tile), frame.sky.neon, lit), lit * 0.8, 0.3);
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
    let height = sqrt(max(direction.z, 0.0));
    let sun = max(dot(direction, frame.sun), 0.0);
    let dome = mix(horizon(direction), frame.sky.zenith, smoothstep(0.05, 0.8, height));
    return dome + frame.sky.sunlight * (pow(sun, 90.0) * 0.5 + smoothstep(0.9988, 0.9993, sun) * 7.0);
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
    if direction.z >= 0.0 {
        let p = direction.xy / (direction.z + 0.12) * 1.6 + frame.time * 0.01;
        let thickness = rolling(p) * 0.62 + rolling(p * 2.7) * 0.26 + rolling(p * 7.0) * 0.12;
        let cloud = smoothstep(0.0, 0.12, thickness - frame.sky.clear) * smoothstep(0.02, 0.16, direction.z);
        let lit = mix(frame.sky.cloud[0], frame.sky.cloud[1], smoothstep(0.07, 0.3, thickness - frame.sky.clear));
        let chart = direction.xy / (direction.z + 1.0) * 130.0;
        let star = step(0.97, hash(floor(chart))) * max(1.0 - length(fract(chart) - 0.5) * 4.0, 0.0);
        return vec4f(display(mix(sky(direction) + star * frame.sky.night * direction.z * 5.0, lit, cloud * 0.9)), 1.0);
    }
    let distance = min(max(frame.eye.z - frame.sea, 1.0) / -direction.z, 1e5);
    let world = frame.eye + direction * distance;
    let swell = vec2f(rolling(world.xy * 0.22 + frame.time * 0.35), rolling(world.yx * 0.31 - frame.time * 0.3)) - 0.5;
    let normal = normalize(vec3f(swell * 0.22 / (1.0 + distance * 0.008), 1.0));
    let grazing = 1.0 - max(dot(normal, -direction), 0.0);
    let water = mix(frame.sky.water[0], frame.sky.water[1], rolling(world.xy * 0.012));
    return hazed(mix(water, sky(reflect(direction, normal)), 0.04 + 0.55 * pow(grazing, 6.0)), world);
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

@fragment
fn sprite(at: Spot) -> @location(0) vec4f {
    let inside = max(1.0 - dot(at.corner, at.corner), 0.0);
    return at.color * inside * inside;
}
