#!/usr/bin/env bash
# Installs the grader with a Python of its own, and leaves the image's python3 alone.
set -euo pipefail
source="${AUTOGRADER:-/autograder}/source"
home="${BAYESLAB_HOME:-/opt/bayeslab}"
# Student code runs as another user, who cannot read a Python that lies in root's home.
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
export UV_PYTHON_INSTALL_DIR="$home/python" UV_SYSTEM_CERTS=1
umask 022

if ! python3 -m pip --version || ! ldconfig -p | grep libseccomp.so.2; then
  apt-get update
  apt-get install -y python3-pip libseccomp2
fi
mkdir -p "$home/grader/mistakes"  # a kit need not have any
cp -R "$source/kit/." "$home"
chmod -R a+rX "$home"
chmod 700 "$home"/{assignment,solution,grader/checks,grader/mistakes}

cd "$home"
python3 -m pip install --quiet --upgrade --target uv "uv==0.14.0"
uv/bin/uv venv --clear --no-project --python 3.15 venv
uv/bin/uv pip install --quiet --compile-bytecode --link-mode copy --python venv -r requirements.txt
venv/bin/python -m compileall -q grader/bayeslab

# Fails the build, not a student, if anything is amiss. It also stores the solution's answers.
# The extra file makes it a stranger's work, which is not graded unless it can be confined.
trial="$(mktemp -d)"
trap 'rm -rf "$trial"' EXIT
cp solution/*.py "$trial"
echo "A trial run." > "$trial/note.txt"
XDG_CACHE_HOME="$home/cache" PYTHONPATH=grader venv/bin/python -P -m bayeslab grade "$trial" --kit .
