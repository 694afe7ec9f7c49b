//! Stands in for the `cmake` crate in the build script of `wrapped2d`, so that Box2D needs only a C++ compiler.

use std::path::{Path, PathBuf};
use std::{env, fs};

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
        fs::write(&unit, includes(&self.source, Path::new("Box2D"))).expect("OUT_DIR is writable");

        let mut build = cc::Build::new();
        build.cpp(true).file(unit).include(&self.source).warnings(false).cargo_metadata(false);
        // A failed assertion would end the whole studio, so `engine::physics` checks the arguments instead.
        build.define("NDEBUG", None);
        // Fused arithmetic would round differently from one processor to the next.
        build.flag_if_supported("-ffp-contract=off").flag_if_supported("-fno-math-errno");
        build.flag_if_supported("-fno-semantic-interposition");
        build.out_dir(out.join("lib")).compile("Box2D");
        out
    }
}

/// An `#include` line for each C++ file under `folder`, in a fixed order.
fn includes(root: &Path, folder: &Path) -> String {
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
    paths.sort();
    let include = |path: &PathBuf| match path.extension() {
        Some(extension) if extension == "cpp" => format!("#include <{}>\n", path.display()),
        _ => includes(root, path),
    };
    paths.iter().map(include).collect()
}
