// Bloom and tone mapping. The scene holds the square root of its light, and the blurred levels hold light itself.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Pixel(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

fn tap(uv: vec2f, x: f32, y: f32) -> vec3f {
    return textureSampleLevel(source, smoothly, uv + vec2f(x, y) / vec2f(textureDimensions(source)), 0.0).rgb;
}

fn blurred(uv: vec2f) -> vec3f {
    return (tap(uv, -1.0, -1.0) + tap(uv, 1.0, -1.0) + tap(uv, -1.0, 1.0) + tap(uv, 1.0, 1.0) + 2.0 * tap(uv, 0.0, 0.0)) / 6.0;
}

// Keeps what is brighter than a sunlit white wall.
@fragment
fn bright(at: Pixel) -> @location(0) vec4f {
    let root = clamp(blurred(at.uv), vec3f(0.0), vec3f(2.5));
    let light = root * root;
    return vec4f(light * smoothstep(1.1, 2.4, max(light.r, max(light.g, light.b))), 1.0);
}

@fragment
fn blur(at: Pixel) -> @location(0) vec4f {
    return vec4f(blurred(at.uv), 1.0);
}

@fragment
fn finish(at: Pixel) -> @location(0) vec4f {
    let root = tap(at.uv, 0.0, 0.0);
    let light = root * root + textureSampleLevel(bloom, smoothly, at.uv, 0.0).rgb * 0.11;
    let from_middle = at.uv - 0.5;
    let vignette = 1.0 - 0.5 * dot(from_middle, from_middle);
    // A little noise hides the bands in the sky.
    let dither = (fract(dot(at.clip.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
    return vec4f(tone_mapped(light * vignette * 1.08) + dither, 1.0);
}
