//! Rebuilds when a page or a recipe is added, which `include_dir!` alone does not notice.

fn main() {
    println!("cargo::rerun-if-changed=../../docs");
    println!("cargo::rerun-if-changed=../../cookbook");
}
