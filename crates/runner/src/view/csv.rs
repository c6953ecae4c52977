//! The standings for a spreadsheet.

use anyhow::Result;
use nim_classroom::finish_csv;

use crate::stats::Standing;
use crate::text::inert_cell;

pub fn standings(standings: &[Standing]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for standing in standings {
        let mut row = standing.clone();
        row.bot = inert_cell(&standing.bot);
        table.serialize(row)?;
    }
    finish_csv(table)
}
