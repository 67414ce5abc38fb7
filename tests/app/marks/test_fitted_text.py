"""Text shrinks to the room that it has."""

import pytest

from priorscope_app.marks.lettering import Text


@pytest.mark.parametrize("room", [-1, 0, 2, 50])
@pytest.mark.parametrize("words", ["", "a long label"])
def test_text_keeps_a_positive_size_in_any_room(words, room):
    size = Text(words, 0, 0, 1).fitted(room, lambda text, size: len(text) * size).size
    assert 0 < size <= 1
    assert room <= 0 or size == pytest.approx(min(room / max(len(words), room), 1))
