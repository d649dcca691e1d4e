import subprocess
import sys

_WATCH = """
import os, reviewer, onnxruntime
real = onnxruntime.disable_telemetry_events
onnxruntime.disable_telemetry_events = lambda: print("off", os.environ["ORT_DISABLE_TELEMETRY"], real())
import reviewer.cascade.scorer
"""


def test_onnx_runtimes_telemetry_is_off_both_ways_before_a_model_can_load():
    result = subprocess.run([sys.executable, "-c", _WATCH], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["off", "1", "None"]
