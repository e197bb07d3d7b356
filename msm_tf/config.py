"""The config fields of the BERT family. The defaults are the paper's model."""

from ml_collections import ConfigDict

from movetag.errors import UsageError
from movetag.training.config import base_config, require_choice, require_range


def default_config() -> ConfigDict:
    config = base_config("msm_tf")
    config.backbone = "hf://google-bert/bert-base-uncased"  # or a keras-hub preset, or a folder
    config.rows = "both"  # content, context, both or one_pass
    config.max_length = 512  # tokens of a row, [CLS] and [SEP] included
    config.mask_words = 0  # `aaa`s in a context row; 0 is one for each word of the sentence
    config.truncation = "window"  # a long context row keeps the mask's window, or its "start"
    config.dropout = 0.1

    # The paper's settings, and those of BERT's own fine-tuning code where the paper is silent.
    config.variant = "cleaned"
    config.batch_size = 5
    config.learning_rate = 3e-5
    config.epochs = 0
    config.max_steps = 100_000
    config.warmup_share = 0.1
    config.schedule = "linear"
    config.weight_decay = 0.01
    config.adam_epsilon = 1e-6
    config.clip_norm = 1.0
    return config.lock()


def check(config: ConfigDict) -> None:
    require_choice(config, "rows", ("content", "context", "both", "one_pass"))
    require_choice(config, "truncation", ("window", "start"))
    require_range(config, ("max_length",), 16)
    require_range(config, ("mask_words",), 0, config.max_length - 2)
    require_range(config, ("dropout",), 0, 0.99)
    if not config.backbone and not config.init_from:
        raise UsageError("backbone is empty. Set --config.backbone to a BERT checkpoint.")
