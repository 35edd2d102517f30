# The real MicroPython interpreter and Waveshare's own drivers, as independent checks.
if command -v micromamba > /dev/null; then
    micromamba create --yes --quiet --prefix "$VENV/micropython" --channel conda-forge micropython
    export MICROPYTHON="$VENV/micropython/bin/micropython"
fi
# Its dependencies are a Raspberry Pi's GPIO and SPI, which the tests replace.
pip install --quiet --no-deps waveshare-epaper==1.4.0
