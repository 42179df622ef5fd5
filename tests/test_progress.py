"""The share of a stage that is done, from which the time left is worked out."""

from rough_sql.engine.progress import Progress


def test_an_inner_stage_saves_work_but_leaves_the_share_alone():
    progress, shares = Progress(visible=False), []
    progress.on_piece_done = lambda: shares.append(progress.share_done)
    with progress.stage("evaluating"):
        for done in (0.5, 1.0):
            with progress.stage("pairing"):
                progress.advance(0.9)
            progress.advance(done)
    assert shares == [0, 0, 0.5, 0.5, 0.5, 1, 1]
    assert list(progress.seconds) == ["evaluating"]


def test_a_stage_that_starts_over_stops_estimating():
    progress = Progress(visible=False)
    with progress.stage("filling"):
        for done in (0.8, 0.1, 0.5):
            progress.advance(done)
        assert progress.share_done == 1
    with progress.stage("writing"):
        assert progress.share_done == 0
