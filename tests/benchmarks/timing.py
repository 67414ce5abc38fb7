"""Side-by-side timing."""

import time

import numpy as np


def side_by_side(*functions, seconds=0.5, least=5):
    """The median milliseconds of each function. They take turns, so drift touches all alike."""
    times = [[] for _ in functions]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < least or time.perf_counter() < deadline:
        for function, record in zip(functions, times, strict=True):
            start = time.perf_counter()
            function()
            record.append(time.perf_counter() - start)
    return [1e3 * float(np.median(record)) for record in times]


def _rounded(value):
    return f"{float(f'{value:.3g}'):,g}"


def table(title, header, rows):
    """Print a Markdown table."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(c if isinstance(c, str) else _rounded(c) for c in row)} |", flush=True)
