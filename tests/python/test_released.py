"""A program written against a release keeps working."""

import runpy


def test_the_program_of_the_second_release_still_runs(project, tmp_path):
    runpy.run_path(str(project / "tests/fixtures/v2/public_api.py"))
    assert (tmp_path / "grades/grades.csv").is_file()
