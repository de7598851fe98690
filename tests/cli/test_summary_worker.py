import os
import subprocess
import sys


def test_the_summary_worker_loads_neither_the_commands_nor_the_client():
    script = "import sys, folkmind.cli; folkmind.cli.main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "summary-worker", str(os.getpid())]
    loaded = set(subprocess.check_output(command, input="", text=True).split())
    assert "folkmind.workers.highlights" in loaded
    assert not loaded & {"typer", "pydantic", "websockets", "asyncio"}
