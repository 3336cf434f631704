//! For each row, the entries whose flip would lower its sum, and those whose flip would raise it.

use super::tables::Tables;

pub struct Pools {
    /// The entries of one row after another, those that would lower it first.
    entries: Vec<u32>,
    /// Where each entry stands in `entries`.
    places: Vec<u32>,
    row_starts: Vec<u32>,
    /// Where the entries that would raise each row begin.
    splits: Vec<u32>,
}

impl Pools {
    pub fn new(tables: &Tables, on: &[bool]) -> Self {
        let mut row_starts = vec![0];
        tables
            .rows
            .iter()
            .for_each(|row| row_starts.push(row_starts[row_starts.len() - 1] + row.terms.len() as u32));
        let mut splits = row_starts.clone();
        let mut ends = row_starts[1..].to_vec();
        let mut entries = vec![0; tables.entries.len()];
        let mut places = Vec::new();
        for (index, entry) in (0..).zip(&tables.entries) {
            let row = entry.row as usize;
            let place = if on[entry.unit as usize] == (entry.coefficient > 0.0) {
                splits[row] += 1;
                splits[row] - 1
            } else {
                ends[row] -= 1;
                ends[row]
            };
            entries[place as usize] = index;
            places.push(place);
        }
        Self { entries, places, row_starts, splits }
    }

    #[inline]
    pub fn of(&self, row: usize, lowering: bool) -> &[u32] {
        let [start, split, end] = [self.row_starts[row], self.splits[row], self.row_starts[row + 1]];
        &self.entries[if lowering { start as usize..split as usize } else { split as usize..end as usize }]
    }

    /// Moves an entry, whose unit has flipped, to the other pool of its row.
    #[inline]
    pub fn cross(&mut self, entry: usize, row: usize) {
        let place = self.places[entry];
        let split = &mut self.splits[row];
        let border = if place < *split { *split - 1 } else { *split };
        *split = if place < *split { border } else { border + 1 };
        self.entries.swap(place as usize, border as usize);
        self.places[self.entries[place as usize] as usize] = place;
        self.places[entry] = border;
    }
}
