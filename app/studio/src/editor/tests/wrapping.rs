//! Long lines in rows: prose wraps, and code does when asked to.

use super::*;

/// One line of numbered words.
fn prose(words: usize) -> String {
    (0..words).map(|number| format!("w{number:04} ")).collect()
}

#[test]
fn prose_wraps_and_the_cursor_moves_by_rows() {
    let mut rig = Rig::with_files(&[("notes.md", format!("  {}\nlast", prose(60)))]);
    let (first, below) = (rig.at("w0000"), rig.at("w0059"));
    let row_height = rig.at("last").y - below.y;
    assert!(below.x < 1000.0 && below.y >= first.y + 2.0 * row_height);
    rig.click(first, Modifiers::NONE);
    rig.press(Key::ArrowDown);
    rig.type_text("X");
    assert!(rig.at("Xw").distance(first + vec2(0.0, row_height)) < 1.0, "the second row lines up with the first");
    rig.click(eframe::egui::pos2(976.0, first.y), Modifiers::NONE);
    rig.type_text("Y");
    assert!(rig.text().contains("Y Xw"), "a click past a row's end stays in it: {}", rig.text());
}

#[test]
fn the_end_of_a_paragraph_that_is_taller_than_the_tab_can_be_reached() {
    let mut rig = Rig::with_files(&[("notes.md", prose(1_600) + "!")]);
    assert!(!rig.shows("!"));
    rig.press(Key::End);
    assert!(rig.shows("!") && !rig.shows("w0000"));
    (0..5).for_each(|_| rig.press(Key::PageUp));
    assert!(rig.shows("w0000") && rig.shows("Line 1, column 1"));
}

#[test]
fn a_number_on_a_later_row_of_wrapped_code_can_be_dragged() {
    let mut rig = Rig::new(format!("t = {{ {} speed = 98 }}", "rock, ".repeat(40)));
    assert!(rig.at("98").x > 1000.0);
    rig.run(Command::ToggleWrap);
    let start = rig.at("98");
    rig.drag(start, start + vec2(21.0, 0.0), CMD);
    assert!(rig.text().ends_with("speed = 103 }"));
}
