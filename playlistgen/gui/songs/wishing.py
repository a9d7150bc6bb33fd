"""The box for asking in words, and the chips that show what it understood."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QToolButton, QWidget

from playlistgen.app.wishes.answer import WishedSongs, look_for
from playlistgen.app.wishes.wish import Chip, Meaning, Wish
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.widgets.buttons import Action, add_action, button, icon_button, menu_button
from playlistgen.gui.widgets.inputs import SearchBox
from playlistgen.gui.widgets.layout import column, label, literal, panel, row

EXAMPLES = ("rainy sunday", "80s rock", "focus, no vocals", "never heard")
_MOST_CHIPS, _LONGEST_LABEL = 8, 28


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


def pill(text: str, remove: Action, fill_menu: Callable[[QMenu], object] | None = None, kind: str = "chip") -> QWidget:
    name: QToolButton | QWidget = label(_short(text))
    if fill_menu:
        name = menu_button(f"Change “{text}”", fill_menu, named=True, icon="chevron-down")
        name.setText(literal(_short(text)))
    parts = row(2 if fill_menu else 9, name, icon_button("close", f"Remove “{text}”", remove, 12, "dim"), 2, gap=0)
    made = panel(parts, kind)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    made.setFixedHeight(28)
    return made


class Pills(QWidget):
    """A row that is cut off rather than widen the window, and hides when it is empty."""

    def __init__(self) -> None:
        super().__init__()
        self._row = row(None, gap=6)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.pills: Sequence[QWidget] = ()
        self.hide()

    def show_pills(self, pills: Sequence[QWidget]) -> None:
        for old in self.pills:
            old.hide()
            old.deleteLater()
        self.pills = pills
        for new in pills:
            self._row.insertWidget(self._row.count() - 1, new)
        self.setVisible(bool(pills))


class Chips(QWidget):
    """Changing one changes the text in the box."""

    def __init__(self, box: SearchBox) -> None:
        super().__init__()
        self._box = box
        self._shown: Wish | None = None
        self.row = Pills()
        self.remark = label(kind="small", wrap=True)
        self.setLayout(column(self.row, self.remark, gap=6))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def show_found(self, found: WishedSongs) -> None:
        wish = found.wish
        chips = wish.chips[:_MOST_CHIPS] if not wish.is_text else ()
        if wish != self._shown:
            self._shown = wish
            self.row.show_pills([each for chip in chips for each in self._pills(wish, chip)])
        self.show_remark(found.remark)

    def show_remark(self, text: str) -> None:
        self.remark.setText(text)
        self.remark.setVisible(bool(text))
        self.setVisible(bool(text or self.row.pills))

    def _pills(self, wish: Wish, chip: Chip) -> list[QWidget]:
        def rewrite(text: str) -> None:
            self._box.setText(wish.with_text(chip, text))
            self._box.setModified(True)

        def fill(menu: QMenu) -> None:
            for offer in chip.offers:
                add_action(menu, offer.label, partial(rewrite, offer.text))

        remove = partial(rewrite, "")
        if chip.meaning is not Meaning.UNKNOWN:
            return [pill(f"{'or ' * chip.is_alternative}{chip.label}", remove, fill if chip.offers else None)]
        offers = [button(f"{_short(each.label)}?", partial(rewrite, each.text), kind="offer") for each in chip.offers]
        return [pill(chip.label, remove, kind="unknownChip"), *offers[:2]]


class WishBox(SearchBox):
    """Its owner lays out `chips`. `on_found` is given the songs that fit what is typed."""

    HELP = f"A name, or a wish: {', '.join(EXAMPLES[:2])}, like an artist but calmer\n{SearchBox.HELP}"

    def __init__(
        self, hub: Hub, placeholder: str, on_found: Callable[[WishedSongs], object] | None = None, wait_ms: int = 30
    ) -> None:
        super().__init__(placeholder, self.look, wait_ms)
        self._hub = hub
        self._on_found = on_found
        self.chips = Chips(self)
        self.lists_all = False  # for no words
        self.destroyed.connect(partial(hub.background.drop, self.chips))

    def look(self) -> None:
        text = self.text()
        if text.strip() or self.lists_all:
            find = partial(look_for, self._hub.library, text)
            self._hub.background.run("read", find, self._show, key=self.chips, on_error=self.refuse)
        else:
            self._hub.background.drop(self.chips)
            self._show(WishedSongs(Wish(text), []))

    def refuse(self, cause: str) -> None:
        self._show(WishedSongs(Wish(self.text()), [], cause))

    def _show(self, found: WishedSongs) -> None:
        self.chips.show_found(found)
        if self._on_found:
            self._on_found(found)
