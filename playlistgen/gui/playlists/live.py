"""Making or changing a live playlist. The form writes the search, which can also be typed."""

import re
from functools import partial

from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit

from playlistgen.app.library.names import LONGEST_NAME
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import RANDOM, READY_RULES, LiveRule, live_song_ids
from playlistgen.domain import counted
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Dialog
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.inputs import SearchBox, limit_box
from playlistgen.gui.widgets.layout import column, label, row

# The terms that each choice of the form stands for.
_QUESTIONS = {
    "Rating": {
        "5 stars": "rating:5",
        "4 or 5 stars": "rating:4-5",
        "3 stars or more": "rating:3-5",
        "Unrated": "rating:none",
        "Liked": "liked:yes",
    },
    "Played": {
        "In the last week": "played:7d",
        "In the last month": "played:30d",
        "Not played for 3 months": "-played:90d",
        "Not played for a year": "-played:1y",
        "Never": "plays:0",
        "10 times or more": "plays:10-",
    },
    "Added": {"In the last week": "added:7d", "In the last month": "added:30d", "In the last year": "added:1y"},
    "Mood": {mood.capitalize(): f"mood:{mood}" for mood in ("calm", "energetic", "happy", "sad")},
    "Length": {"Under 3 minutes": "length:-3", "Under 6 minutes": "length:-6", "Over 6 minutes": "length:6-"},
}
_ORDERS = {
    "Artist": ("artist", False),
    "Random, anew each day": (RANDOM, False),
    "Highest rated": ("rating", True),
    "Most played": ("plays", True),
    "Least played": ("plays", False),
    "Newest in the library": ("added", True),
    "Last played": ("played", True),
    "Newest by year": ("year", True),
    "Calmest": ("energy", False),
    "Fastest": ("tempo", True),
}


def _pattern(term: str) -> str:
    return rf"(?<!\S){re.escape(term)}(?!\S)"


class LiveDialog(Dialog):
    """It changes `playlist`, or else makes one that is called `name` or after its choices."""

    def __init__(self, hub: Hub, name: str = "", playlist: Playlist | None = None) -> None:
        super().__init__(hub.window, hub)
        self.setWindowTitle("A live playlist")
        self.name = QLineEdit(name, maxLength=LONGEST_NAME, placeholderText="Named after your choices")
        self._playlist = playlist
        self.search = SearchBox("Or type a search", self._preview, wait_ms=200)
        genres = {genre: f'genre:"{genre}"' for genre in hub.library.genres(settled=False) if '"' not in genre}
        self.questions: dict[str, QComboBox] = {}
        grid = QGridLayout()
        grid.setSpacing(12)
        for number, (question, answers) in enumerate((_QUESTIONS | {"Genre": genres}).items()):
            box = self.questions[question] = QComboBox()
            box.setAccessibleName(question)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            for text, term in ({"Any": ""} | answers).items():
                box.addItem(text, term)
            box.activated.connect(partial(self._answer, box))
            grid.addWidget(label(question), number // 2, number % 2 * 2)
            grid.addWidget(box, number // 2, number % 2 * 2 + 1)
            grid.setColumnStretch(number % 2 * 2 + 1, 1)
        self._orders = dict(_ORDERS)
        self.order = QComboBox()
        self.order.addItems(list(_ORDERS))
        self.limit = limit_box(10**6, 25, "songs")
        for control, text in ((self.order, "Order"), (self.limit, "At most"), (self.name, "Name")):
            control.setAccessibleName(text)
        self.order.activated.connect(self._preview)
        self.limit.valueChanged.connect(self._preview)
        wide_rows = {"Search": row(self.search), "Order": row((self.order, 1), label("At most"), self.limit)}
        if not playlist:
            wide_rows["Name"] = row(self.name)
        for place, (text, fields) in enumerate(wide_rows.items(), grid.rowCount()):
            grid.addWidget(label(text), place, 0)
            grid.addLayout(fields, place, 1, 1, 3)
        ready = row(
            label("Ready made", "dim"), *(button(name, partial(self._use_ready, name)) for name in READY_RULES), None
        )
        self.outcome = label(wrap=True)
        self._save_button = button("Save playlist", self._save, kind="primary")
        self._save_button.setDefault(True)
        buttons = row((self.outcome, 1), button("Cancel", self.reject), self._save_button)
        self.setLayout(column(ready, grid, buttons, gap=16, margins=(20, 16)))
        self.resize(620, 0)
        self._show_rule(recipe if playlist and isinstance(recipe := playlist.recipe, LiveRule) else LiveRule())

    @property
    def rule(self) -> LiveRule:
        return LiveRule(self.search.text().strip(), *self._orders[self.order.currentText()], self.limit.value())

    def _show_rule(self, rule: LiveRule) -> None:
        order = (rule.order, rule.descending)
        if order not in self._orders.values():  # one from the command line
            self._orders[text := f"By {rule.order}"] = order
            self.order.addItem(text)
        self.order.setCurrentIndex(list(self._orders.values()).index(order))
        self.search.setText(rule.search)
        self.limit.setValue(rule.limit)
        self._preview()

    def _use_ready(self, name: str) -> None:
        self._show_rule(READY_RULES[name])

    def _answer(self, box: QComboBox, _: int) -> None:
        text = self.search.text()
        for index in range(1, box.count()):
            text = re.sub(_pattern(box.itemData(index)), "", text)
        if " OR " in re.sub(r"\(.*\)", "", text):
            text = f"({text.strip()})"
        self.search.setText(" ".join([*text.split(), box.currentData()]).strip())
        self._preview()

    def _preview(self) -> None:
        outside_brackets = re.sub(r"\([^\"]*\)", "", self.search.text())
        for box in self.questions.values():
            chosen = (
                index for index in range(1, box.count()) if re.search(_pattern(box.itemData(index)), outside_brackets)
            )
            box.setCurrentIndex(next(chosen, 0))

        def show(outcome: list[int] | str) -> None:
            is_refusal = isinstance(outcome, str)
            self._save_button.setEnabled(not is_refusal)
            self.outcome.setText(
                str(outcome) if is_refusal else f"{counted(len(outcome), 'song')} now. It keeps itself up to date."
            )

        self._hub.background.run(
            "read", partial(live_song_ids, self._hub.library, self.rule), show, key=self, on_error=show
        )

    def _save(self) -> None:
        rule = self.rule
        if self._playlist:
            self._hub.change(partial(self._playlist.set_recipe, rule), "The playlist has its new search.")
        else:
            ready = next((name for name, each in READY_RULES.items() if each == rule), "")
            answers = ", ".join(box.currentText() for box in self.questions.values() if box.currentIndex())
            name = self.name.text().strip() or ready or answers or rule.search or "All songs"
            save_playlist(self._hub, name, [], True, rule)
        self.accept()
