"""Reads ahead what the menu may need, so that the loop never has to wait for the card."""

import importlib
from collections.abc import Callable

from shutbox import languages
from shutbox.config.schema import Settings
from shutbox.parts.part import Part
from shutbox.workers import Worker


class Preloading(Part):
    """It works once, after the first picture."""

    def __init__(self, settings: Settings, new_worker: Callable[[], Worker]) -> None:
        self._may_use_a_reader = settings.dice.port is not None
        self._worker = new_worker()
        self._has_begun = False

    def work(self, now: float) -> None:
        if not self._has_begun:
            self._has_begun = True
            self._worker.submit(self._load)
            self._worker.close()

    def _load(self) -> None:
        for language in languages.available():
            languages.catalogue(language)
        if self._may_use_a_reader:
            importlib.import_module("shutbox.devices.reader")
