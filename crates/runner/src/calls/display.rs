//! Each result displays as its command prints it, without colours.

use std::fmt::{self, Display};

use super::{ReportResult, RunResult};
use crate::analysis::comparison::Comparison;
use crate::analysis::diagnosis::Diagnosis;
use crate::analysis::exact::ExactScores;
use crate::analysis::explanation::Explanation;
use crate::analysis::marks::Gradebook;
use crate::analysis::proof::Proof;
use crate::analysis::story::Story;
use crate::stats::Summary;
use crate::view::{self, standings, unstyled};

macro_rules! display {
    ($($result:ty: $view:expr,)*) => {$(
        impl Display for $result {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let view: fn(&Self) -> String = $view;
                f.write_str(unstyled(&view(self)).trim_end())
            }
        }
    )*};
}

display! {
    Comparison: view::comparison::comparison,
    Diagnosis: view::diagnosis::diagnosis,
    ExactScores: view::exact::exact,
    Explanation: |explanation| view::explain::explain(explanation, true),
    Gradebook: view::feedback::gradebook,
    Proof: view::proof::proof,
    Story: view::story::unnumbered,
    Summary: |summary| summarise(summary, ""),
    RunResult: |result| summarise(result, &standings::broken(&result.broken)),
    ReportResult: |report| summarise(report, &standings::cross_table(report)),
}

fn summarise(summary: &Summary, middle: &str) -> String {
    let (headline, counts) = standings::verdict(summary);
    let caveats = standings::caveats(summary).into_iter().chain(summary.problems.iter().cloned());
    let caveats: String = caveats.map(|caveat| format!("\nwarning: {caveat}")).collect();
    format!("{}{middle}{headline}: {counts}{caveats}", standings::standings(summary))
}
