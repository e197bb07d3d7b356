"""The corpora of a run: the one that `--data` names, or those that the config lists under it."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from movetag.data.labels import VARIANTS, Scheme
from movetag.errors import UsageError

_KEYS = ("name", "weight", "variant", "label_map", "merge_openings", "test")


@dataclasses.dataclass(frozen=True)
class Corpus:
    name: str
    data: str  # a folder or a TFDS name
    scheme: Scheme  # for training
    weight: float = 1.0  # how many times an epoch each abstract is seen
    test: str = "test"  # the name of the test split

    @property
    def scoring_scheme(self) -> Scheme:
        """Merged openings would make scores kinder than the corpus's own labels do."""
        return dataclasses.replace(self.scheme, merge_openings=False)


def corpora(config: Mapping[str, Any], data: str) -> list[Corpus]:
    entries: Sequence[Mapping[str, Any]] = config["corpora"]
    if not entries:
        name = Path(data).resolve().name if Path(data).is_dir() else data
        return [Corpus(name, data, Scheme(config["variant"]))]
    found = [_corpus(entry, data, config["variant"]) for entry in entries]
    if len({corpus.name for corpus in found}) < len(found):
        raise UsageError("config.corpora names a corpus twice. List it once, with a larger weight.")
    return found


def _corpus(entry: Mapping[str, Any], root: str, variant: str) -> Corpus:
    where = f"config.corpora entry {dict(entry)}"
    if "name" not in entry or not set(entry) <= set(_KEYS):
        raise UsageError(f"{where} needs a name, and may have only these keys: {', '.join(_KEYS)}.")
    scheme = Scheme(
        entry.get("variant", variant),
        entry.get("label_map", {}),
        entry.get("merge_openings", False),
    )
    weight = entry.get("weight", 1.0)
    if scheme.variant not in VARIANTS:
        raise UsageError(f"{where}: make variant one of {', '.join(VARIANTS)}.")
    if not isinstance(weight, int | float) or not weight > 0:
        raise UsageError(f"{where}: make weight a number above 0.")
    if not all(scheme.label_map.values()):
        raise UsageError(f"{where}: map each label to at least one other.")
    name = entry["name"]
    data = name.removeprefix("tfds:") if name.startswith("tfds:") else str(Path(root, name))
    return Corpus(name, data, scheme, weight, entry.get("test", "test"))
