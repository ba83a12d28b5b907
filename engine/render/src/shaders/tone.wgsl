// Compresses highlights, keeping their hue, and encodes for a target that is not sRGB.
fn tone_mapped(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    return sqrt(light * inverseSqrt(sqrt(1.0 + peak * peak * peak * peak)));
}

