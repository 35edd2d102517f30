# pypotrace, which builds against potrace and AGG, and vpype as one more reader of our SVG.
if ! pkg-config --exists libagg 2> /dev/null || [ ! -f /usr/include/potracelib.h ]; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq build-essential pkg-config libpotrace-dev libagg-dev > /dev/null
fi
pip install --quiet "pypotrace>=0.3"
# vpype pins its own dependencies, so it gets an environment of its own.
python3 -m venv "$VENV/vpype"
"$VENV/vpype/bin/pip" install --quiet vpype
export VPYPE="$VENV/vpype/bin/vpype"
