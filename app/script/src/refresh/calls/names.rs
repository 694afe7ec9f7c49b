//! What an engine call's name tells a refresh, beyond its kind on the tape.

use crate::TapeKind;
use crate::load::Declared;

pub const NEW_BODY: &str = "love.physics.newBody";
pub const NEW_WORLD: &str = "love.physics.newWorld";

/// Calls on these add up, and others copy what they hold; so when the calls change, the object is made anew.
const ACCUMULATING: [&str; 9] =
    ["File:", "file:", "ImageData:", "Mesh:", "SoundData:", "SpriteBatch:", "Text:", "Transform:", "BezierCurve:"];
/// An edited call of these does not take the place of the old one, but adds to it.
const ADDING: [&str; 6] = [":emit", ":spawn", ":update", ":translateOrigin", ":queue", ".append"];
/// Graphics state that games set once, unlike a colour, say, which each frame sets again.
const LASTING: [&str; 7] = [
    ".setDefaultFilter",
    ".setDefaultMipmapFilter",
    ".setBackgroundColor",
    ".setBloom",
    ".setFont",
    ".setLineStyle",
    ".setLineJoin",
];

pub fn is_setter(name: &str) -> bool {
    name.contains(":set") || name.contains(".set")
}

/// How much deeper the stack of graphics states is after a call.
pub fn nesting(name: &str) -> i32 {
    i32::from(name == "love.graphics.push") - i32::from(name == "love.graphics.pop")
}

pub fn accumulates(name: &str) -> bool {
    ACCUMULATING.iter().any(|prefix| name.starts_with(prefix))
}

pub fn adds(name: &str) -> bool {
    ADDING.iter().any(|suffix| name.ends_with(suffix))
}

pub fn lasts(name: &str) -> bool {
    LASTING.iter().any(|suffix| name.ends_with(suffix))
}

/// Whether it sets the uniform that its second argument names.
pub fn sends(name: &str) -> bool {
    name.starts_with("Shader:send")
}

/// Whether it changes a texture, font or shader. That is an effect, and also a part of any drawing that follows.
pub fn restyles(declared: &Declared) -> bool {
    declared.kind == TapeKind::Draw && declared.name.contains(':') && !declared.name.ends_with(":draw")
}

/// Whether it sets a part of the graphics state that `push "all"` saves, other than the canvas.
pub fn sets_brush(name: &str) -> bool {
    name.strip_prefix("love.graphics.set").is_some_and(|part| !["Canvas", "Bloom"].contains(&part))
}

/// The start of the names of the constructors whose objects keep what this setting was when they were made.
pub fn baked_into(name: &str) -> Option<&'static str> {
    match name {
        "love.physics.setMeter" => Some("love.physics.new"),
        "love.graphics.setDefaultMipmapFilter" => Some("love.graphics.newImage"),
        _ => None,
    }
}
