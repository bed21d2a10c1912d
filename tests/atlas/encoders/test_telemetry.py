import os
import shutil
import subprocess
import sys

import pytest

from atlas.encoders import DEFAULT_EMBEDDER
from atlas.encoders.loading import converted_folder

OFFLINE = ["unshare", "--map-root-user", "--net"]
# The runtime is started directly, as Chroma or a conversion would, so only the import of Atlas can silence it.
PROGRAM = "import sys, atlas, onnxruntime; onnxruntime.InferenceSession(sys.argv[1])"


def test_onnx_runtime_makes_no_device_id_for_its_usage_statistics(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*OFFLINE, "true"], check=False).returncode:
        pytest.skip("It needs a namespace with no network, so that a failure could send nothing.")
    graph = converted_folder(DEFAULT_EMBEDDER, "embedder") / "model.onnx"
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": "0"}

    subprocess.run([*OFFLINE, sys.executable, "-c", PROGRAM, graph], env=environment, check=True)

    assert list(tmp_path.rglob("*")) == []
