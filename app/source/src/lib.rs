//! Finds carts and files, watches them, and parses each once into an index.
