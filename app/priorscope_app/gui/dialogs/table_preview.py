"""A file's first lines, and how they were read."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from priorscope_app.io.tables.cells import Row
from priorscope_app.io.tables.table import Table

_MOST_COLUMNS = 60
_WIDEST = 220


class TablePreview(QTableWidget):
    """Rows carry their line numbers. The header is bold, and what is not data is grey."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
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
        self.setHorizontalHeaderLabels([each.name for each in table.columns] if table else [""] * len(places))
        asides = {}
        for index, row in enumerate(rows):
            if table and row.line not in table.lines[: len(rows)]:
                asides[index] = row
                continue
            for column, place in enumerate(places):
                self._put(index, column, row.cells[place].strip() if place < len(row.cells) else "", True)
        self.resizeColumnsToContents()
        for index, row in asides.items():
            is_header = table is not None and row.line == table.header_line
            item = self._put(index, 0, "    ".join(filter(None, map(str.strip, row.cells))), is_header)
            font = item.font()
            font.setBold(is_header)
            item.setFont(font)
            if len(places) > 1:
                self.setSpan(index, 0, 1, len(places))

    def _put(self, row: int, column: int, text: str, is_used: bool) -> QTableWidgetItem:
        self.setItem(row, column, item := QTableWidgetItem(text))
        item.setFlags(Qt.ItemFlag.ItemIsEnabled if is_used else Qt.ItemFlag.NoItemFlags)
        return item
