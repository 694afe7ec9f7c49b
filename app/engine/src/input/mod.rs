//! The names of keys, and gamepads.

mod gamepads;
mod mapping;

pub use gamepads::{AXES, BUTTONS, Gamepads, NUMBERED_BUTTONS, Pad, PadEvent};
pub use mapping::{Control, HAT_DIRECTIONS, Mapping, PadInput};

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// LÖVE's key constants, then the scancodes that are not among them.
const KEY_NAMES: &str = r##"a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9
    ! " # $ % & ' ( ) * + , - . / : ; < = > ? @ [ \ ] ^ _ ` space return escape backspace tab capslock
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15 f16 f17 f18 f19 f20 f21 f22 f23 f24
    printscreen scrolllock pause insert home pageup delete end pagedown right left down up numlock
    kp0 kp1 kp2 kp3 kp4 kp5 kp6 kp7 kp8 kp9 kp/ kp* kp- kp+ kpenter kp. kp, kp=
    lctrl lshift lalt lgui rctrl rshift ralt rgui mode application power execute help menu select stop again undo
    cut copy paste find mute volumeup volumedown alterase sysreq cancel clear prior return2 separator out oper
    clearagain thsousandsseparator decimalseparator currencyunit currencysubunit audionext audioprev audiostop
    audioplay audiomute mediaselect www mail calculator computer appsearch apphome appback appforward appstop
    apprefresh appbookmarks brightnessdown brightnessup displayswitch kbdillumtoggle kbdillumdown kbdillumup eject
    sleep unknown
    nonus# nonusbackslash kp00 kp000 crsel exsel acsearch achome acback acforward acstop acrefresh acbookmarks
    international1 international2 international3 international4 international5 international6 international7
    international8 international9 lang1 lang2 lang3 lang4 lang5 lang6 lang7 lang8 lang9"##;

pub fn key_names() -> impl Iterator<Item = &'static str> {
    KEY_NAMES.split_ascii_whitespace()
}

/// The key or scancode of that name, if there is one.
pub fn key_named(name: impl AsRef<[u8]>) -> Option<&'static str> {
    static KEYS: LazyLock<FxHashMap<&[u8], &str>> =
        LazyLock::new(|| key_names().map(|name| (name.as_bytes(), name)).collect());
    KEYS.get(name.as_ref()).copied()
}
