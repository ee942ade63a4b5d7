#!/usr/bin/env bash
# Follows the student's README with Windows's Python under Wine, then runs tests/student there.
# It is not part of CI. It needs wine, micromamba, uv and an installed bayeslab, and about 2 GB.
#
#     tests/student/on_windows.sh WORK_FOLDER [pytest's arguments]
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(realpath -m "$1")
shift
mkdir -p "$work" && cd "$work"

# Wine's own C runtime lacks functions that NumPy calls, so Python's copy is used.
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES=ucrtbase=n,b
export PIP_NO_INDEX=1 PIP_FIND_LINKS=Z:$work/wheels PIP_DISABLE_PIP_VERSION_CHECK=1
windows=(--python-platform windows --python-version 3.15)

[ -d py ] || micromamba create -y -q -p "$work/py" --platform win-64 -c conda-forge python=3.15
rm -f py/DLLs/_wmi.pyd  # it hangs under Wine, and Python does without it
[ -d prefix ] || wine winecfg -v win10
export WINEPATH="Z:$work/py;Z:$work/py/Library/bin"

# Runs the lines in the Command Prompt, in the homework's folder, and looks for the last argument.
expect() {
  printf '%s\r\n' "@echo off" "chcp 1252 >nul" "${@:1:$#-1}" >"$work/commands.bat"
  (cd "$work/my homework" && wine cmd /c "Z:$work/commands.bat" 2>&1 </dev/null | cat >"$work/said") || true
  grep -aF -- "${!#}" "$work/said" || { cat "$work/said"; exit 1; }
}

rm -rf release release.zip .bayeslab-files "my homework"
bayeslab release student --parts core,bpe --out release
python3 -m zipfile -e release.zip "my homework"
# Wine is kept off the network: pip finds the wheels in a folder.
uv pip compile -q "${windows[@]}" -c "$root/constraints.txt" release/requirements.txt -o pins.txt
PIP_NO_INDEX= PIP_FIND_LINKS= uv tool run -q pip download --no-deps -r pins.txt -d wheels \
  --platform win_amd64 --python-version 3.15 -qq

activate='call .venv\Scripts\activate'
expect "python -m venv .venv" "$activate" "pip install -r requirements.txt" pytest "So far: 0/"
cp "$root/solution/bpe.py" "my homework"
sed 's/^def word_features.*/&\n    print("я", end="") if len(tokens) < 9 else None/' \
  "$root/solution/core.py" >"my homework/core.py"
expect "$activate" "pytest core.py" "38/38 public points"
expect "$activate" "pytest -s -k word_features" '\u044f'
expect "$activate" "python -m bayeslab.experiments bpe" 'Open plots\bpe-4.svg'

# The kit's own tests of this side also run `init` and `release` there.
uv pip install -q "${windows[@]}" -c "$root/constraints.txt" --target py/Lib/site-packages \
  --reinstall-package bayeslab "$root" hypothesis ipykernel
# Later versions need a DLL that Wine 8 lacks.
uv pip install -q "${windows[@]}" --target py/Lib/site-packages "rpds-py<0.19"
cd "$root"
wine python -m pytest -p no:cacheprovider -o addopts=--import-mode=importlib tests/student "$@" 2>&1 </dev/null | cat
