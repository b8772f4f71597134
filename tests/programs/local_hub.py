"""A stand-in for the Hugging Face hub on this machine, for the tests and the benchmark.

It serves FOLDER/OWNER/NAME/... as the hub does: listings come in pages, and weight files redirect to a second origin.
"""

from __future__ import annotations

import hashlib
import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote, urlsplit

TOKEN = "hf_only_for_tests"


@dataclass
class Request:
    to_storage: bool
    path: str
    authorization: str | None
    sent: int = 0  # bytes of the body that were written


@dataclass
class Reply:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


class Server(ThreadingHTTPServer):
    request_queue_size = 256
    hub: LocalHub

    def handle_error(self, request: object, client_address: object) -> None:
        """A client hangs up once it has a header."""

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def log_message(self, format: str, *args: object) -> None:
        pass

    def setup(self) -> None:
        super().setup()
        self.server.hub.connections.append(self.server)

    def start(self, reply: Reply) -> None:
        self.send_response(reply.status)
        for name, value in ({"Content-Length": str(len(reply.body))} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def send_file(self, path: Path, request: Request) -> None:
        size = path.stat().st_size
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")) if self.server.hub.ranges else None
        first, end = (int(asked[1]), min(int(asked[2]) + 1, size)) if asked else (0, size)
        ranged = {"Content-Range": f"bytes {first}-{end - 1}/{size}"} if asked else {}
        headers = {"Content-Length": str(end - first), "ETag": f'"{size:040x}"', "X-Repo-Commit": "0" * 40}
        self.start(Reply(206 if asked else 200, headers | ranged))
        with path.open("rb") as file:
            file.seek(first)
            while self.command != "HEAD" and (block := file.read(min(1 << 20, end - file.tell()))):
                request.sent += self.wfile.write(block)

    def do_GET(self) -> None:
        hub, url = self.server.hub, urlsplit(self.path)
        request = Request(self.server is hub.storage, unquote(url.path), self.headers.get("Authorization"))
        hub.requests.append(request)
        time.sleep(hub.delay)
        answer = hub.fault(request) or hub.answer(request, parse_qs(url.query))
        if isinstance(answer, Path):
            self.send_file(answer, request)
        elif answer.status == 0:
            self.close_connection = True
        else:
            self.start(answer)

    do_HEAD = do_GET


class LocalHub:
    """A repository with a file named GATED or PRIVATE needs TOKEN. A folder NAME@REVISION is that revision."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.delay = 0.0
        self.page_size = 1000
        self.ranges = True
        # A reply in place of the usual one; a status of 0 drops the connection.
        self.fault: Callable[[Request], Reply | None] = lambda request: None
        self.requests: list[Request] = []
        self.connections: list[Server] = []
        self.commits: dict[str, Path] = {}
        self.front, self.storage = Server(("127.0.0.1", 0), Handler), Server(("127.0.0.1", 0), Handler)
        for server in self.front, self.storage:
            server.hub = self
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        for server in self.front, self.storage:
            server.shutdown()
            server.server_close()

    def environment(self) -> dict[str, str]:
        return {"HF_ENDPOINT": self.front.url, "HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}

    def answer(self, request: Request, query: dict[str, list[str]]) -> Reply | Path:
        if ".." in request.path.split("/"):
            return Reply(400)
        if request.to_storage:
            stored = self.root / request.path.lstrip("/")
            return stored if stored.is_file() else Reply(404)
        match = (re.fullmatch(r"/api/models/([^/]+(?:/[^/]+)?)/(revision|tree)/([^/]+)()", request.path)
                 or re.fullmatch(r"/([^/]+(?:/[^/]+)?)/(resolve)/([^/]+)/(.+)", request.path))
        allowed = request.authorization == f"Bearer {TOKEN}"
        if not match or not (self.root / match[1]).is_dir():
            return Reply(401, {"X-Error-Code": "RepoNotFound"})
        if (self.root / match[1] / "PRIVATE").exists() and not allowed:
            return Reply(401, {"X-Error-Code": "RepoNotFound"})
        name, action, revision, inside = match.groups()
        folder = self.commits.get(revision) or self.root / (name if revision == "main" else f"{name}@{revision}")
        if not folder.is_dir():
            return Reply(404, {"X-Error-Code": "RevisionNotFound"})
        if action != "resolve":
            return self.describe(name, folder, int(query.get("cursor", ["0"])[0]) if action == "tree" else None)
        if (folder / "GATED").exists() and not allowed:
            return Reply(401, {"X-Error-Code": "GatedRepo"})
        file = folder / inside
        if not file.is_file():
            return Reply(404, {"X-Error-Code": "EntryNotFound"})
        if file.suffix not in (".safetensors", ".gguf"):
            return file
        stored_at = quote(str(file.relative_to(self.root)))
        return Reply(302, {"Location": f"{self.storage.url}/{stored_at}?signature=secret"})

    def describe(self, name: str, folder: Path, cursor: int | None) -> Reply:
        """The commit or, with a cursor, a page of its files."""
        entries = [{"type": "file" if path.is_file() else "directory", "path": str(path.relative_to(folder)),
                    "size": path.stat().st_size} for path in sorted(folder.rglob("*"))]
        commit = hashlib.sha1(f"{folder} {entries}".encode()).hexdigest()
        self.commits[commit] = folder
        if cursor is None:
            return Reply(200, body=json.dumps({"id": name, "sha": commit}).encode())
        end = cursor + self.page_size
        link = f'<{self.front.url}/api/models/{name}/tree/{commit}?recursive=true&cursor={end}>; rel="next"'
        return Reply(200, {"Link": link} if end < len(entries) else {}, json.dumps(entries[cursor:end]).encode())
