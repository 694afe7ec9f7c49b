//! Stands in for the `cmake` crate in the build script of `wrapped2d`, so that Box2D needs only a C++ compiler and
//! gets the changes in `patches/`. Each of those starts with its reason.

use std::path::{Path, PathBuf};
use std::{env, fs};

const PATCHES: [(&str, &str); 4] = [
    ("b2Body.cpp", include_str!("../patches/b2Body.cpp.patch")),
    ("b2PolygonShape.cpp", include_str!("../patches/b2PolygonShape.cpp.patch")),
    ("b2Timer.cpp", include_str!("../patches/b2Timer.cpp.patch")),
    ("b2World.cpp", include_str!("../patches/b2World.cpp.patch")),
];

/// None of them changes a result. Fused arithmetic would, from one processor to the next.
const FLAGS: [&str; 4] = ["-ffp-contract=off", "-fno-math-errno", "-fno-semantic-interposition", "-fno-tree-vectorize"];

pub struct Config {
    source: PathBuf,
}

impl Config {
    pub fn new(source: impl AsRef<Path>) -> Self {
        Self { source: source.as_ref().to_owned() }
    }

    /// The options that `wrapped2d` sets ask for one static library, which is all that this builds.
    pub fn define(&mut self, _name: &str, _value: &str) -> &mut Self {
        self
    }

    /// Returns the folder whose `lib` holds the library.
    pub fn build(&mut self) -> PathBuf {
        assert!(self.source.ends_with("Box2D"), "packaging/cmake builds only Box2D; another crate needs the real one");
        let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR for build scripts"));
        // As one unit it compiles faster, and the solver can inline across files.
        let unit = out.join("box2d.cpp");
        fs::write(&unit, code_in(&self.source.join("Box2D"))).expect("OUT_DIR is writable");

        let mut build = cc::Build::new();
        build.cpp(true).file(unit).include(&self.source).warnings(false).cargo_metadata(false);
        // A failed assertion would end the whole studio, so `engine::physics` checks the arguments instead.
        build.define("NDEBUG", None);
        for flag in FLAGS {
            build.flag_if_supported(flag);
        }
        build.out_dir(out.join("lib")).compile("Box2D");
        out
    }
}

/// The patched text of every C++ file at or under `path`, in a fixed order.
fn code_in(path: &Path) -> String {
    if path.extension().is_some_and(|extension| extension == "cpp") {
        return patched(path) + "\n";
    }
    let mut paths: Vec<_> = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().map(|path| code_in(path)).collect()
}

fn patched(file: &Path) -> String {
    let code = fs::read_to_string(file).expect("Box2D's files are text").replace('\r', "");
    let Some((name, patch)) = PATCHES.iter().find(|(name, _)| file.ends_with(name)) else { return code };
    let patch = patch.replace('\r', "");
    let patch = diffy::Patch::from_str(&patch).unwrap_or_else(|error| panic!("{name}.patch: {error}"));
    diffy::apply(&code, &patch).unwrap_or_else(|error| panic!("{name}.patch: {error}"))
}
