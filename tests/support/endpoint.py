"""An OpenAI-compatible server on loopback, which a test scripts."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object
    """Bytes go as they are, and anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    manner: str = "whole"
    """Or "cut", "hang" or "trickle"."""


def answer(text="ok", finish_reason="stop", usage=None, **message):
    usage = {"prompt_tokens": 10, "completion_tokens": 20} if usage is None else usage
    message = {"role": "assistant", "content": text, **message}
    return Reply(
        {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}
    )


def refusal(status, message="no", headers=None):
    return Reply({"error": {"message": message}}, status, headers or {})


class Endpoint(ThreadingHTTPServer):
    """Gives the replies in `script` first, and then those of `respond(request's body)`."""

    request_queue_size = 128

    def __init__(self, respond=lambda request: answer()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.respond = respond
        self.script = []
        self.requests = []
        self.headers = []
        self.closing = threading.Event()
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
            scripted = server.script.pop(0) if server.script else None
        with suppress(ConnectionError):
            self._send(scripted or server.respond(request))

    def _send(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        if reply.manner == "hang":
            self.server.closing.wait()
            return
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        if reply.manner != "trickle":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        while reply.manner == "trickle" and not self.server.closing.wait(0.02):
            self.wfile.write(b" ")
        self.wfile.write(body[: len(body) // 2] if reply.manner == "cut" else body)

    def log_message(self, *_):
        pass
