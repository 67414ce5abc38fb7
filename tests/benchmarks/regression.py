"""A 100-weight ridge path with leave-one-out error, against scikit-learn's RidgeCV."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import RidgeCV

import priorscope as ps
from timing import python, side_by_side, table

WEIGHTS = np.geomspace(1e-2, 1e5, 100)


def data(rows, features):
    rng = np.random.default_rng()
    X = rng.normal(size=(rows, features)) + rng.normal(size=(rows, 1))
    return X, X @ rng.normal(size=features) + 3 * rng.normal(size=rows)


def path(X, y):
    model = ps.Regression(X, y)
    return model.coefficients(WEIGHTS), model.leave_one_out(WEIGHTS)


def rows():
    for shape in ((1000, 10), (10_000, 50), (100_000, 50)):
        X, y = data(*shape)
        with tempfile.TemporaryDirectory() as folder:
            file, names = Path(folder, "table.csv"), [*(f"x{k}" for k in range(shape[1])), "y"]
            np.savetxt(file, np.column_stack([X, y]), "%.8g", ",", header=",".join(names), comments="")
            command = partial(python, "-m", "priorscope_app", "regress", file, "--target", "y")
            rival, ours, whole = side_by_side(
                partial(RidgeCV(WEIGHTS).fit, X, y), partial(path, X, y), command, least=2
            )
        tracemalloc.start()
        path(X, y)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        yield f"{shape[0]:,} × {shape[1]}", rival, ours, rival / ours, peak, whole


def main():
    table(
        "Ridge path",
        ["Rows × features", "RidgeCV ms", "Ours ms", "Ratio", "Peak MB", "`regress` on the CSV ms"],
        rows(),
    )


if __name__ == "__main__":
    main()
