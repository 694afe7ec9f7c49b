//! Holds math, data, image, audio, particles and physics to what LÖVE answers, and misuses them.

use std::fs;

use crate::support::{Scratch, repository};

/// The last digits of a sine or a logarithm differ between systems, and a simulation adds them up.
fn agree(ours: &str, theirs: &str) -> bool {
    match (ours.parse::<f64>(), theirs.parse::<f64>()) {
        (Ok(ours), Ok(theirs)) => (ours - theirs).abs() <= 1e-3 + 1e-5 * theirs.abs(),
        _ => ours == theirs,
    }
}

#[test]
fn every_probe_prints_what_it_prints_in_love() {
    let project = repository("tests/media");
    let ours = Scratch::default().run(&["run", project.to_str().unwrap(), "--headless", "--frames", "1"]);
    let theirs = fs::read_to_string(project.join("love.txt")).unwrap();
    for (ours, theirs) in ours.lines().zip(theirs.lines()) {
        let [our_words, their_words] = [ours, theirs].map(|line| line.split(' ').collect::<Vec<_>>());
        let same = our_words.len() == their_words.len() && our_words.iter().zip(their_words).all(|(a, b)| agree(a, b));
        assert!(same, "\nCartwright: {ours}\nLÖVE:       {theirs}");
    }
    assert_eq!(ours.lines().count(), theirs.lines().count());
}

#[test]
fn any_misuse_works_or_is_a_lua_error() {
    let scratch = Scratch::default();
    for name in ["misuse.lua", "sounds/tone.mp3", "sounds/tone.ogg", "sounds/tone.wav"] {
        scratch.write(name, fs::read(repository("tests/media").join(name)).unwrap());
    }
    scratch.write("main.lua", "local misuse = require 'misuse' misuse(1, 20) print(misuse(1, 60, true))");
    let counts = scratch.run(&["run", "./", "--headless", "--frames", "1"]);
    let counts: Vec<u32> = counts.split_whitespace().map(|count| count.parse().unwrap()).collect();
    assert!(matches!(counts[..], [(5000..), (5000..)]), "calls that worked, and that were refused: {counts:?}");
}
