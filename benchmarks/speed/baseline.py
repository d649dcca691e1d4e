"""The speed baseline: one plain pass of RoBERTa-base, in fp32 PyTorch on all cores."""

import time

from reviewer.app.models.base_models import fetch_base

WINDOW, BATCH, BATCHES = 512, 4, 4


class Baseline:
    """Times a few batches of RoBERTa-base, already loaded, and scales them to a text's length."""

    def __init__(self, sample: str) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer, logging

        logging.set_verbosity_error()
        folder = fetch_base("FacebookAI/roberta-base", print)
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
        ids = torch.tensor(self._tokenizer(sample).input_ids[: WINDOW * BATCH]).view(BATCH, WINDOW)
        times = []
        with torch.inference_mode():
            for _ in range(1 + BATCHES):
                start = time.perf_counter()
                model(ids)
                times.append(time.perf_counter() - start)
        self.tokens_per_second = WINDOW * BATCH / min(times)  # Its best batch, to be generous.

    def seconds(self, text: str) -> float:
        return len(self._tokenizer(text).input_ids) / self.tokens_per_second
