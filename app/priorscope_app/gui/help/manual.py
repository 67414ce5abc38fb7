"""The manual, read from the pages that ship with the program."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlock, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QLineEdit,
    QTextBrowser,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from priorscope_app.gui.guard import guarded
from priorscope_app.gui.widgets import configured, fit_on_screen
from priorscope_resources import manual

_PAGES = ("guide.md", "mathematics.md", "formats.md", "api.md")
_PICTURE_WIDTH = 660
_ADDRESS = Qt.ItemDataRole.UserRole


def _anchor(heading: str) -> str:
    """As the pages link to their sections."""
    return "".join(each for each in heading.lower().replace(" ", "-") if each.isalnum() or each == "-")


@guarded
class _Reader(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        ratio, picture = self.devicePixelRatio(), QImage(str(manual() / QUrl(name).fileName()))
        picture = picture.scaledToWidth(
            round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Priorscope manual")
        self.contents = configured(QTreeWidget(), headerHidden=True, accessibleName="Contents")
        self.contents.setFixedWidth(220)
        self.search = QLineEdit(placeholderText="Find on this page", clearButtonEnabled=True)
        self.reader = configured(_Reader(), openExternalLinks=True, accessibleName="Manual")
        self.reader.setSearchPaths([str(manual())])
        self.reader.document().setDocumentMargin(16)
        grid = QGridLayout(self)
        grid.addWidget(self.search, 0, 0)
        grid.addWidget(self.contents, 1, 0)
        grid.addWidget(self.reader, 0, 1, 2, 1)
        grid.setColumnStretch(1, 1)
        self._list_sections()
        self.reader.sourceChanged.connect(self._dress)
        self.contents.currentItemChanged.connect(lambda item, _: self.turn_to(item.data(0, _ADDRESS)))
        self.search.textEdited.connect(partial(self._find, afresh=True))
        self.search.returnPressed.connect(lambda: self._find(self.search.text()))
        fit_on_screen(self, 980, 800)
        self.turn_to(_PAGES[0])

    def turn_to(self, address: str) -> None:
        self.reader.setSource(QUrl(address))

    def _list_sections(self) -> None:
        for page in _PAGES:
            title, *lines = (manual() / page).read_text(encoding="utf-8").splitlines()
            top = QTreeWidgetItem(self.contents, [title.removeprefix("# ")])
            top.setData(0, _ADDRESS, page)
            top.setExpanded(page == _PAGES[0])
            for heading in (line.lstrip("# ") for line in lines if line.startswith(("## ", "### "))):
                QTreeWidgetItem(top, [heading]).setData(0, _ADDRESS, f"{page}#{_anchor(heading)}")

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.reader.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _dress(self, address: QUrl) -> None:
        """Qt's Markdown gives headings neither anchors nor room, tables no padding, and code no wrapping."""
        document = self.reader.document()
        for table in (each for each in document.rootFrame().childFrames() if isinstance(each, QTextTable)):
            style = table.format()
            style.setCellPadding(5)
            style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            style.setBorderBrush(self.palette().mid())
            table.setFormat(style)
        for block in (each for each in self._blocks() if each.blockFormat().nonBreakableLines()):
            wrapping = block.blockFormat()
            wrapping.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(wrapping)
        headings = {
            _anchor(each.text()): each for each in self._blocks() if each.blockFormat().headingLevel()
        }
        for block in headings.values():
            spacing = block.blockFormat()
            spacing.setTopMargin(20)
            spacing.setBottomMargin(6)
            QTextCursor(block).setBlockFormat(spacing)
        if section := headings.get(address.fragment()):
            top = document.documentLayout().blockBoundingRect(section).top()
            self.reader.setTextCursor(QTextCursor(section))
            self.reader.verticalScrollBar().setValue(round(top) - 8)

    def _find(self, text: str, afresh: bool = False) -> None:
        if afresh or not self.reader.find(text):
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(text)
