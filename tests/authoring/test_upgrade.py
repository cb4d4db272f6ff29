"""A course of format 1, before and after `svmcourse upgrade`."""

import json

import pytest

from svmcourse.authoring import upgrade
from svmcourse.authoring.answers import filled, solutions
from svmcourse.authoring.template import shipped_files
from svmcourse.files import read_tree

from synthetic import ASSIGNMENTS, FILE, LESSON, table, write

MARKS = ("auto_score", "manual_score", "late", "status")


def marks(course):
    rows = table(course.out / "grades.csv")
    return {student: [row[column] for column in MARKS] for student, row in rows.items()}


def old_hand_out(course, lesson):
    folders = (course.root / step / lesson / f"{lesson}.ipynb" for step in ("source", "release"))
    source, release = (json.loads(file.read_bytes()) for file in folders)
    return filled(release, solutions(source)), release


def test_marks_are_the_same_before_and_after(format1):
    stored = marks(format1)
    first, blank = old_hand_out(format1, "01_perceptron")
    format1.grade("canvas.zip")
    assert marks(format1) == stored

    printed = format1.svmcourse("upgrade")
    assert f"{LESSON}: left as it is, since it has marks" in printed
    assert "01_perceptron: upgraded" in printed
    assert (format1.root / "grader_tests" / "hard_margin.py").exists()
    format1.grade("canvas.zip", "--force")
    assert marks(format1) == stored

    checks = (format1.root / "grader_tests" / "hard_margin.py").read_bytes()
    assert f"{LESSON}: upgraded" in format1.svmcourse("upgrade", "--with-marks")
    assert (format1.root / "upgrade/replaced/grader_tests/hard_margin.py").read_bytes() == checks
    assert "Moved" not in format1.grade("canvas.zip")
    assert marks(format1) == stored
    present = read_tree(format1.root)
    ours = {name: content for name, content in shipped_files().items() if "/" in name}
    assert ours.items() <= present.items()
    assert not [name for name in present.keys() - ours if name.startswith(("grader_", "examples"))]

    write(format1.root / "late", {"right.ipynb": first, "blank.ipynb": blank})
    format1.svmcourse("grade", "01_perceptron", "late", "--out", "first", "--jobs", 1)
    rows = table(format1.root / "first" / "grades.csv")
    assert (rows["right"]["auto_score"], rows["right"]["manual_score"]) == ("16", "")
    assert (rows["blank"]["auto_score"], rows["blank"]["manual_score"]) == ("0", "0")


def test_a_course_that_is_never_upgraded_builds_and_grades(format1):
    assert "built" in format1.svmcourse("build", "04_bias")
    assert list(read_tree(format1.root / "release" / "04_bias")) == ["04_bias.ipynb"]
    write(format1.root / "in", {"student01.ipynb": old_hand_out(format1, "04_bias")[0]})
    assert "16 / 16" in format1.svmcourse("grade", "04_bias", "in", "--out", "bias", "--jobs", 1)


def test_edits_stay_and_are_listed_and_a_second_run_changes_nothing(format1):
    edited = ["grader_tests/kernels.py", "docs/marking/04_bias.md", "nbgrader_config.py"]
    for name in edited:
        with (format1.root / name).open("a") as file:
            file.write("\n# my own\n")
    resaved = format1.root / "source" / "07_smo" / "07_smo.ipynb"
    resaved.write_text(json.dumps(json.loads(resaved.read_bytes()) | {"metadata": {}}))
    before = read_tree(format1.root)
    format1.svmcourse("upgrade", "--dry-run")
    assert read_tree(format1.root) == before

    printed = format1.svmcourse("upgrade")
    assert (
        "05_kernels: left as it is" in printed and "You edited grader_tests/kernels.py" in printed
    )
    assert "04_bias: upgraded" in printed and "You edited docs/marking/04_bias.md" in printed
    assert "07_smo: upgraded" in printed
    after = read_tree(format1.root)
    assert all(after[name] == before[name] for name in edited)
    assert "No file was replaced" in format1.svmcourse("upgrade")
    assert read_tree(format1.root) == after

    (format1.root / "grader_tests" / "kernels.py").unlink()
    assert "05_kernels: upgraded" in format1.svmcourse("upgrade")


@pytest.mark.parametrize("edit", [False, True])
def test_a_later_release_replaces_only_what_is_as_shipped(course, monkeypatch, edit):
    assert "No file was replaced" in course.svmcourse("upgrade")
    name = f"source/{LESSON}/hard_margin_kit/figures.py"
    monkeypatch.setattr(upgrade, "shipped_files", lambda: shipped_files() | {name: b"# newer"})
    if edit:
        write(course.root, {name: b"# mine"})
    course.svmcourse("upgrade")
    assert (course.root / name).read_bytes() == (b"# mine" if edit else b"# newer")
    assert (course.root / "upgrade" / name).exists() == edit


def test_a_lesson_that_was_removed_does_not_come_back(format1):
    (format1.root / "source" / LESSON / FILE).unlink()
    (format1.root / "source" / LESSON).rmdir()
    format1.svmcourse("upgrade", "--with-marks")
    assert {path.name for path in format1.root.glob("source/*")} == {*ASSIGNMENTS} - {LESSON}


def test_a_course_from_a_later_release_is_refused(course):
    write(course.root, {"course.json": {"format": 99}})
    assert "Install a newer one" in course.svmcourse("build", status=1)
