"""Rebuilds docs/images/test-card.png."""

from pathlib import Path

from einkpipe.pipeline.send import SendOptions, send_test_card

screen = Path(__file__).parents[1] / "images" / "test-card.png"
send_test_card("waveshare-7in5-v2-grey", "emulator", options=SendOptions(screen=screen))
