"""Compares names as different systems spell them."""

import re
import unicodedata
from itertools import permutations


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().strip()


def squeezed(text: str) -> str:
    """Letters and digits only, so that case, spaces and a byte order mark make no difference."""
    return re.sub(r"[\W_]", "", folded(text))


def words(name: str) -> list[str]:
    """Without accents and apostrophes, which a file's name may have lost."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’`")
    return re.findall(r"[^\W_]+", plain)


def name_key(name: str) -> str:
    return " ".join(sorted(words(name)))


def same_name(one: str, other: str) -> bool:
    """The same words in any order, run together or not."""
    fewer, more = sorted((words(one), words(other)), key=len)
    if not fewer or sorted("".join(fewer)) != sorted("".join(more)):
        return False
    orders = permutations(more) if len(more) <= 6 else [more]
    return sorted(fewer) == sorted(more) or "".join(fewer) in map("".join, orders)


def agree(one: str, other: str) -> bool:
    """Also if one has more words, such as a middle name or a login."""
    fewer, more = sorted((set(words(one)), set(words(other))), key=len)
    return same_name(one, other) or (len(fewer) > 1 and fewer <= more)


def share_a_word(label: str, name: str) -> bool:
    """Canvas runs a name's words together, and a person may have changed one of them."""
    together = "".join(words(label))
    ends = (word for word in words(name) if len(word) > 1)
    return any(together.startswith(word) or together.endswith(word) for word in ends)
