//! A bare game window, and the viewport that the studio shares with it.
