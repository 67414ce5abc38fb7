"""Side-by-side timing."""

import os
import resource
import subprocess
import sys
import tempfile
import time

import numpy as np

HOME = tempfile.mkdtemp()


def _cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


# CPU time leaves out waiting, so it is only for a machine that cannot be kept idle.
now = _cpu_seconds if os.environ.get("CLOCK") == "cpu" else time.perf_counter


def python(*words):
    """Bytecode is cached, as it is for users, whatever this environment says."""
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "PYTHONPYCACHEPREFIX"), HOME)
    environment = os.environ | homes | {"PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.run([sys.executable, *words], check=True, capture_output=True, env=environment).stdout


def side_by_side(*functions, seconds=0.5, least=5):
    """The median milliseconds of each function. They take turns, so drift touches all alike."""
    times = [[] for _ in functions]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < least or time.perf_counter() < deadline:
        for function, record in zip(functions, times, strict=True):
            start = now()
            function()
            record.append(now() - start)
    return [1e3 * float(np.median(record)) for record in times]


def _rounded(value):
    return f"{float(f'{value:.3g}'):,g}"


def table(title, header, rows):
    """Print a Markdown table."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(c if isinstance(c, str) else _rounded(c) for c in row)} |", flush=True)
