// The program for everything that a game draws without a shader of its own.

struct Globals {
    clip_from_local: mat4x4<f32>,
    color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
}

@vertex
fn place(@location(0) position: vec4<f32>, @location(1) uv: vec2<f32>, @location(2) color: vec4<f32>) -> Fragment {
    let clip = globals.clip_from_local * position;
    // From OpenGL's clip space to wgpu's.
    return Fragment(vec4(clip.x, -clip.y, (clip.z + clip.w) / 2.0, clip.w), uv, color * globals.color);
}

@fragment
fn textured(in: Fragment) -> @location(0) vec4<f32> {
    return textureSample(image, image_sampler, in.uv) * in.color;
}

@fragment
fn solid(in: Fragment) -> @location(0) vec4<f32> {
    return in.color;
}

// One triangle over all of the target, for a layer of the same size.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.5, 1.0);
}

@fragment
fn layer(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return textureLoad(image, vec2<i32>(position.xy), 0);
}
