"""A made-up corpus, a tiny BERT, and the real configs shrunk to fit them."""

import os
import random
import subprocess
import sys
from pathlib import Path

from movetag.training import config as configs

ROOT = Path(__file__).parent.parent
VARIANTS = (
    "bigru_paper",
    "bigru_cnn",
    "msm_paper",
    "msm_content",
    "msm_context",
    "msm_fixed_mask",
    "msm_viterbi",
    "msm_one_pass",
)
FAMILIES = ("bigru_paper", "msm_paper")  # one config of each
OPENINGS = {
    "BACKGROUND": "Little is known of",
    "OBJECTIVE": "We aimed to test",
    "METHODS": "Adults were given",
    "RESULTS": "Scores fell with",
    "CONCLUSIONS": "This supports",
}
FILLERS = ["pain", "sleep", "diet", "drugs", "walking", "rest", "tea"]
VOCABULARY = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "aaa", "##s"),
    *" ".join(OPENINGS.values()).lower().split(),
    *FILLERS,
]


def abstract(rng):
    """(label, sentence) pairs. A sentence's first words give its label away."""
    labels = [label for label in OPENINGS for _ in range(rng.choice([0, 1, 1, 2]))] or ["RESULTS"]
    return [
        (label, f"{OPENINGS[label]} {' '.join(rng.choices(FILLERS, k=rng.randint(1, 4)))}.")
        for label in labels
    ]


def write_corpus(folder, sizes=(21, 7, 7), rename=None, seed=0):
    rng, rename = random.Random(seed), rename or {}
    folder.mkdir(parents=True, exist_ok=True)
    for split, size in zip(("train", "dev", "test"), sizes, strict=True):
        blocks = [
            f"###{split}{n}\n" + "".join(f"{rename.get(k, k)}\t{s}\n" for k, s in abstract(rng))
            for n in range(size)
        ]
        (folder / f"{split}.txt").write_text("\n".join(blocks))
    return folder


def write_backbone(folder):
    import keras
    import keras_hub

    keras.utils.set_random_seed(0)
    keras_hub.models.BertBackbone(
        len(VOCABULARY), 1, num_heads=2, hidden_dim=16, intermediate_dim=32, max_sequence_length=128
    ).save_to_preset(str(folder))
    keras_hub.tokenizers.BertTokenizer(VOCABULARY, lowercase=True).save_to_preset(str(folder))
    return folder


def overrides(name, backbone, **changes):
    """The fields that shrink a shipped config."""
    fields = {"epochs": 2, "max_steps": 0, "learning_rate": 0.01}
    if name.startswith("msm"):
        fields |= {"backbone": str(backbone), "max_length": 128}
        fields["batch_size"] = 5 if name == "msm_one_pass" else 45
    else:
        fields |= {"embedding_dim": 8, "filters": 12, "batch_size": 5}
        if name != "bigru_cnn":
            fields["units"] = 6
    return fields | changes


def config(name, backbone=None, **changes):
    shrunk = configs.load(name)
    shrunk.update(overrides(name, backbone, **changes))
    return shrunk


def environment(**extra):
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": path, **extra}


def python(*arguments, **options):
    """Runs this interpreter in a process of its own."""
    options.setdefault("env", environment())
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
