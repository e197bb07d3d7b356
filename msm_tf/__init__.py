"""The Masked Sentence Model (Yu, Zhang, Liu and Ding) and its one-pass successor."""
