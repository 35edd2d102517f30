"""Starting and ending the command's process quickly: most runs are mostly imports."""

import gc
import os


def run() -> None:
    gc.set_threshold(100_000)  # importing makes many objects and little garbage
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # finding them reads every package
    from einkpipe.cli import main

    try:
        main()
    finally:
        gc.freeze()  # spares the collections at exit


if __name__ == "__main__":
    run()
