#!/usr/bin/env bash
# Gradescope runs this once, as root. Its default Python, 3.10, is enough.
set -euo pipefail
cd "$(dirname "$0")"
apt-get update
apt-get install -y python3 python3-venv libseccomp2
python3 -m venv ../venv
../venv/bin/pip install --no-cache-dir -r requirements.txt
../venv/bin/python -c "import matplotlib.pyplot"  # builds the font cache now, not for each student
