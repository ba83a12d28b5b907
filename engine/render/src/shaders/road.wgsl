// The road and the coats on it. It follows `scene.wgsl`.
//
// A vertex's `surface` is the offset, the distance, the edge's offset, and the road's curvature or how far a coat is from its
// end. Its `color` is how far another way goes on beyond the left edge and the right, in 8 m, and whether it is magnetic.

// The light of magnets.
const FIELD = vec3f(0.476, 0.142, 1.0);

// 1 within `half` of zero, smoothed over a pixel that is `blur` wide.
fn line(x: f32, half: f32, blur: f32) -> f32 {
    return clamp((half - abs(x)) / blur + 0.5, 0.0, 1.0) * min(2.0 * half / blur, 1.0);
}

// 0 and 1 by turns, each for half a unit.
fn stripes(x: f32, blur: f32) -> f32 {
    return clamp((abs(fract(x - 0.25) - 0.5) - 0.25) / (blur + 8.0 * blur * blur) + 0.5, 0.0, 1.0);
}

// From the edge of all that is paved, so that lines and kerbs go round a fork and not across it.
fn from_edge(at: Point) -> f32 {
    return at.surface.z - abs(at.surface.x) + select(at.color.g, at.color.r, at.surface.x < 0.0) * 8.0;
}

@vertex
fn road_vertex(vertex: Vertex) -> Point {
    return in_place(vertex, vertex.color);
}

@fragment
fn road(at: Point) -> @location(0) vec4f {
    let across = at.surface.x;
    let along = at.surface.y;
    let blur = max(fwidth(at.surface.xy), vec2f(1e-3));
    let inside = from_edge(at);
    let magnet = at.color.b;
    let neon = mix(frame.sky.neon, FIELD, magnet);
    // At a fork, a border that the material has gives way to a mirror image of what lies inside it.
    let own = at.surface.z - abs(across);
    let shown = across - sign(across) * max(min(inside, at.surface.z * 0.56 - own) - own, 0.0);
    let texel = textureSample(tile, tile_sampler, vec2f(shown / at.surface.z * 0.5 + 0.5, -along * frame.road_tiles));
    var color = texel.rgb * texel.rgb * (1.0 - 0.35 * magnet) + neon * mix(frame.sky.spill, 0.4, magnet) * exp2(-inside * 0.9);
    // Magnets are two rails, with rungs out to the edges.
    let out = abs(across) - at.surface.z * 0.45;
    let rung = line((fract(along / 4.0) - 0.5) * 4.0, 0.12, blur.y) * step(0.0, out);
    let edge = max(line(inside - 1.25, 0.08, blur.x), max(line(out, 0.14, blur.x), rung) * magnet);
    color = mix(color, neon, edge);
    let kerb = line(inside, 1.1, blur.x) * smoothstep(0.008, 0.011, abs(at.surface.w));
    color = mix(color, mix(frame.sky.kerb[0], frame.sky.kerb[1], stripes(along / 4.0, blur.y / 4.0)), kerb);
    let checker = abs(stripes(across / 2.0, blur.x / 2.0) - stripes(along / 2.0, blur.y / 2.0));
    let start = line(along, 2.0, blur.y);
    color = mix(color, mix(vec3f(0.015), vec3f(0.75), checker), start);
    // Magnets light what faces away from the sky.
    let glow = max(max(edge * 0.8, magnet * 0.2 * saturate(0.8 - at.normal.z)), (1.0 - texel.a) * (1.0 - kerb));
    return shade(at, color, glow * (1.0 - start), frame.road_gloss);
}

struct Coated {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) surface: vec4f,
    // The place on the texture, the glow and the shelter.
    @location(4) more: vec4f,
    @location(5) tint: vec4f,
}

// Its instance has its look, and places its texture.
@vertex
fn coat_vertex(vertex: Vertex, copy: Instance) -> Coated {
    let at = in_place(vertex, vertex.color);
    let on_road = vec4f(vertex.surface.xy, 0.0, 1.0);
    let more = vec4f(dot(copy.row0, on_road), dot(copy.row1, on_road), copy.more.x, at.shelter);
    return Coated(at.clip, at.world, at.normal, at.color, at.surface, more, copy.tint);
}

// One that glows has a clean edge, and any other a ragged one. The clearer it is, the more it mirrors the sky.
@fragment
fn coat(own: Coated) -> @location(0) vec4f {
    let at = Point(own.clip, own.world, own.normal, own.color, own.surface, own.more.w);
    let texel = textureSample(tile, tile_sampler, own.more.xy) * own.tint;
    let blur = max(fwidth(at.surface.xy), vec2f(1e-3));
    let ragged = saturate(1.0 - own.more.z * 2.0) * (rolling(at.surface.xy * 0.7) * 0.7 + rolling(at.surface.xy * 3.1) * 0.3);
    let sides = saturate((from_edge(at) - 1.45 + ragged * 1.6) / (blur.x + ragged * 0.3));
    let ends = saturate((at.surface.w - ragged * 1.6) / (min(blur.y, 0.2) + ragged * 0.2));
    let gloss = saturate((1.0 - own.tint.a) * 6.0) * saturate(1.0 - own.more.z);
    let ray = normalize(at.world - frame.eye);
    let normal = normalize(at.normal);
    let grazing = 1.0 - abs(dot(ray, normal));
    let mirror = gloss * grazing * grazing * grazing * 0.4 * (1.0 - at.shelter);
    let lit = mix(shade(at, texel.rgb * texel.rgb, own.more.z, gloss), hazed(sky(reflect(ray, normal)), at.world), mirror);
    return lit * texel.a * sides * ends * (1.0 - line(at.surface.y, 2.0, blur.y));
}
