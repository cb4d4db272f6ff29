"""An IPython shell that runs a student's cells as JupyterLab did, with nobody watching."""

from typing import Any, NoReturn

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from svmkit.serving import Message, describe_error, silenced

_IGNORED_MAGICS = ("matplotlib", "config", "load_ext", "reload_ext", "autoreload", "reset", "pdb")
_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")


class GradingShell(InteractiveShell):
    skipped_command = False

    @classmethod
    def create(cls) -> "GradingShell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, ast_node_interactivity="none")
        magics = shell.magics_manager.magics["line"]
        magics.update(dict.fromkeys(_IGNORED_MAGICS, lambda line: None))
        magics.update(dict.fromkeys(_INSTALLERS, shell.system))
        return shell

    def run(self, code: str) -> Message:
        self.skipped_command = False
        with silenced():
            outcome = self.run_cell(code, silent=True)
        error = outcome.error_before_exec or outcome.error_in_exec
        report = describe_error(error, self.user_ns) if error else {}
        return report | {"skipped_command": self.skipped_command}

    def system(self, cmd: str) -> None:
        self.skipped_command = True

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        self.system(cmd)
        return []

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Formatting a traceback is slow, and `run` reports the error."""

    showsyntaxerror = showindentationerror = showtraceback
