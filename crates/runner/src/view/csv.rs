//! The standings for a spreadsheet.

use anyhow::Result;

use crate::stats::Standing;
use crate::text::printable;

pub fn as_csv(standings: &[Standing]) -> Result<Vec<u8>> {
    // Excel reads a file as UTF-8 only with this mark. Plain ASCII goes without, to spare other readers.
    let mark = if standings.iter().all(|bot| bot.bot.is_ascii()) { "" } else { "\u{feff}" };
    let mut table = csv::Writer::from_writer(Vec::from(mark));
    for standing in standings {
        let name = printable(&standing.bot);
        // A spreadsheet would run such a name as a formula. The apostrophe makes it text.
        let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        table.serialize(Standing { bot: format!("{guard}{name}"), ..standing.clone() })?;
    }
    Ok(table.into_inner()?)
}
