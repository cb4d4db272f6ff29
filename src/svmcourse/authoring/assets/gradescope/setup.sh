#!/usr/bin/env bash
# Gradescope runs a copy of this once, as root, from another folder. Its Python 3.10 is enough.
set -euo pipefail
root="${AUTOGRADER_DIR:-/autograder}"
apt-get update
apt-get install -y python3 python3-venv libseccomp2
python3 -m venv "$root/venv"
"$root/venv/bin/pip" install --no-cache-dir -r "$root/source/requirements.txt"
"$root/venv/bin/python" -c "import matplotlib.pyplot"  # builds the font cache now, not for each student
