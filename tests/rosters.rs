//! Rosters that could give a mark to the wrong student.

use serde_json::json;

use crate::course::{SCRIPT, SHELL, class, graded};
use crate::support::Dir;

fn joined(files: &[&str], roster: &str, grade_keys: &str) -> Dir {
    let files: Vec<_> = files.iter().map(|&file| (file, SCRIPT)).collect();
    let dir = class(&format!("{SHELL}\nroster = 'roster.csv'\n[grade]\n{grade_keys}"), &files);
    dir.write("roster.csv", roster);
    dir
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_roster_is_never_joined_by_a_coincidence() {
    let files =
        [("oakred_7_1_bot.sh", SCRIPT), ("elmblue_10_2_bot.sh", SCRIPT), ("ashgrey_99_3_bot.sh", SCRIPT)];
    let dir = class(&format!("{SHELL}\nroster = 'roster.csv'"), &files);
    // The earlier marks are two of the ids.
    dir.write("roster.csv", "Nom;Prénom;TP2\nFir;Green;7\nOak;Red;10\nElm;Blue;3\nAsh;Grey;4\n");
    assert_eq!(
        graded(&dir, "mark"),
        json!({"Fir Green": 0.0, "Oak Red": 42.5, "Elm Blue": 42.5, "Ash Grey": 42.5})
    );
    // This Grey Ash is not the one who handed something in.
    dir.write("roster.csv", "Login,Student,ID\nro,Red Oak,7\nbe,Blue Elm,10\nga,Grey Ash,11\n");
    assert_eq!(
        graded(&dir, "mark"),
        json!({"Red Oak": 42.5, "Blue Elm": 42.5, "Grey Ash": 0.0, "ashgrey (99)": 42.5})
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn one_earlier_mark_is_not_taken_for_an_id() {
    let files = ["Red J. Oak_87_assignsubmission_file/bot.sh", "Ann Lee_88_assignsubmission_file/bot.sh"];
    let roster = "First name,Last name,HW2\nRed,Oak,70\nAnn,Lee,95\nBo,Ng,87\n";
    let marks = graded(&joined(&files, roster, ""), "mark");
    assert_eq!(marks, json!({"Red Oak": 0.0, "Ann Lee": 42.5, "Bo Ng": 0.0, "Red J. Oak (87)": 42.5}));
    assert_eq!(graded(&joined(&files[..1], roster, ""), "mark")["Bo Ng"], 0.0);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_user_name_may_have_an_underscore() {
    let dir = joined(
        &["HW_3_a_lee_attempt_2026-01-31-09-00-00_bot.sh"],
        "Name,User\nBo L.,lee\nAnn L.,a_lee\n",
        "",
    );
    assert_eq!(graded(&dir, "mark"), json!({"Bo L.": 0.0, "Ann L.": 42.5}));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_column_of_partners_swaps_no_marks() {
    let dir = joined(&["ann/bot.sh"], "Name,Partner,User\nAnn Lee,bob,ann\nBob Ng,ann,bob\n", "");
    dir.run("grade --config t.toml").exits(2).complains("columns 2 and 3 both name the submissions");
    let dir = joined(&["Ann Lee/bot.sh"], "First,Last,Partner\nAnn,Lee,Bob Ng\nBob,Ng,Ann Lee\n", "");
    assert_eq!(graded(&dir, "mark"), json!({"Ann Lee": 42.5, "Bob Ng": 0.0}));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn other_assignments_and_formulas_stay_as_they_are() {
    let roster = |mark: &str| {
        format!("Nom;Prénom;TP10;TP1 (libre)\nLee;Ann;12,5;{mark}\nMoyenne;;12,5;=MOYENNE(D2:D2)\n")
    };
    let dir = joined(&["Ann Lee/bot.sh"], &roster(""), "column = 'TP1'");
    assert_eq!(graded(&dir, "mark"), json!({"Lee Ann": 42.5}));
    assert_eq!(dir.read("grades/upload.csv"), roster("42,5"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn moodles_groups_are_joined_by_name_and_never_by_their_numbers() {
    let files =
        ["Group A_1", "Group B_2", "Group C_3"].map(|group| format!("{group}_assignsubmission_file/bot.sh"));
    let dir = class(
        &format!("{SHELL}\nroster = 'roster.csv'"),
        &[(&*files[0], SCRIPT), (&files[1], "while read line; do echo 9 9; done"), (&files[2], "exit 1")],
    );
    let members =
        [("Red Oak", "A"), ("Blue Elm", "A"), ("Green Fir", "B"), ("Grey Ash", "B"), ("Tan Box", "D")];
    let worksheet = |has_groups: bool| {
        let row = |(number, (name, group)): (u32, (&str, &str))| {
            format!(
                "Participant {number},{name},{},,10.00\n",
                if has_groups { format!("Group {group}") } else { "-".into() }
            )
        };
        format!(
            "Identifier,Full name,Group,Grade,Maximum grade\n{}",
            (1..).zip(members).map(row).collect::<String>()
        )
    };
    dir.write("roster.csv", worksheet(true));
    let marks = json!({
        "Red Oak": 42.5, "Blue Elm": 42.5, "Green Fir": 10.0, "Grey Ash": 10.0, "Tan Box": 0.0, "Group C (3)": 0.0,
    });
    assert_eq!(graded(&dir, "mark"), marks);

    dir.write("roster.csv", worksheet(false));
    let verdicts = graded(&dir, "verdict");
    assert!(members.iter().all(|(name, _)| verdicts[name] == "missing"), "{verdicts}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn many_numbers_that_coincide_join_nobody() {
    let roster = "Name,Group,HW2\nAnn Lee,x,7\nBo Ng,x,8\nCy Roe,y,9\nDee Poe,y,10\n";
    for files in [
        ["7/bot.sh", "8/bot.sh", "9/bot.sh"],
        ["oakred_7_1_bot.sh", "elmblue_8_2_bot.sh", "firgreen_9_3_bot.sh"],
    ] {
        let verdicts = graded(&joined(&files, roster, ""), "verdict");
        assert!(["Ann Lee", "Bo Ng", "Cy Roe"].iter().all(|name| verdicts[name] == "missing"), "{verdicts}");
    }
    let marks = graded(&joined(&["y/bot.sh"], roster, ""), "mark");
    assert_eq!(marks.as_object().unwrap().values().collect::<Vec<_>>(), [0.0, 0.0, 42.5, 42.5]);
    let by_id = graded(&joined(&["8/bot.sh"], &roster.replace("HW2", "ID"), ""), "mark");
    assert_eq!(by_id.as_object().unwrap().values().collect::<Vec<_>>(), [0.0, 42.5, 0.0, 0.0]);
}

#[test]
fn numbers_that_fit_both_students_and_groups_are_refused() {
    let dir =
        joined(&["1/bot.sh", "2/bot.sh", "3/bot.sh"], "ID,Name,Group,HW3\n1,Ann,2,\n2,Bob,2,\n3,Cy,1,\n", "");
    dir.run("grade --config t.toml").exits(2).complains("fit both the students and the groups");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn anonymous_students_are_called_by_their_identifiers() {
    let worksheet = "Identifier,Status,Grade,Maximum grade\nParticipant 801,Submitted for grading,,10.00\nParticipant 802,No submission,,10.00\n";
    let dir = joined(&["Participant_801_assignsubmission_file/bot.sh"], worksheet, "");
    assert_eq!(graded(&dir, "final"), json!({"Participant 801": 4.25, "Participant 802": null}));
}
