import pytest

from tests.training.tiny import tiny_base


@pytest.fixture(scope="session")
def gpt2(tmp_path_factory):
    import torch

    torch.set_num_threads(1)  # Tiny models gain nothing from more, and crawl when cores are shared.
    return tiny_base(tmp_path_factory.mktemp("gpt2"))
