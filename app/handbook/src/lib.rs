//! Glossaries, overview and cookbook as one page model, with search and export.
