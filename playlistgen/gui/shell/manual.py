"""The manual, read from the files that come with the program."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.inputs import NameList
from playlistgen.gui.widgets.layout import row

MANUAL = theme.RESOURCES.with_name("docs")
PAGES = (
    *("home", "listening", "search", "stations", "playlists", "devices", "map", "shelves", "moving-in", "files"),
    *("reference", "learning", "measurements"),
)
_PICTURE_WIDTH = 620


def _text(page: str) -> str:
    return (MANUAL / f"{page}.md").read_text("utf-8")


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        picture = QImage(str(MANUAL / "pictures" / QUrl(name).fileName()))
        ratio = self.devicePixelRatioF()
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def show_page(self, page: str) -> None:
        # Links to anything but these pages lead nowhere here, so they become text.
        text = re.sub(rf"(?<!!)\[([^]]*)\]\((?!#|(?:{'|'.join(PAGES)})\.md)[^)]*\)", r"\1", _text(page))
        document = self.document()
        document.setMarkdown(text, QTextDocument.MarkdownFeature.MarkdownDialectGitHub)
        document.setDocumentMargin(16)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(6)
                look.setBorderBrush(theme.colour("line"))
                table.setFormat(look)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def go_to_heading(self, anchor: str) -> None:
        block = self.document().begin()
        while block.isValid():
            slug = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
            block = block.next()


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("playlistgen manual")
        self.page = _Page(openLinks=False)
        self.page.anchorClicked.connect(self._follow)
        self.contents = NameList("Pages")
        self.contents.setFixedWidth(250)
        self.contents.ensurePolished()  # or its rows would be measured without their padding
        self.contents.currentRowChanged.connect(lambda place: self.page.show_page(PAGES[place]))
        self.contents.show_names([_text(page).partition("\n")[0].lstrip("# ") for page in PAGES])
        self.setLayout(row(self.contents, (self.page, 1), margins=(12, 12)))
        self.resize(QSize(960, 700).boundedTo(parent.size()))
        self.finished.connect(self.deleteLater)

    def _follow(self, link: QUrl) -> None:
        if (page := Path(link.fileName()).stem) in PAGES:
            self.contents.setCurrentRow(PAGES.index(page))
        self.page.go_to_heading(link.fragment())
