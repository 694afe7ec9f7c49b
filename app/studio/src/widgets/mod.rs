//! The few widgets that every panel is made of.

mod buttons;
mod colour;
mod list;
mod row;
mod text;

pub use buttons::{command_button, command_item, icon_button, icon_toggle, primary_button, secondary_button};
pub use colour::ColourPicker;
pub use egui_phosphor::regular as icon;
pub use list::{list, log_list};
pub use row::{Row, RowResponse};
pub use text::{
    banner, counted, empty_state, file_icon, place_link, search_field, section, text_field, toolbar, word_icon,
};
