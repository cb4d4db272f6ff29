"""The frame of every kit: the student handle, verdicts and display. No lesson and no solver."""

from importlib.util import find_spec

# Format 1 kept its lessons' code in this package. Where that frozen copy is installed, offer it.
if _frozen := find_spec("svmkit_format1"):
    __path__.extend(_frozen.submodule_search_locations or [])
