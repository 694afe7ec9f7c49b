//! Plays whole games: Mr. Rescue, unchanged, and the samples.

use crate::support::{Scratch, mr_rescue};

#[test]
fn mr_rescue_plays_from_its_splash_into_a_level() {
    let scratch = Scratch::default();
    let presses =
        [20, 40, 60, 80, 100, 120].map(|frame| format!("{frame} press return\n{} release return\n", frame + 2));
    scratch.write("keys.txt", presses.concat());
    let game = mr_rescue();
    scratch.run(&[
        "run",
        game.to_str().unwrap(),
        "--headless",
        "--frames",
        "400",
        "--input",
        "keys.txt",
        "--screenshot",
        "level.png",
    ]);
    let level = image::open(scratch.root.join("level.png")).unwrap().into_rgb8();
    assert_eq!(level.dimensions(), (768, 600));
}

#[test]
fn every_sample_checks_passes_its_tests_and_plays() {
    for sample in source::carts::samples() {
        let (scratch, name) = (Scratch::default(), sample.name());
        scratch.run(&["check", name, "--recipes"]);
        assert!(scratch.run(&["run", name, "--test"]).ends_with(" passed, 0 failed\n"));
        scratch.write("keys.txt", "5 press space\n5 press return\n10 press right\n");
        scratch.run(&[
            "run",
            name,
            "--headless",
            "--frames",
            "240",
            "--input",
            "keys.txt",
            "--screenshot",
            "frame.png",
        ]);
        let frame = image::open(scratch.root.join("frame.png")).unwrap().into_rgb8();
        assert!(frame.pixels().any(|pixel| pixel != frame.get_pixel(0, 0)), "{name} drew nothing");
    }
}
