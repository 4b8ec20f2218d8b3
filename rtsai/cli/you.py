"""`play you` and `play --page`: a person plays one seat in their browser, or watches there."""

import asyncio
import webbrowser
from contextlib import suppress
from threading import Thread

from rtsai.cli.output import note
from rtsai.lab.live.server import Server
from rtsai.lab.live.session import Session
from rtsai.lab.match.playing import Match
from rtsai.lab.report.recorder import Recorder


def play_in_browser(match: Match, speed: float, port: int, browser: bool) -> tuple[Match, Recorder]:
    """Until Quit or Ctrl-C. Gives the last match that was played, and its recording."""

    def announce(address: str) -> None:
        note(f"Play at {address}\nCtrl-C ends the match.")
        if browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    session = Session(match, speed)
    with suppress(KeyboardInterrupt):
        asyncio.run(Server(session).serve(port, announce))
    return session.last_match()
