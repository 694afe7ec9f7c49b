//! The shooter, which shows that a game's rules need no screen.

use crate::support::Scratch;

#[test]
fn the_shooter_reaches_the_same_score_without_graphics() {
    let scratch = Scratch::default();
    // It flies up among the first wave and stays there until its lives are gone.
    scratch.write("keys.txt", "2 press return\n3 release return\n4 press up\n70 release up\n");
    let play = ["run", "shooter", "--headless", "--frames", "1400", "--input", "keys.txt"];
    let seen = scratch.run(&play);
    let points: u32 = seen.trim().strip_prefix("score ").expect("the game should be over").parse().unwrap();
    assert!(points > 0);
    assert_eq!(scratch.run(&[&play[..], &["--without", "graphics", "--without", "audio"]].concat()), seen);
}
