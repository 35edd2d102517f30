"""The `texture` method for displays."""

from PIL import Image

from einkpipe.frame import Frame, grey_palette
from einkpipe.methods.texture.model import load_texture_model
from einkpipe.profiles.display import DisplayProfile
from einkpipe.tone import tone_table


def to_frame(picture: Image.Image, profile: DisplayProfile) -> Frame:
    model = load_texture_model(profile.model)
    levels = model.encode(picture, profile.depth, tone_table(profile), profile.strength)
    return Frame(levels, grey_palette(profile.depth), model.id)
