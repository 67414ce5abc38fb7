"""A file's first lines, and how they were read."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from priorscope_app.io.tables.cells import Row
from priorscope_app.io.tables.table import Table

_MOST_COLUMNS = 60
_NARROWEST, _WIDEST = 72, 220


class TablePreview(QTableWidget):
    """Rows carry their line numbers. The header is bold, and what is not data is in italics."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.horizontalHeader().setMinimumSectionSize(_NARROWEST)
        self.setMinimumHeight(170)
        self.horizontalHeader().setMaximumSectionSize(_WIDEST)

    def display(self, rows: list[Row], table: Table | None) -> None:
        """Without a table, the cells are shown as they stand."""
        places = table.places if table else range(max((row.length for row in rows), default=0))
        places = places[:_MOST_COLUMNS]
        self.clear()
        self.clearSpans()
        self.setRowCount(len(rows))
        self.setColumnCount(len(places))
        self.setVerticalHeaderLabels([str(row.line) for row in rows])
        self.setHorizontalHeaderLabels([each.name for each in table.columns] if table else [])
        self.horizontalHeader().setVisible(table is not None and not table.header_line)
        remarks = {}
        for index, row in enumerate(rows):
            if table and row.line == table.header_line:
                self._put(index, [each.name for each in table.columns[: len(places)]], is_bold=True)
            elif table and row.line not in table.lines[: len(rows)]:
                remarks[index] = "  ".join(filter(None, map(str.strip, row.cells)))
            else:
                self._put(index, [row.cells[k].strip() if k < len(row.cells) else "" for k in places])
        self.resizeColumnsToContents()  # before the remarks, which run across the columns
        for index, remark in remarks.items():
            self._put(index, [remark], is_italic=True)
            if len(places) > 1:
                self.setSpan(index, 0, 1, len(places))

    def _put(self, row: int, cells: list[str], is_bold: bool = False, is_italic: bool = False) -> None:
        font = self.font()
        font.setBold(is_bold)
        font.setItalic(is_italic)
        for column, cell in enumerate(cells):
            self.setItem(row, column, item := QTableWidgetItem(cell))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setFont(font)
