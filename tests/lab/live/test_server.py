"""Who the server answers, and the command that starts it."""

import asyncio
import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect


def status(address, path="/", token=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.hostname, parts.port)
    connection.request("GET", f"{path}?{parts.query if token is None else token}", headers=headers)
    return connection.getresponse().status


def talk(address, *messages, until="answer", **headers):
    """Send some messages, and give the first reply of one kind."""

    async def converse():
        url = address.replace("http", "ws", 1).replace("/?", "/socket?")
        socket = await websocket_connect(HTTPRequest(url, headers=headers))
        for message in messages:
            socket.write_message(message if isinstance(message, str) else json.dumps(message))
        while until not in (reply := json.loads(await socket.read_message())):
            pass
        socket.close()
        return reply[until]

    return asyncio.run(converse())


def test_only_its_own_page_with_its_token_is_answered(serve):
    address = serve().address
    assert urlsplit(address).hostname == "127.0.0.1"
    for path in ("/", "/report"):
        assert status(address, path) == 200
        assert status(address, path, token="") == status(address, path, token="token=%C3%A9") == 403
        assert status(address, path, Origin="http://example.com") == 403
        assert status(address, path, Host="example.com") == 403
    for wrong, headers in ((address + "x", {}), (address, {"Origin": "http://127.0.0.1:1"})):
        with pytest.raises(HTTPClientError, match="403"):
            talk(wrong, {"do": "look"}, **headers)


@pytest.mark.parametrize(
    "message",
    ["{", "[]", {"do": "fly"}, {"do": "speed", "speed": -1}, '{"do": "speed", "speed": NaN}'],
)
def test_a_bad_message_is_answered_and_changes_nothing(serve, message):
    served = serve()
    assert not talk(served.address, message)["done"]
    assert talk(served.address, {"do": "look"}, until="frame")["speed"] == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_ctrl_c_keeps_the_match_and_its_report_and_resume_goes_on_with_it(tmp_path):
    def run(*words, meanwhile):
        command = [sys.executable, "-m", "rtsai", "play", "--no-browser", "--json", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=tmp_path, **pipes, preexec_fn=heed_ctrl_c) as process:
            try:
                seen = meanwhile(process.stderr.readline().split()[-1])
            finally:
                process.send_signal(signal.SIGINT)
            return json.loads(process.communicate()[0]), seen

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def look(address):
        return talk(address, {"do": "resume"}, {"do": "look"}, until="frame")

    result, _ = run("easy", "you", "--save", "m.json", "--report", "m.html", meanwhile=look)
    assert [player["player"] for player in result["players"]] == ["easy", "you"]
    assert "Easy against You" in (tmp_path / "m.html").read_text(encoding="utf-8")
    _, frame = run(
        "--resume", "m.json", meanwhile=lambda at: talk(at, {"do": "look"}, until="frame")
    )
    assert frame["time"] == result["seconds"] > 0
