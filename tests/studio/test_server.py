import base64
import io
import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from queue import Queue
from threading import Event, Thread
from typing import get_args
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image

import einkpipe
from einkpipe.pipeline.bridge import Port
from einkpipe.profiles.catalogue import user_folder
from einkpipe.studio import app, catalogue, sending, uploads
from einkpipe.studio.choices import Setting

SMALL = "waveshare-2in13-v4"
CROP = [0.1, 0.25, 0.85, 0.9]
TONES = {"contrast": 1.3, "brightness": 0.85, "saturation": 1.5, "sharpen": 0.5}
SMALL_PIECE = {"width": "2.5in"}
CASES = [
    (SMALL, {"strength": 1.5, "rotate": 90, "fit": "cover", "crop": CROP, **TONES}, {}),
    (SMALL, {"method": "dither", "dither.kernel": "bayer4", "page": 1}, {"format": "h"}),
    (SMALL, {"method": "ascii", "model": "blocks", "tiles.size": 10}, {"format": "raw"}),
    (SMALL, {"method": "style", "model": "woodcut", "style.scale": 1.5}, {"format": "bmp"}),
    ("waveshare-2in9b-v4", {"crop": CROP}, {}),
    ("2bpp", {"method": "threshold", "crop": CROP}, {}),
    (
        "laser-card",
        {"method": "dither", "crop": CROP, "rotate": 270, "border": "3mm", "openings": "dark"},
        {**SMALL_PIECE, "machine": "glowforge", "format": "dxf"},
    ),
    ("vinyl-heat-transfer", {"method": "threshold", "mirror": False}, SMALL_PIECE),
]


def test_the_cases_cover_every_setting():
    assert {name for _, settings, _ in CASES for name in settings} == set(get_args(Setting))


@pytest.mark.parametrize(("device", "settings", "rest"), CASES)
def test_command_and_profile_give_the_downloaded_bytes(
    studio, sample, output_of, tmp_path, device, settings, rest
):
    picture = studio.upload(sample("cat.jpg", "-it's <b>a cat.jpg"))
    choices = {"picture": picture, "device": device, "settings": settings, **rest}
    download = studio.ask("file", **choices)
    command = studio.ask("commands", **choices).json["save"]
    written = output_of(command)
    assert (written.name, written.read_bytes()) == (download.facts["name"], download.body)

    written.unlink()
    (tmp_path / "saved.yaml").write_bytes(studio.ask("profile", **choices).body)
    bare = studio.ask("commands", **{**choices, "settings": {}}).json["save"]
    assert output_of(bare.replace(f"-p {device}", "-p saved.yaml")).read_bytes() == download.body


def test_a_large_photograph_is_decoded_as_the_command_decodes_it(studio, sample, output_of):
    path = sample("coffee.jpg")
    Image.open(path).resize((2400, 1600)).save(path)
    picture = studio.upload(path)
    for settings in ({}, {"contrast": 1.5}, {"crop": [0.4, 0.4, 0.5, 0.6]}, {"rotate": 90}):
        choices = {"picture": picture, "device": SMALL, "settings": settings}
        command = studio.ask("commands", **choices).json["save"]
        assert studio.ask("file", **choices).body == output_of(command).read_bytes()


def test_a_logo_gets_outlines_unless_hatching_is_asked_for(studio, sample, tmp_path):
    choices = {"picture": studio.upload(sample("logo.png")), "device": "laser-card", **SMALL_PIECE}
    assert studio.ask("result", **choices).facts["method"] == "threshold"
    choices["settings"] = {"method": "texture"}
    assert studio.ask("result", **choices).facts["method"] == "texture"
    (tmp_path / "saved.yaml").write_bytes(studio.ask("profile", **choices).body)
    job = einkpipe.cut(tmp_path / "logo.png", tmp_path / "saved.yaml", "2.5in")
    assert job.svg == studio.ask("file", **choices).text


def test_an_engraving_comes_as_two_files(studio, sample, output_of):
    choices = {"picture": studio.upload(sample("cat.jpg")), "device": "laser-engrave"}
    choices |= {"width": "40mm", "format": "png"}
    download = studio.ask("file", **choices)
    outline = output_of(studio.ask("commands", **choices).json["save"])
    assert outline.with_name(download.facts["name"]).read_bytes() == download.body


def test_the_views_of_a_turned_picture_line_up(studio, sample):
    choices = {"picture": studio.upload(sample("cat.jpg")), "device": SMALL}
    for view in ("result", "draft", "original", "restored"):
        answer = studio.ask(view, **choices, settings={"rotate": 90})
        assert Image.open(io.BytesIO(answer.body)).size == einkpipe.load_profile(SMALL).size


def test_kept_devices_are_listed_and_never_replace_one_another(studio, sample):
    choices = {"picture": studio.upload(sample("cat.jpg")), "device": SMALL}
    names = [
        studio.ask("keep", **choices, settings={"contrast": contrast, "crop": CROP}).json["name"]
        for contrast in (1.5, 2)
    ]
    Path(user_folder(), "broken.yaml").write_text("extends: 1bpp\nstrenght: 2\n")
    listed = {each["name"]: each for each in studio.request("api/catalogue").json["profiles"]}
    assert [listed[name]["defaults"]["contrast"] for name in names] == [1.5, 2]
    assert listed[names[0]]["defaults"]["crop"] == listed[SMALL]["defaults"]["crop"]
    assert "Did you mean 'strength'" in listed["broken"]["description"]


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("", {}, 200),
        ("api/catalogue", {"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ("/", {}, 403),
        ("/api/catalogue", {}, 403),
        ("/the-secre/api/catalogue", {}, 403),
        ("/%C3%A9/", {}, 403),
        ("", {"Host": "other.example"}, 403),
        ("", {"Host": "localhost.other.example"}, 403),
        ("api/ports", {"Origin": "https://other.example"}, 403),
        ("api/ports", {"Origin": "http://127.0.0.1:9"}, 403),
        ("api/ports", {"Origin": "null"}, 403),
        ("../app.py", {}, 404),
        ("samples/%2e%2e/pyproject.toml", {}, 404),
    ],
)
def test_only_its_own_page_gets_in(studio, path, headers, status):
    answer = studio.request(path, headers=headers)
    assert answer.status == status
    assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


def test_no_request_can_name_a_file_or_an_unlisted_port(studio, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("extends: 1bpp\n")
    (tmp_path / "cutter.yaml").write_text("extends: glowforge\n")
    (tmp_path / "port").write_text("untouched")
    model = Path(einkpipe.__file__).parent / "models" / "style" / "woodcut.einkmodel"
    good = {"picture": studio.upload(sample("cat.jpg")), "device": SMALL}
    for what, change, cause in [
        ("file", {"device": "mine"}, "no device"),
        ("file", {"device": str(tmp_path / "mine.yaml")}, "no device"),
        ("file", {"device": "laser-card", "machine": "cutter.yaml"}, "no device or machine"),
        ("file", {"picture": "cat.jpg"}, "no longer has"),
        ("file", {"settings": {"method": "style", "model": str(model)}}, "no such look"),
        ("file", {"settings": {"method": "ascii", "model": "woodcut"}}, "no such look"),
        ("file", {"settings": {"panel.controller": "inkplate"}}, "cannot use settings"),
        ("file", {"format": "png/../x"}, "The files for"),
        ("file", {"output": "x.png"}, "cannot use output"),
        ("send", {"port": str(tmp_path / "port")}, "not there"),
        ("send", {"port": "loop://"}, "not there"),
        ("bridge", {"port": str(tmp_path / "port"), "board": "pico"}, "not there"),
    ]:
        answer = studio.ask(what, **{**good, **change})
        assert answer.status in (400, 410)
        assert cause in answer.text
    assert (tmp_path / "port").read_text() == "untouched"


def test_an_uploaded_drawing_cannot_show_a_local_file(studio, tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "private.png")
    drawing = tmp_path / "drawing.svg"
    drawing.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">'
        f'<image href="{tmp_path}/private.png" width="8" height="8"/></svg>'
    )
    answer = studio.ask("source", picture=studio.upload(drawing), device=SMALL)
    assert answer.status == 400 or Image.open(io.BytesIO(answer.body)).getextrema()[1][0] == 255


def test_uploads_have_a_limit_whether_or_not_they_state_their_size(studio, monkeypatch):
    stated = {"Content-Length": str(uploads.MAX_UPLOAD_BYTES + 1)}
    answer = studio.request("api/pictures", b"", stated)
    assert (answer.status, answer.text) == (413, "That is too large: the limit is 100 MB.")
    monkeypatch.setattr(app, "MAX_UPLOAD_BYTES", 100)
    assert studio.request("api/pictures", iter([bytes(50)] * 2)).status == 200
    chunks = b"65\r\n" + bytes(101) + b"\r\n0\r\n\r\n"
    assert studio.request("api/pictures", chunks, {"Transfer-Encoding": "chunked"}).status == 413


def test_bad_choices_get_plain_words(studio, sample):
    good = {"picture": studio.upload(sample("cat.jpg")), "device": "laser-card"}
    for change, cause in [
        ({"settings": {"strength": 9}}, "^strength: 9 should be less"),
        ({"width": "2000mm", "machine": "k40"}, r"the bed of k40 .*\. A width of \d+mm fits"),
        ({"width": "wide"}, "not a length"),
        ({"device": "vinyl", "machine": "k40"}, "Never put PVC"),
        ({"device": "k40"}, "is a machine profile"),
    ]:
        answer = studio.ask("result", **{**good, **change})
        assert answer.status == 400
        assert re.search(cause, answer.text), answer.text
    assert studio.request("api/result", b"{").status == 400


@pytest.mark.skipif(os.name == "nt", reason="the emulator's port is a pseudo-terminal")
def test_sending_to_a_listed_port(studio, sample, tmp_path, monkeypatch):
    screen, named, stop = tmp_path / "screen.png", Queue(), Event()
    board = Thread(target=einkpipe.emulate, args=[SMALL, screen, named.put], kwargs={"stop": stop})
    board.start()
    try:
        port = named.get(timeout=60)
        monkeypatch.setattr(catalogue, "ports", lambda: [Port(port, "A board", None, True)])
        choices = {"picture": studio.upload(sample("cat.jpg")), "device": SMALL, "port": port}
        *progress, last = map(json.loads, studio.ask("send", **choices).text.splitlines())
    finally:
        stop.set()
        board.join()
    assert {"connecting", "sending", "refreshing"} <= {line["stage"] for line in progress}
    assert (last["sent"]["refresh"], last["screen"]) == ("full", None)
    assert Image.open(screen).tobytes() == _pixels(studio.ask("file", **choices).body)


def test_sending_ends_with_the_screen_or_the_cause(studio, sample):
    choices = {"picture": studio.upload(sample("cat.jpg")), "device": SMALL, "port": "emulator"}
    last = json.loads(studio.ask("send", **choices).text.splitlines()[-1])
    assert _pixels(base64.b64decode(last["screen"])) == _pixels(studio.ask("file", **choices).body)
    assert "no serial link" in studio.ask("send", **{**choices, "device": "2bpp"}).json["error"]


def test_a_page_that_leaves_stops_the_sending(studio, sample, monkeypatch):
    stopped = Event()

    def endless(_frame, _display, port, options, progress):
        try:
            while not stopped.wait(0.01):
                progress(sending.Progress(port, "sending", 1, 2))
        finally:
            stopped.set()

    monkeypatch.setattr(sending, "send", endless)
    choices = {"picture": studio.upload(sample("cat.jpg")), "device": SMALL, "port": "emulator"}
    connection = studio.start("api/send", choices)
    with connection.getresponse() as response:
        assert json.loads(response.readline())["stage"] == "sending"
    connection.close()
    has_stopped = stopped.wait(60)
    stopped.set()
    assert has_stopped


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_the_command_prints_its_address_first_and_stops_quietly(tmp_path):
    command = [sys.executable, "-m", "einkpipe", "studio", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{22}/", address)
            with build_opener(ProxyHandler({})).open(address) as page:
                assert b"<title>einkpipe studio" in page.read()
            server.send_signal(signal.SIGINT)
            rest, messages = server.communicate(timeout=60)
        finally:
            server.kill()
    assert (server.returncode, rest, messages.count("\n")) == (0, "", 2)


def test_the_command_explains_a_taken_port_and_a_missing_extra(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("studio", "--no-browser", "--port", taken.getsockname()[1])
    assert (result.exit_code, "Cannot listen on port" in result.stderr) == (2, True)
    monkeypatch.delitem(sys.modules, "einkpipe.studio.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = run("studio")
    assert (result.exit_code, '".[studio]"' in result.stderr) == (2, True)


def _pixels(png):
    return Image.open(io.BytesIO(png)).tobytes()
