//! Orders each column so that few arcs cross.

use rustc_hash::FxHashMap;

use super::Arc;

/// Roughly how many visits to a cell the search for a better order may spend.
const EFFORT: usize = 400_000;
/// Two cells with more pairs of arcs than this are left to the sweeps.
const MOST_PAIRS: usize = 1_000;

/// The graph as cells in columns, with steps only between neighbouring columns.
///
/// The first cells are the boxes. The others are bends, where the trunk of a box's long arcs passes a column.
pub(super) struct Columns {
    pub cells: Vec<Vec<usize>>,
    pub column_of: Vec<usize>,
    /// Each cell's neighbours in the column to its left, and to its right.
    pub sides: [Vec<Vec<usize>>; 2],
    trunks: FxHashMap<usize, Vec<usize>>,
    longest_span: usize,
    row_of: Vec<usize>,
}

impl Columns {
    pub(super) fn new(column_of: &[Option<usize>], arcs: &[Arc], longest_span: usize) -> Self {
        let mut this = Self {
            cells: vec![Vec::new(); column_of.iter().flatten().max().map_or(0, |last| last + 1)],
            column_of: column_of.iter().map(|column| column.unwrap_or(0)).collect(),
            sides: [(); 2].map(|()| vec![Vec::new(); column_of.len()]),
            trunks: FxHashMap::default(),
            longest_span,
            row_of: Vec::new(),
        };
        for (node, column) in column_of.iter().enumerate() {
            column.iter().for_each(|&column| this.cells[column].push(node));
        }
        for arc in arcs {
            let (first, last) = (this.column_of[arc.from], this.column_of[arc.to]);
            if last - first > longest_span {
                continue;
            }
            let mut trunk = this.trunks.remove(&arc.from).unwrap_or_else(|| vec![arc.from]);
            for column in first + trunk.len()..last {
                let bend = this.column_of.len();
                this.column_of.push(column);
                // From the middle, a trunk through a folded layer runs straight. From one end it would make stairs.
                let middle = this.cells[column].len() / 2;
                this.cells[column].insert(middle, bend);
                this.sides.iter_mut().for_each(|side| side.push(Vec::new()));
                this.join(trunk[trunk.len() - 1], bend);
                trunk.push(bend);
            }
            this.join(trunk[last - first - 1], arc.to);
            this.trunks.insert(arc.from, trunk);
        }
        this.row_of = vec![0; this.column_of.len()];
        (0..this.cells.len()).for_each(|column| this.number(column));
        this
    }

    /// The bends that an arc passes, or `None` if it was too long to route.
    pub(super) fn bends(&self, arc: &Arc) -> Option<&[usize]> {
        let span = self.column_of[arc.to] - self.column_of[arc.from];
        (span <= self.longest_span).then(|| &self.trunks[&arc.from][1..span])
    }

    /// Sweeps back and forth, sorting each column by its neighbours' rows, and keeps the best order seen.
    pub(super) fn untangle(&mut self) {
        let mut best = (self.crossings(), self.cells.clone());
        for sweep in 0..(EFFORT / self.row_of.len().max(1) / 4).clamp(4, 32) {
            if best.0 == 0 {
                break;
            }
            let side = sweep % 2;
            for step in 1..self.cells.len() {
                self.sort(if side == 0 { step } else { self.cells.len() - 1 - step }, side);
            }
            (0..self.cells.len()).for_each(|column| self.swap_neighbours(column, sweep % 4 >= 2));
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.cells.clone());
            }
        }
        self.cells = best.1;
        (0..self.cells.len()).for_each(|column| self.number(column));
    }

    fn join(&mut self, left: usize, right: usize) {
        self.sides[0][right].push(left);
        self.sides[1][left].push(right);
    }

    fn number(&mut self, column: usize) {
        self.cells[column].iter().enumerate().for_each(|(row, &cell)| self.row_of[cell] = row);
    }

    /// Cells with no neighbour on that side keep their rows.
    fn sort(&mut self, column: usize, side: usize) {
        let neighbours = &self.sides[side];
        let mean_row = |cell: usize| {
            neighbours[cell].iter().map(|&other| self.row_of[other]).sum::<usize>() as f32
                / neighbours[cell].len() as f32
        };
        let is_tied = |cell: usize| !neighbours[cell].is_empty();
        let mut tied: Vec<(f32, usize)> =
            self.cells[column].iter().filter(|&&cell| is_tied(cell)).map(|&cell| (mean_row(cell), cell)).collect();
        tied.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.cells[column]
            .iter_mut()
            .filter(|cell| is_tied(**cell))
            .zip(tied)
            .for_each(|(slot, (_, cell))| *slot = cell);
        self.number(column);
    }

    /// Swaps neighbours where that removes crossings. Swapping on ties too gets a search out of a dead end.
    fn swap_neighbours(&mut self, column: usize, on_ties: bool) {
        for _ in 0..3 {
            for row in 1..self.cells[column].len() {
                let (upper, lower) = (self.cells[column][row - 1], self.cells[column][row]);
                let (mut crossing, mut clear) = (0, 0);
                for side in self.sides.iter().filter(|side| side[upper].len() * side[lower].len() <= MOST_PAIRS) {
                    for (&a, &b) in side[upper].iter().flat_map(|a| side[lower].iter().map(move |b| (a, b))) {
                        crossing += usize::from(self.row_of[a] > self.row_of[b]);
                        clear += usize::from(self.row_of[a] < self.row_of[b]);
                    }
                }
                if crossing > clear || on_ties && crossing == clear && crossing > 0 {
                    self.cells[column].swap(row - 1, row);
                    self.row_of.swap(upper, lower);
                }
            }
        }
    }

    /// Counts inversions between each pair of columns with a Fenwick tree.
    fn crossings(&self) -> usize {
        let mut crossings = 0;
        for pair in self.cells.windows(2) {
            let rows = pair[1].len();
            let mut ends_below = vec![0; rows + 1];
            for &cell in &pair[0] {
                let from_bottom = || self.sides[1][cell].iter().map(|&other| rows - self.row_of[other]);
                for mut at in from_bottom().map(|at| at - 1) {
                    while at > 0 {
                        crossings += ends_below[at];
                        at &= at - 1;
                    }
                }
                for mut at in from_bottom() {
                    while at <= rows {
                        ends_below[at] += 1;
                        at += 1 << at.trailing_zeros();
                    }
                }
            }
        }
        crossings
    }
}
