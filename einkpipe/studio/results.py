"""Carrying an order out: the pictures to show, the facts about them and the files to save."""

from dataclasses import asdict, replace

from PIL import Image

from einkpipe.cutting.job import CutJob, engraving_path
from einkpipe.errors import InputError
from einkpipe.frame import Frame
from einkpipe.framefile import encode_frame
from einkpipe.picture.fitting import Fitting, cropped
from einkpipe.picture.loading import load_picture
from einkpipe.pipeline.cut import cut
from einkpipe.pipeline.prepare import load_for, place, read_picture
from einkpipe.pipeline.render import load_display, render, render_loaded
from einkpipe.pipeline.restore import restore
from einkpipe.preview import preview
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import load_as
from einkpipe.studio.catalogue import Json
from einkpipe.studio.materials import in_material
from einkpipe.studio.order import Order
from einkpipe.studio.uploads import Recent, Upload

PIECE_SIDE = 1600
SOURCE_SIDE = 640
WORKING_SIDE = 1600
THUMBNAIL = (168, 104)
MOST_SHOWN_PIXELS = 50_000_000  # beyond this, a browser's canvas stays blank
_MARKS_IN_THUMBNAIL = 36  # webs and holes along its shorter side
# What `load_for` depends on, so that the other settings never decode the picture again.
_LOADING = {"width", "height", "fit", "rotate", "crop", "page", "paper", "auto_contrast"}
_UNADJUSTED = {
    "auto_contrast": False,
    "brightness": 1,
    "contrast": 1,
    "saturation": 1,
    "sharpen": 0,
}


_working_size = Fitting((WORKING_SIDE, WORKING_SIDE)).scaled


class Results:
    def __init__(self) -> None:
        self._copies: Recent[Image.Image] = Recent(2)
        self._loaded: Recent[Image.Image] = Recent(2)
        self._frames: Recent[Frame] = Recent(2)
        self._jobs: Recent[CutJob] = Recent(2)

    def frame(self, order: Order) -> Frame:
        display = load_display(order.profile)
        key = order.upload, display.model_dump_json()
        return self._frames.get(
            key, lambda: render_loaded(self._load(order.upload, display), display)
        )

    def job(self, order: Order) -> CutJob:
        machine = order.machine and order.machine.model_dump_json()
        key = order.upload, order.profile.model_dump_json(), "method" in order.settings
        return self._jobs.get((key, machine, order.width), lambda: _cut(order))

    def facts(self, order: Order) -> Json:
        if isinstance(order.profile, CutterProfile):
            return asdict(self.job(order).report)
        return _frame_facts(self.frame(order), order.profile)

    def view(self, order: Order, name: str) -> Image.Image:
        """`result` and `original`; for a cut also `unmarked`, and for a frame `restored`."""
        if isinstance(order.profile, CutterProfile):
            if name != "original":
                return in_material(self.job(order), PIECE_SIDE, mark_bridges=name != "unmarked")
            plain = load_as(CutterProfile, order.profile, _UNADJUSTED)
            picture = read_picture(order.upload.data, plain, needed=(SOURCE_SIDE * 2,) * 2)
            return picture.rotate(-plain.rotate, expand=True)
        if name == "original":
            display = load_display(order.profile, overrides=_UNADJUSTED)
            return place(self._load(order.upload, display), display).whole(display.paper)
        frame = self.frame(order)
        if name == "restored":  # the panel's way up, to be compared with the other views
            return restore(replace(frame, made={**frame.made, "rotate": 0}))
        return preview(frame)

    def source(self, order: Order) -> Image.Image:
        """The whole picture, small, to be cropped by eye."""
        picture = self._copy(order).copy()
        picture.thumbnail((SOURCE_SIDE,) * 2)
        return picture

    def draft(self, order: Order) -> tuple[Image.Image, Json]:
        """The result while a crop is moving: each new crop would decode the picture again."""
        frame = self._from_copy(order)
        return preview(frame), _frame_facts(frame, load_display(order.profile))

    def thumbnail(self, order: Order) -> Image.Image:
        """A small device of the same kind: shrinking the real result would hide its marks."""
        profile = order.profile
        if isinstance(profile, DisplayProfile):
            across, down = THUMBNAIL
            return preview(self._from_copy(order, width=across, height=down, fit="cover"))
        mark = profile.min_web + profile.min_hole
        small = load_as(CutterProfile, profile, {"border": f"{1.5 * mark:f}mm", "page": 1})
        picture = self._copy(order)
        across, down = cropped(picture, profile.crop).size
        shape = down / across if profile.rotate % 180 else across / down
        marks = _MARKS_IN_THUMBNAIL * min(max(shape, 1), 3)
        width = marks * (8 * small.dot_pitch if small.operation == "engrave" else mark)
        job = cut(picture, small, width + 2 * small.border, method=small.method)
        return in_material(job, 3 * THUMBNAIL[0], mark_bridges=False)

    def file(self, order: Order) -> tuple[str, bytes]:
        """Its name and its content."""
        name = f"{order.stem}.{order.format}"
        if isinstance(order.profile, DisplayProfile):
            return name, encode_frame(self.frame(order), order.format, name=order.stem)
        job = self.job(order)
        if order.format == "png" and job.engraving_png:
            return engraving_path(name).name, job.engraving_png
        return name, (job.dxf if order.format == "dxf" else job.svg).encode()

    def _copy(self, order: Order) -> Image.Image:
        """The whole page at a working size, for what need not equal a saved file."""
        upload, page, paper = order.upload, order.profile.page, order.profile.paper

        def load() -> Image.Image:
            picture = load_picture(upload.data, needed=_working_size, page=page, paper=paper)
            return picture.reduce(max(1, max(picture.size) // WORKING_SIDE))

        return self._copies.get((upload, page, paper), load)

    def _from_copy(self, order: Order, **changes: object) -> Frame:
        return render(self._copy(order), order.profile, overrides={"page": 1, **changes})

    def _load(self, upload: Upload, display: DisplayProfile) -> Image.Image:
        key = upload, display.model_dump_json(include=_LOADING)
        picture = self._loaded.get(key, lambda: load_for(upload.data, display))
        if display.size is None and picture.width * picture.height > MOST_SHOWN_PIXELS:
            raise InputError(
                f"The studio shows up to {MOST_SHOWN_PIXELS // 10**6} megapixels dot for dot. "
                "Crop the picture, or choose a device that has a size."
            )
        return picture


def _frame_facts(frame: Frame, display: DisplayProfile) -> Json:
    fewer = f"The device limits the file's size, so this has {len(frame.palette)} greys."
    return {
        "method": display.method,
        "size": frame.size,
        "levels": len(frame.palette),
        "notes": [fewer] if frame.depth < display.depth else [],
    }


def _cut(order: Order) -> CutJob:
    # A method that is named here stands. The profile's own may give way for two-tone art.
    method = order.profile.method if "method" in order.settings else None
    return cut(order.upload.data, order.profile, order.width, machine=order.machine, method=method)
