import pytest

from tests.beliefs.stories import ATTRIBUTES


@pytest.fixture
def game(game):
    game.define_attributes(ATTRIBUTES)
    return game
