"""Without a display or a system library, Qt aborts and blames the wrong thing. So look first."""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path

from priorscope import InputError


def require_display() -> None:
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "").split(":")[0]
    if not platform and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("no display: DISPLAY is not set. The other commands, such as export, need none.")
    uses_x11 = platform == "xcb" or (not platform and not os.environ.get("WAYLAND_DISPLAY"))
    spec = importlib.util.find_spec("PySide6")
    if spec is None or spec.origin is None:
        raise InputError("PySide6 is not installed")
    libraries = Path(spec.origin).parent / "Qt" / "lib"
    for name in ["libQt6Widgets.so.6", *["libQt6XcbQpa.so.6"] * uses_x11]:
        try:
            if (libraries / name).exists():
                ctypes.CDLL(str(libraries / name))
        except OSError as error:
            raise InputError(f"Qt needs a system library that is missing: {error}") from None
    if uses_x11 and not _x_server_answers():
        raise InputError(
            f"no display: the X server at DISPLAY={os.environ.get('DISPLAY', '')} does not answer"
        )


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection is left open: a server may reset when its last client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
