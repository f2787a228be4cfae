import os
import subprocess

import main_jobs
import pytest


@pytest.fixture
def main_jobs_of(master, tmp_path):
    """Runs the main jobs with the `hibana` of a folder, and gives what they print."""

    def run(folder):
        env = {**os.environ, "PATH": f"{folder}:{os.defpath}"}
        script = ["sh", "-c", main_jobs.COMMAND, "sh", master]
        return subprocess.check_output(script, cwd=tmp_path, env=env, text=True, timeout=120)

    return run
