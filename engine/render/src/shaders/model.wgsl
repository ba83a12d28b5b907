// A mod's models, lit as glTF describes. Each pipeline leaves out what its materials do not need.

override POSED: bool;
// Whether there is any texture but the colour's.
override MAPS: bool;
override MASKED: bool;
override BLENDED: bool;

struct Material {
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion: f32,
    is_unlit: f32,
    // Whether a bike's colour is for it.
    takes_livery: f32,
    // For each texture, two rows of a transform. The first row ends in the set of places that it goes by.
    @align(16) transforms: array<vec4f, 10>,
}

@group(2) @binding(0) var<uniform> material: Material;
// For each corner and target: how far it moves, and how its normal does.
@group(2) @binding(1) var morphs: texture_2d<f32>;
@group(2) @binding(2) var color_map: texture_2d<f32>;
@group(2) @binding(3) var color_sampler: sampler;
@group(2) @binding(4) var emissive_map: texture_2d<f32>;
@group(2) @binding(5) var emissive_sampler: sampler;
@group(2) @binding(6) var metal_map: texture_2d<f32>;
@group(2) @binding(7) var metal_sampler: sampler;
@group(2) @binding(8) var normal_map: texture_2d<f32>;
@group(2) @binding(9) var normal_sampler: sampler;
@group(2) @binding(10) var occlusion_map: texture_2d<f32>;
@group(2) @binding(11) var occlusion_sampler: sampler;

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) places: vec4f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) shares: vec4f,
    @location(6) morph: vec3u,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) places: vec4f,
    // The instance's glow, opacity and shelter.
    @location(4) more: vec3f,
}

// Both tables are 2,048 texels wide.
fn row(table: texture_2d<f32>, index: u32) -> vec4f {
    return textureLoad(table, vec2u(index & 2047u, index >> 11u), 0);
}

fn point(corner: Corner, copy: Instance, clip_from_world: mat4x4f) -> Point {
    var position = corner.position;
    var normal = corner.normal;
    if POSED {
        let pose = u32(copy.more.z);
        for (var index = 0u; index < corner.morph.y; index++) {
            let weight = row(poses, pose - 1u - corner.morph.z - index).x;
            if weight != 0.0 {
                position += row(morphs, (corner.morph.x + index) * 2u).xyz * weight;
                normal += row(morphs, (corner.morph.x + index) * 2u + 1u).xyz * weight;
            }
        }
        var x = vec4f();
        var y = vec4f();
        var z = vec4f();
        for (var index = 0; index < 4; index++) {
            let joint = pose + corner.joints[index] * 3u;
            x += row(poses, joint) * corner.shares[index];
            y += row(poses, joint + 1u) * corner.shares[index];
            z += row(poses, joint + 2u) * corner.shares[index];
        }
        position = vec4f(position, 1.0) * mat3x4f(x, y, z);
        normal = turned(x.xyz, y.xyz, z.xyz, normal);
    }
    let world = place(copy, position);
    let tint = select(copy.tint.rgb, vec3f(1.0), copy.more.y == LIVERY && material.takes_livery == 0.0);
    let paint = corner.color.rgb * tint;
    return Point(
        clip_from_world * vec4f(world, 1.0),
        world,
        turned(copy.row0.xyz, copy.row1.xyz, copy.row2.xyz, normal),
        vec4f(paint * paint, corner.color.a) * material.color,
        corner.places,
        vec3f(copy.more.x, copy.tint.a, copy.more.w),
    );
}

@vertex
fn model_vertex(corner: Corner, copy: Instance) -> Point {
    return point(corner, copy, frame.clip_from_world);
}

@vertex
fn shadow_vertex(corner: Corner, copy: Instance) -> Point {
    return point(corner, copy, frame.shadow_from_world);
}

fn place_on(slot: i32, at: Point) -> vec2f {
    let first = material.transforms[slot * 2];
    let place = vec3f(mix(at.places.xy, at.places.zw, first.w), 1.0);
    return vec2f(dot(first.xyz, place), dot(material.transforms[slot * 2 + 1].xyz, place));
}

@fragment
fn cut_out(at: Point) {
    if textureSample(color_map, color_sampler, place_on(0, at)).a * at.color.a < material.cutoff {
        discard;
    }
}

// The tangents come from how the places on the texture run across the screen.
fn bumped(at: Point, normal: vec3f) -> vec3f {
    let place = place_on(3, at);
    let tilt = (textureSample(normal_map, normal_sampler, place).xyz * 255.0 - 128.0) / 127.0;
    let first = cross(dpdy(at.world), normal);
    let second = cross(normal, dpdx(at.world));
    let hand = sign(dot(dpdx(at.world), first));
    let right = first * dpdx(place.x) + second * dpdy(place.x);
    let down = first * dpdx(place.y) + second * dpdy(place.y);
    let slope = right * inverseSqrt(max(dot(right, right), 1e-30)) * tilt.x - down * inverseSqrt(max(dot(down, down), 1e-30)) * tilt.y;
    return normalize(slope * hand * material.normal_scale + normal * max(tilt.z, 0.01));
}

@fragment
fn model(at: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(color_map, color_sampler, place_on(0, at));
    let albedo = texel.rgb * texel.rgb * at.color.rgb;
    let view = normalize(frame.eye - at.world);
    let face = cross(dpdx(at.world), dpdy(at.world));
    let flat = face * sign(dot(face, view));
    var normal = normalize(select(flat, select(-at.normal, at.normal, is_front), dot(at.normal, at.normal) > 1e-6));
    let sunlight = frame.sky.sunlight * sunlit(at.world, normal) * (1.0 - at.more.z);
    var emitted = material.emissive;
    var finish = vec2f(material.roughness, material.metallic);
    var open = 1.0;
    if MAPS {
        let glow = textureSample(emissive_map, emissive_sampler, place_on(1, at)).rgb;
        emitted *= glow * glow;
        finish *= textureSample(metal_map, metal_sampler, place_on(2, at)).gb;
        open = mix(1.0, textureSample(occlusion_map, occlusion_sampler, place_on(4, at)).r, material.occlusion);
        normal = bumped(at, normal);
    }
    if MASKED && texel.a * at.color.a < material.cutoff {
        discard;
    }

    let rough = max(finish.x * finish.x, 0.02);
    let mirror = mix(vec3f(0.04), albedo, finish.y);
    let sun = max(dot(normal, frame.sun), 0.0);
    let facing = clamp(dot(normal, view), 0.01, 1.0);
    let halfway = max(dot(normal, normalize(view + frame.sun)), 0.0);
    let spread = rough / (halfway * halfway * (rough * rough - 1.0) + 1.0);
    // Rough metal gets back the light that it would scatter more than once.
    let highlight = min(spread * spread * 0.5 / mix(2.0 * sun * facing + 1e-4, sun + facing, rough), 12.0) * (1.0 + rough);
    let bounced = reflect(-view, normal);
    let day = mix(mix(frame.sky.ambient[0] * 0.6, dome(bounced), smoothstep(-0.1 - rough, 0.05 + rough, bounced.z)), ambient(normal), finish.x);
    let around = mix(day, lamplight(normal), at.more.z);
    let rim = pow(1.0 - facing, 5.0) * (1.0 - finish.x);
    let lit = albedo * (1.0 - finish.y) * (mix(ambient(normal), lamplight(normal), at.more.z) * open + sunlight * sun)
        + mirror * highlight * sunlight * sun + mix(mirror, vec3f(1.0), rim) * around * open;
    let light = select(glowing(lit, albedo, at.more.x) + emitted * 1.6, albedo, material.is_unlit > 0.0);
    let color = hazed(light, at.world);
    // Only a blended material has no cutoff at all.
    return color * select(1.0, at.more.y * select(1.0, texel.a * at.color.a, material.cutoff < 0.0), BLENDED);
}
