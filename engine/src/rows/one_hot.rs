//! Finds the rows that moves can keep true at all times: one-hot rows that share no unit, and square grids of
//! them, which are permutations.

use lehr_model::rows::Row;

/// A square of units with just one on in each row and in each column.
#[derive(Debug)]
pub struct Permutation {
    pub size: usize,
    /// Row after row.
    pub cells: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct OneHots {
    /// Sets of units of which just one is on.
    pub choices: Vec<Vec<u32>>,
    pub permutations: Vec<Permutation>,
}

impl OneHots {
    /// Takes what it finds out of `rows`. Only units that are `free` may belong to it.
    pub fn extract(rows: &mut Vec<Row>, free: &[bool]) -> Self {
        let is_one_hot = |row: &Row| {
            let sum = row.least;
            let plain = |term: &(u32, i64)| term.1 == sum && free[term.0 as usize];
            sum == row.most && sum.abs() == 1 && row.terms.iter().all(plain)
        };
        let mut one_hots: Vec<_> = (0..rows.len()).filter(|&row| is_one_hot(&rows[row])).collect();
        let mut rows_of = vec![Vec::new(); free.len()];
        for &row in &one_hots {
            units(&rows[row]).for_each(|unit| rows_of[unit as usize].push(row));
        }
        let mut found = Self::default();
        let mut taken = vec![false; free.len()];
        let mut kept = vec![true; rows.len()];
        let mut seen = vec![false; rows.len()];
        for &row in &one_hots {
            if let Some((permutation, lines)) = grid(row, rows, &rows_of, &mut seen) {
                permutation.cells.iter().for_each(|&unit| taken[unit as usize] = true);
                lines.into_iter().for_each(|line| kept[line] = false);
                found.permutations.push(permutation);
            }
        }
        // Short rows first, since more of them fit.
        one_hots.sort_by_key(|&row| rows[row].terms.len());
        for row in one_hots {
            if units(&rows[row]).all(|unit| !taken[unit as usize]) {
                units(&rows[row]).for_each(|unit| taken[unit as usize] = true);
                kept[row] = false;
                found.choices.push(units(&rows[row]).collect());
            }
        }
        let mut kept = kept.into_iter();
        rows.retain(|_| kept.next() == Some(true));
        found
    }
}

fn units(row: &Row) -> impl Iterator<Item = u32> + Clone {
    row.terms.iter().map(|term| term.0)
}

/// The permutation whose first row is `first`, with all its rows and columns. No line is examined twice.
fn grid(
    first: usize,
    rows: &[Row],
    rows_of: &[Vec<usize>],
    seen: &mut [bool],
) -> Option<(Permutation, Vec<usize>)> {
    // The other one-hot row of each unit of a line, in order.
    let mut crossing = |line: usize| {
        (!std::mem::replace(&mut seen[line], true)).then_some(())?;
        let other = |unit: u32| match rows_of[unit as usize][..] {
            [one, other] => Some((one + other - line, unit)),
            _ => None,
        };
        let mut crossed = units(&rows[line]).map(other).collect::<Option<Vec<_>>>()?;
        crossed.sort_unstable();
        crossed.windows(2).all(|pair| pair[0].0 != pair[1].0).then(|| crossed.into_iter().unzip())
    };
    let (columns, mut cells): (Vec<usize>, Vec<u32>) = crossing(first)?;
    let (lines, _) = crossing(columns[0])?;
    let size = columns.len();
    (lines.len() == size && columns.iter().all(|&column| rows[column].terms.len() == size)).then_some(())?;
    for &line in lines.iter().filter(|&&line| line != first) {
        cells.extend(crossing(line).filter(|crossed| crossed.0 == columns)?.1);
    }
    Some((Permutation { size, cells }, [lines, columns].concat()))
}
