//! graph_view
