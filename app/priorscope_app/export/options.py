"""The old names of the figure's settings and page."""

from priorscope_app.export.page import POINTS_PER_MM as POINTS_PER_MM
from priorscope_app.export.page import Page as Page
from priorscope_app.scene.figure import FigureSettings

Options = FigureSettings
