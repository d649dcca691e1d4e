"""The training loop, checkpoints and other parts that several kinds of model share."""
