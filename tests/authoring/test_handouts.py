"""What students get: the bundle, whose blank notebooks need nothing of ours, and the site."""

import subprocess
import sys
import sysconfig
import zipfile

import pytest

from synthetic import LESSON, ROOT

ASSIGNMENTS = sorted(folder.name for folder in (ROOT / "source").iterdir())

# Without `site`, no editable install is on the path, so svmkit can only come from the folder.
RUN_BLANK = """
import json, sys
sys.path.append(sys.argv[2])
namespace = {}
for cell in json.load(open(sys.argv[1], "rb"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]), namespace)
assert not {"nbgrader", "svmcourse", "grader_tests"} & set(sys.modules)
"""


@pytest.fixture(scope="module")
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def bundle(course):
    course.svmcourse("bundle")
    with zipfile.ZipFile(course.root / "svmcourse-student.zip") as archive:
        archive.extractall(course.root / "unpacked")
    return course.root / "unpacked" / "svmcourse"


def test_the_bundle_holds_the_lessons_and_a_way_to_start(bundle):
    found = {path.name for path in bundle.iterdir()}
    assert found == {*ASSIGNMENTS, "START.md", "environment.yml", "requirements.txt"}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_blank_notebook_runs_alone_and_says_what_is_left(bundle, assignment):
    libraries = sysconfig.get_path("purelib")
    command = [sys.executable, "-S", "-c", RUN_BLANK, f"{assignment}.ipynb", libraries]
    done = subprocess.run(command, cwd=bundle / assignment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all("is not done yet" in line for line in done.stderr.splitlines()), done.stderr
    assert f"0 of {len(done.stderr.splitlines())} exercises pass" in done.stdout


def test_the_site_has_solutions_only_when_asked(course):
    for options, shown in ((["--out", "plain"], False), (["--out", "full", "--solutions"], True)):
        course.svmcourse("site", LESSON, *options)
        page = (course.root / options[1] / f"{LESSON}.html").read_text(encoding="utf-8")
        assert ("signed</span>" in page) == ("strictly convex" in page) == shown
        assert "grader_tests" not in page


def test_the_site_renders_its_mathematics_offline(course, browser):
    course.svmcourse("site", LESSON)
    page, fetched = browser.new_page(offline=True), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((course.root / "site" / "index.html").as_uri())
    page.get_by_text("The hard margin").click()
    page.locator(".MathJax_Display .math").first.wait_for()
    assert not [url for url in fetched if url.startswith("http")]
    assert page.locator("img").count() == page.locator("img[alt*=' ']").count() > 0
    assert "No description has been provided" not in page.content()
