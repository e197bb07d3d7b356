"""The model inside the package: a small Word-BiGRU on WordPieces, trained on six corpora.

76 to 91% accuracy by corpus (docs/model-card.md), in 20 minutes on 2 cores of an AMD EPYC:

python -m bigru_tf.train --config=bundled --workdir=runs/bundled \\
    --data=../shared/corpora
"""

from ml_collections import ConfigDict

from bigru_tf.config import default_config

_FINDING = ("RESULTS", "CONCLUSIONS")
_FROM_HEADINGS = {"variant": "closing_as_other", "merge_openings": True}


def get_config() -> ConfigDict:
    config = default_config()
    config.labels = ("BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS", "OTHER")
    config.corpora = (
        {"name": "rct", "weight": 1.5, **_FROM_HEADINGS},
        {"name": "structured", "weight": 0.7, **_FROM_HEADINGS},
        {
            "name": "coda19",
            "weight": 0.7,
            "test": "test_expert",
            "label_map": {"purpose": "OBJECTIVE", "method": "METHODS", "finding": _FINDING},
        },
        {"name": "csabstruct", "weight": 2, "label_map": {"method": "METHODS", "result": _FINDING}},
        {"name": "arxiv_cs", "weight": 4},
        {
            "name": "samd",
            "weight": 2,
            "label_map": {
                "BAC": "BACKGROUND",
                "GAP": "BACKGROUND",
                "PUR": "OBJECTIVE",
                "MTD": "METHODS",
                "RST": "RESULTS",
                "CLN": "CONCLUSIONS",
                "CTN": "CONCLUSIONS",
                "IMP": "CONCLUSIONS",
            },
        },
    )

    config.backbone = "hf://sentence-transformers/all-MiniLM-L6-v2"
    config.embedding_dim = 88
    config.filters = 160
    config.units = 96
    config.mean_pooling = True
    config.skip_connection = True
    config.max_words = 128
    config.dropout = 0.3
    config.word_dropout = 0.15

    config.epochs = 5
    config.learning_rate = 3e-3
    config.schedule = "cosine"
    config.warmup_share = 0.02
    # A large epsilon slows the vectors of rare pieces, which otherwise memorise the small corpora.
    config.adam_epsilon = 2e-4
    config.clip_norm = 1.0
    config.select_by = "accuracy"
    config.calibrate = True
    return config
