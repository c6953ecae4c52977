//! Each result displays as its command prints it, without colours.

use nim_analysis::display;

use super::{ReportResult, RunResult};
use crate::analysis::comparison::Comparison;
use crate::analysis::diagnosis::Diagnosis;
use crate::view::{self, standings};

display! {
    Comparison: view::comparison::comparison,
    Diagnosis: view::diagnosis::diagnosis,
    RunResult: |result| standings::with_verdict(result, &result.remarks()),
    ReportResult: |report| standings::with_verdict(report, &standings::cross_table(report)),
}
