//! Each result displays as its command prints it, without colours.

use nim_analysis::display;

use super::{ReportResult, RunResult};
use crate::analysis::comparison::Comparison;
use crate::analysis::diagnosis::Diagnosis;
use crate::stats::Summary;
use crate::view::{self, standings};

display! {
    Comparison: view::comparison::comparison,
    Diagnosis: view::diagnosis::diagnosis,
    Summary: |summary| summarise(summary, ""),
    RunResult: |result| summarise(result, &view::scores::broken(&result.broken)),
    ReportResult: |report| summarise(report, &standings::cross_table(report)),
}

fn summarise(summary: &Summary, middle: &str) -> String {
    let (headline, counts) = standings::verdict(summary);
    let caveats = standings::caveats(summary).into_iter().chain(summary.problems.iter().cloned());
    let caveats: String = caveats.map(|caveat| format!("\nwarning: {caveat}")).collect();
    format!("{}{middle}{headline}: {counts}{caveats}", standings::standings(summary))
}
