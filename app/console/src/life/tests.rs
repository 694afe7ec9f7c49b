//! The console through its messages.
