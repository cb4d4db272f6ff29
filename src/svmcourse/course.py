"""A course's folder, as nbgrader_config.py describes it."""

import copy
import logging
import tempfile
from pathlib import Path

import nbformat
from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets import Bool, Float, Integer, TraitError
from traitlets.config import Config, Configurable

from grader_tests import DEFAULT_SEED
from svmcourse.cells import Notebook
from svmcourse.errors import CourseError
from svmcourse.files import read_tree
from svmkit.student import CALL_SECONDS


class SvmCourse(Configurable):
    """Our section of nbgrader_config.py."""

    seed = Integer(DEFAULT_SEED, min=0, help="Chooses the hidden problems.").tag(config=True)
    seconds = Float(CALL_SECONDS, min=0.1, help="CPU time for a cell or a call.").tag(config=True)
    memory_mb = Integer(2048, min=64, help="Memory for one student's code.").tag(config=True)
    confine = Bool(True, help="Use the kernel's confinement where there is one.").tag(config=True)


class Course:
    def __init__(self, coursedir: CourseDirectory, config: Config) -> None:
        self.coursedir, self.config = coursedir, config
        self.root = Path(coursedir.root)
        self.source = self.root / coursedir.source_directory
        self.release = self.root / coursedir.release_directory
        self.notebooks = self.root / "notebooks"
        self.grader_tests = self.root / "grader_tests"
        self.db_url = coursedir.db_url
        if self.db_url.startswith("sqlite") and "?" not in self.db_url:
            self.db_url += "?timeout=60"  # wait for a lock, as formgrader may be saving a mark
        try:
            self.settings = SvmCourse(config=config)
        except TraitError as error:
            raise CourseError(f"nbgrader_config.py: {error}") from error

    @classmethod
    def here(cls) -> "Course":
        """The course in the working folder, configured as the nbgrader commands would see it."""
        if not Path("nbgrader_config.py").is_file():
            raise CourseError(
                "There is no nbgrader_config.py here. Run this in the course's folder, "
                "or make a course with `svmcourse init DIR`."
            )
        app = NbGrader(raise_config_file_errors=True, log_level=logging.ERROR)
        try:
            app.load_config_file()
        except Exception as error:  # the file is the instructor's own Python
            raise CourseError(f"nbgrader_config.py cannot be loaded: {error!r}") from error
        return cls(CourseDirectory(config=app.config), app.config)

    @property
    def assignments(self) -> list[str]:
        folders = sorted(self.source.glob("[!.]*"))
        return [folder.name for folder in folders if (folder / f"{folder.name}.ipynb").is_file()]

    def find(self, assignment: str) -> str:
        """The assignment's name, which may have been typed as a folder."""
        if (name := Path(assignment).name) not in self.assignments:
            known = ", ".join(self.assignments)
            raise CourseError(f"There is no assignment {assignment!r}. This course has: {known}.")
        return name

    def source_notebook(self, assignment: str) -> Notebook:
        path = self.source / assignment / f"{assignment}.ipynb"
        try:
            return nbformat.read(path, as_version=4)
        except (ValueError, nbformat.ValidationError) as error:
            raise CourseError(f"{path} is not a readable notebook: {error}") from error

    def autograded(self, student: str, assignment: str) -> Path:
        step = self.coursedir.autograded_directory
        return self.root / self.coursedir.format_path(step, student, assignment)

    def generate(self, assignment: str, register: bool = False) -> dict[str, bytes]:
        """The files that `nbgrader generate_assignment` makes. `register` fills the gradebook."""
        config = copy.deepcopy(self.config)
        config.GenerateAssignment.no_database = not register
        config.SaveCells.enabled = register
        with tempfile.TemporaryDirectory() as release:
            config.CourseDirectory.update(
                root=str(self.root),
                db_url=self.db_url,
                release_directory=release,
                assignment_id=assignment,
                notebook_id="*",
                student_id_exclude="",
            )
            errors = _ErrorLog()
            converter = GenerateAssignment(CourseDirectory(config=config), config=config)
            converter.log = errors
            try:
                converter.start()
            except NbGraderException as error:
                cause = errors.cause or error
                raise CourseError(f"{assignment}: nbgrader cannot generate it: {cause}") from error
            return read_tree(Path(release, assignment))


class _ErrorLog(logging.Logger):
    """Keeps the last line of the traceback that nbgrader logs in place of raising."""

    cause = ""

    def __init__(self) -> None:
        super().__init__("generate_assignment")

    def handle(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()).startswith("Traceback"):
            raised = [line for line in message.splitlines() if "Error: " in line]
            self.cause = raised[-1].partition("Error: ")[2] if raised else message
