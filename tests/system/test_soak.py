"""A short run of what `make soak` does at length."""

from soak import Soak


def test_the_tables_agree_with_the_model_after_every_kill(tmp_path):
    tally = Soak(tmp_path, seed=1).run(kills=15)
    assert tally["kills that cut work off"] > 0
