"""The version, the licence and the paper."""

from PySide6.QtWidgets import QMessageBox, QWidget


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version  # slow to load

    QMessageBox.about(
        parent,
        "About Priorscope",
        f"Priorscope {version('priorscope')}\n© The Priorscope authors, under the BSD 3-Clause licence.\n\n"
        "It implements R. Gribonval and P. Machart, Reconciling “priors” & “priors” without prejudice?, "
        "Advances in Neural Information Processing Systems 26, 2013.",
    )
