"""Serves a session to one browser on this machine: its page, its report and a WebSocket."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from attrs import asdict, frozen
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from rtsai.core.errors import RtsaiError
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.settings import setting
from rtsai.lab.live.editor import Editor, Request
from rtsai.lab.live.orders import Answer, Click
from rtsai.lab.live.session import Session
from rtsai.lab.report.page import render_page
from rtsai.lab.report.world import FIELD_SCRIPT

LOOPBACK = "127.0.0.1"
BEAT_SECONDS = 0.025
MAX_MESSAGE_BYTES = 2**19
REPLACED, ENDED = 4000, 4001
"""The codes with which a socket is closed when another tab takes the seat, and at the end."""
_TEMPLATE = Path(__file__).with_name("play.html.jinja")


@frozen
class Message:
    """From the page. `look` asks for one frame, so a slow page is never flooded."""

    do: Literal[
        "look",
        "click",
        "edit",
        "pause",
        "pauseAt",
        "resume",
        "speed",
        "giveUp",
        "back",
        "again",
        "quit",
    ]
    click: Click | None = None
    edit: Request | None = None
    row: str = ""
    """The row of that side's tree to pause at."""
    speed: float = setting("Times real time.", default=1.0, minimum=0.1)
    side: str | None = None
    """The faction whose side to show."""


class Server:
    def __init__(self, session: Session) -> None:
        self.session, self.token = session, secrets.token_urlsafe(24)
        self.editor = Editor(session)
        self.seat: _Socket | None = None
        self.run = secrets.token_hex(8)
        """Tells what a browser has kept for this page from what it kept for an earlier one."""
        self.quitting = False

    async def serve(self, port: int, announce: Callable[[str], None]) -> None:
        """Until the page quits. `announce` is given the page's address. Port 0 is any free one."""
        try:
            [socket] = bind_sockets(port, LOOPBACK)
        except OSError as error:
            raise RtsaiError(f"cannot listen on port {port}: {error.strerror}") from error
        routes = [("/", _Page), ("/report", _Report), ("/socket", _Socket)]
        application = Application(
            [(path, handler, {"server": self}) for path, handler in routes],
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            log_function=lambda _: None,
        )
        http = HTTPServer(application)
        http.add_socket(socket)
        try:
            announce(f"http://{LOOPBACK}:{socket.getsockname()[1]}/?token={self.token}")
            await self._keep_time()
        finally:
            http.stop()
            if self.seat:
                self.seat.close(ENDED)
            await http.close_all_connections()

    async def _keep_time(self) -> None:
        last = time.monotonic()
        while not self.quitting:
            await asyncio.sleep(BEAT_SECONDS)
            before, last = last, time.monotonic()
            self.session.advance(last - before)
            if self.seat:
                self.seat.send_frame()


class _Guarded(RequestHandler):
    """Refuses a request that lacks the token, or that comes from or under another site's name."""

    def initialize(self, server: Server) -> None:
        self.server, self.session = server, server.session

    def prepare(self) -> None:
        request, token = self.request, self.get_query_argument("token", "")
        origin = f"http://{request.host}"
        if not (
            request.host_name in (LOOPBACK, "localhost")
            and request.headers.get("Origin", origin) == origin
            and secrets.compare_digest(token.encode(), self.server.token.encode())
        ):
            raise HTTPError(403)
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Frame-Options", "DENY")

    def write_error(self, status_code: int, **_: Any) -> None:
        self.finish(f"{status_code}. Open the whole address that rtsai play has printed.")


class _Page(_Guarded):
    def get(self) -> None:
        data = self.session.setting() | {"run": self.server.run}
        self.write(render_page(_TEMPLATE, data, [FIELD_SCRIPT], **data))


class _Report(_Guarded):
    def get(self) -> None:
        self.write(self.session.recorder.page())


class _Socket(_Guarded, WebSocketHandler):
    """The person's seat. Whenever it is left or taken, the match pauses."""

    def open(self, *_: str, **__: str) -> None:
        if self.server.seat:
            self.server.seat.close(REPLACED)
        self.server.seat, self.session.paused = self, True
        self.set_nodelay(True)
        self._asked, self._side = False, ""
        self._shown: dict[str, Any] = {}
        """The status in the last frame. It is emptied to have a frame sent in any case."""
        self._tree_until: dict[tuple[int, str], float] = {}

    def on_close(self) -> None:
        if self.server.seat is self:
            self.server.seat, self.session.paused = None, True

    def on_message(self, text: str | bytes) -> None:
        try:
            if self.server.seat is self:
                self._handle(read(Message, locate(json.loads(text), "the page")))
        except (RtsaiError, ValueError, RecursionError) as error:
            self._send({"answer": asdict(Answer(False, str(error)))})

    def _handle(self, message: Message) -> None:
        session = self.session
        match message.do:
            case "look":
                side = message.side if session.match.ai.plan(message.side or "") else ""
                self._shown = self._shown if side == self._side else {}
                self._asked, self._side = True, side or ""
            case "click" if message.click:
                self._send({"answer": asdict(session.order(message.click))})
                self._shown = {}
            case "edit" if message.edit:
                self._send({"reply": self.server.editor.answer(message.edit)})
            case "pauseAt":
                session.pause_at = (message.side or "", message.row) if message.row else None
            case "pause" | "resume":
                session.paused = message.do == "pause"
            case "speed":
                session.speed = message.speed
            case "giveUp":
                session.give_up()
            case "back":
                self._send({"answer": asdict(session.go_back())})
            case "again":
                session.again()
            case "quit":
                self.server.quitting = True

    def send_frame(self) -> None:
        if self._asked and (status := self.session.status()) != self._shown:
            tree = self.session.takes, self._side
            frame = self.session.frame(self._side, self._tree_until.get(tree, 0))
            self._send({"frame": frame | self.server.editor.status()})
            self._asked, self._shown, self._tree_until[tree] = False, status, status["time"]

    def _send(self, data: dict[str, Any]) -> None:
        with suppress(WebSocketClosedError):
            # The page may go while this is on its way, which `on_close` deals with.
            self.write_message(json.dumps(data)).add_done_callback(lambda sent: sent.exception())
