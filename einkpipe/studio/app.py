"""The page's requests, each answered through the library."""

import io
import json
import mimetypes
import re
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

from PIL import Image
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from einkpipe.epaper.boards import parse_pins
from einkpipe.errors import EinkpipeError, InputError
from einkpipe.files import shipped, write_atomic
from einkpipe.pipeline.bridge import install_bridge, ports
from einkpipe.pipeline.render import load_display
from einkpipe.profiles.catalogue import user_folder
from einkpipe.studio.catalogue import Catalogue, Json, check_port
from einkpipe.studio.choices import BoardChoice, Choices
from einkpipe.studio.guard import Guard
from einkpipe.studio.order import Order
from einkpipe.studio.results import Results
from einkpipe.studio.sending import news_of_sending
from einkpipe.studio.uploads import MAX_UPLOAD_BYTES, ForgottenError, Uploads

MAX_CHOICES_BYTES = 16 * 1024
FACTS_HEADER = "X-Facts"
# The library's messages name the command's options, and the page has controls in their place.
_OPTIONS_IN_WORDS = {
    r"^In the options: ": "",
    r"--rotate 90 --width": "rotating it, at a width of",
    r"(?<=\. )--width": "A width of",
    r"--(width|border) (?=\d)": r"a \1 of ",
    r"--(width|border)": r"\1",
}

Asked = TypeVar("Asked", bound=BaseModel)
Endpoint = Callable[[Request], Awaitable[Response]]


class TooLargeError(InputError):
    pass


class Studio:
    """The handlers that are not async run on threads, so slow work holds nothing else up."""

    def __init__(self) -> None:
        self.catalogue, self.uploads, self.results = Catalogue(), Uploads(), Results()

    def routes(self) -> list[Route]:
        with_order: dict[str, Callable[[Order], Response]] = {
            "source": lambda order: _picture(self.results.source(order)),
            "draft": lambda order: _picture(*self.results.draft(order)),
            "thumbnail": lambda order: _picture(self.results.thumbnail(order)),
            "result": lambda order: self.view(order, "result"),
            "unmarked": lambda order: self.view(order, "unmarked"),
            "original": lambda order: self.view(order, "original"),
            "restored": lambda order: self.view(order, "restored"),
            "commands": lambda order: JSONResponse(order.commands()),
            "file": lambda order: _download(*self.results.file(order)),
            "profile": self.profile,
            "keep": self.keep,
            "send": self.send,
        }
        posts = {name: self._taking_order(handler) for name, handler in with_order.items()}
        posts |= {"pictures": self.upload, "bridge": self.install}
        return [
            Route("/catalogue", lambda _: JSONResponse(self.catalogue.describe())),
            Route("/ports", lambda _: JSONResponse([port._asdict() for port in ports()])),
            *(Route(f"/{name}", endpoint, methods=["POST"]) for name, endpoint in posts.items()),
        ]

    async def upload(self, request: Request) -> Response:
        data = await _body(request, MAX_UPLOAD_BYTES)
        key = self.uploads.add(request.query_params.get("name", ""), data)
        return JSONResponse({"picture": key})

    def view(self, order: Order, name: str) -> Response:
        return _picture(self.results.view(order, name), self.results.facts(order))

    def profile(self, order: Order) -> Response:
        text = order.as_yaml(description=f"{order.profile.name}, set up for {order.upload.name}")
        return _download(f"{order.stem}.yaml", text.encode())

    def keep(self, order: Order) -> Response:
        """Add the settings to the user's own profiles, under a name that is not taken."""
        self.catalogue.refresh()
        folder, base = Path(user_folder()), re.sub(r"^my-|-no\d+$", "", order.profile.name)
        names = (f"my-{base}" + f"-no{number}" * (number > 1) for number in count(1))
        name = next(name for name in names if name not in self.catalogue)
        text = order.as_yaml(
            description=f"{order.profile.name}, with settings from the studio",
            without=("crop", "page"),  # these belong to one picture
        )
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        path = folder / f"{name}.yaml"
        write_atomic(path, text.encode(), inputs=[path])  # which refuses to replace it
        return JSONResponse({"name": name})

    def send(self, order: Order) -> Response:
        port = check_port(order.port, emulator=True)
        news = news_of_sending(self.results.frame(order), load_display(order.profile), port)
        return StreamingResponse(news, media_type="application/x-ndjson")

    async def install(self, request: Request) -> Response:
        choice = await _asked(request, BoardChoice)
        port, pins = check_port(choice.port, emulator=False), parse_pins(choice.pins)
        backup = await run_in_threadpool(install_bridge, port, choice.board, pins)
        return JSONResponse({"backup": backup})

    def _taking_order(self, handler: Callable[[Order], Response]) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            choices = await _asked(request, Choices)
            return await run_in_threadpool(
                lambda: handler(Order.of(choices, self.catalogue, self.uploads))
            )

        return endpoint


def make_app(secret: str) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    routes = [
        Mount("/api", routes=Studio().routes()),
        Mount("/samples", StaticFiles(directory=shipped("samples"), check_dir=False)),
        Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
    ]
    app = Starlette(
        routes=[Mount(f"/{secret}", routes=routes)],
        exception_handlers={EinkpipeError: _refusal, ClientDisconnect: _refusal, Exception: _bug},
    )
    return Guard(app, secret)


async def _body(request: Request, limit: int) -> bytes:
    too_large = TooLargeError(f"That is too large: the limit is {limit / 2**20:.3g} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = io.BytesIO()
    async for block in request.stream():
        if body.tell() + len(block) > limit:
            raise too_large
        body.write(block)
    return body.getvalue()


async def _asked(request: Request, model: type[Asked]) -> Asked:
    try:
        return model.model_validate_json(await _body(request, MAX_CHOICES_BYTES))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][:2])) or "the request"
        raise InputError(f"The studio cannot use {place:.60}. {fault['msg']}.") from error


def _picture(picture: Image.Image, facts: Json | None = None) -> Response:
    """As a BMP: on loopback, packing and unpacking a PNG takes longer than it saves."""
    file = io.BytesIO()
    picture.save(file, "BMP")
    return Response(file.getvalue(), 200, {FACTS_HEADER: json.dumps(facts)}, "image/bmp")


def _download(name: str, data: bytes) -> Response:
    headers = {FACTS_HEADER: json.dumps({"name": name}), "Content-Disposition": "attachment"}
    return Response(data, 200, headers, "application/octet-stream")


def _refusal(_request: Request, error: Exception) -> Response:
    text = str(error)
    for option, words in _OPTIONS_IN_WORDS.items():
        text = re.sub(option, words, text)
    statuses: dict[type[Exception], int] = {TooLargeError: 413, ForgottenError: 410}
    return PlainTextResponse(text, statuses.get(type(error), 400))


def _bug(_request: Request, _error: Exception) -> Response:
    text = "That failed through a fault in einkpipe. The terminal that started it has the details."
    return PlainTextResponse(text, 500)
