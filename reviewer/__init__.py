"""Reviewer finds clauses in contracts without using the network."""

import os

# Every process, spawned children included, imports this package before any library that calls home.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    USE_HUB_KERNELS="0",
    DISABLE_SAFETENSORS_CONVERSION="1",
)
