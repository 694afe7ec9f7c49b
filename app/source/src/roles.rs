//! Tells a game's own code from libraries, maps, recipes and tests.

use memchr::memmem;
use serde::Serialize;

use crate::facts::Facts;
use crate::{Project, paths};

const LIBRARY_FOLDERS: [&str; 14] = [
    "3rdparty",
    "dependencies",
    "deps",
    "ext",
    "external",
    "lib",
    "libraries",
    "library",
    "libs",
    "lua_modules",
    "third-party",
    "third_party",
    "thirdparty",
    "vendor",
];
/// Libraries that games often keep beside their own files, under names that a game would not use for itself.
const KNOWN_LIBRARIES: [&str; 22] = [
    "30log",
    "anal",
    "anim8",
    "baton",
    "bitser",
    "bump",
    "classic",
    "dkjson",
    "flux",
    "hardoncollider",
    "hump",
    "lovebird",
    "loveframes",
    "lume",
    "lurker",
    "middleclass",
    "moonshine",
    "serpent",
    "slam",
    "sti",
    "tserial",
    "windfield",
];
const LICENCE_PHRASES: [&str; 5] = [
    "Permission is hereby granted",
    "_LICENSE",
    "provided 'as-is'",
    "Redistribution and use in source",
    "terms of the MIT license",
];
/// How much of a file's start is searched for a licence.
const HEADER_BYTES: usize = 2_000;
/// A file without functions is data from this many list items, or this many bytes.
const DATA_ITEMS: usize = 150;
const DATA_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FileRole {
    Code,
    /// Somebody else's library.
    Vendored,
    /// A map or another large table without code.
    Data,
    /// In `cookbook/`.
    Recipe,
    /// In `tests/`.
    Test,
}

/// What a file's role depends on, beside the file itself.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setting {
    is_game: bool,
    is_cart: bool,
    /// If so, the author puts a licence on their own files, and one says nothing about a file.
    entry_is_licensed: bool,
}

impl Setting {
    pub fn of(project: &Project) -> Self {
        let entry = project.entry().and_then(|entry| project.read(entry).ok());
        Self {
            is_game: project.entry().is_some(),
            is_cart: project.is_cart(),
            entry_is_licensed: entry.is_some_and(|bytes| is_licensed(&bytes)),
        }
    }
}

fn is_licensed(bytes: &[u8]) -> bool {
    LICENCE_PHRASES
        .iter()
        .any(|phrase| memmem::find(&bytes[..bytes.len().min(HEADER_BYTES)], phrase.as_bytes()).is_some())
}

/// The folder or file of the library that a file belongs to.
pub fn library(path: &str, bytes: &[u8], setting: Setting) -> Option<String> {
    let parts: Vec<&str> = path.split('/').collect();
    // A cart's `app/lib`, and the `lib` of a project that is itself a library, hold the author's own code.
    let owns_lib = !setting.is_game || (setting.is_cart && parts[0] == "app");
    let length = parts.iter().enumerate().find_map(|(at, part)| {
        let name = paths::without_lua(part).to_lowercase();
        if LIBRARY_FOLDERS.contains(&name.as_str()) && at + 1 < parts.len() && !(owns_lib && name.starts_with("lib")) {
            return Some(at + 2);
        }
        (setting.is_game && !setting.is_cart && KNOWN_LIBRARIES.contains(&name.as_str())).then_some(at + 1)
    });
    let by_licence = || (setting.is_game && !setting.entry_is_licensed && is_licensed(bytes)).then_some(parts.len());
    length.or_else(by_licence).map(|length| parts[..length].join("/"))
}

pub fn is_data(facts: &Facts, list_items: usize, bytes: usize) -> bool {
    let is_tiled_map = || facts.names.iter().any(|name| matches!(&**name, "tiledversion" | "luaversion"));
    facts.functions.is_empty()
        && facts.loads.is_empty()
        && (list_items >= DATA_ITEMS || bytes >= DATA_BYTES || is_tiled_map())
}

pub fn role(path: &str, is_vendored: bool, is_data: bool) -> FileRole {
    match path.split_once('/') {
        Some(("cookbook", _)) => FileRole::Recipe,
        Some(("tests" | "test" | "spec", _)) => FileRole::Test,
        _ if is_vendored => FileRole::Vendored,
        _ if is_data => FileRole::Data,
        _ => FileRole::Code,
    }
}
