"""The peak memory of a window in which every prior of a gallery is chosen and dragged. No rival is loaded."""

import sys

from timing import python, table


def session(mode):
    from priorscope_app.io.gallery import gallery
    from priorscope_app.scene.comparing import compared
    from window_timing import panel_drag, peak_megabytes, show

    for entry in gallery(mode):
        show(compared(entry.scene))
        panel_drag("prior", [(0.3 + k / 20, 0.4 + k / 50) for k in range(8)])
    print(peak_megabytes())


if __name__ == "__main__":
    if modes := sys.argv[1:]:
        session(*modes)
    else:
        table(
            "Peak memory", ["Mode", "MB"], ((mode, float(python(__file__, mode))) for mode in ("1-D", "2-D"))
        )
