"""A student's notebook, in a real kernel."""

import shutil
import sys
import zipfile
from types import SimpleNamespace

import nbformat
import pytest

from support import edit, run, write

MEAN = "def mean(numbers):\n    return total(numbers) / len(numbers)"
TOTAL = "def total(numbers):\n    return sum(numbers)"
GAP = "def mean_gap(numbers):\n    return mean([abs(n - mean(numbers)) for n in numbers])"
ENDLESS = """
def mean(numbers):
    while True:
        try:
            while True:
                kept[0] += 1
                if kept[0] == 5:
                    print("begun")
        except:
            pass
"""


class Notebook:
    def __init__(self, folder):
        self.path = folder / "first.ipynb"
        self.book = nbformat.read(self.path, 4)
        self.code = [cell for cell in self.book.cells if cell.cell_type == "code"]
        pytest.importorskip("ipykernel")
        kernels = pytest.importorskip("jupyter_client.manager")
        self.manager, self.client = kernels.start_new_kernel(cwd=folder)

    def run(self, source, typed=None, on_print=None, status="ok"):
        """What the cell shows: its text, and its HTML."""
        shown = SimpleNamespace(text="", html="")

        def keep(message):
            content, data = message["content"], message["content"].get("data", {})
            shown.text += content.get("text", "") + data.get("text/plain", "")
            shown.text += "\n".join(content.get("traceback", []))
            shown.html += data.get("text/html", "")
            if on_print and "begun" in content.get("text", ""):
                on_print()

        reply = self.client.execute_interactive(
            source,
            output_hook=keep,
            allow_stdin=typed is not None,
            stdin_hook=lambda _: self.client.input(typed.pop(0)),
            stop_on_error=False,
            timeout=120,
        )
        assert reply["content"]["status"] == status, shown.text
        return shown

    def run_all(self):
        return [self.run(cell.source).text for cell in self.code]

    def fill(self, name, source):
        next(cell for cell in self.code if cell.source.startswith(f"def {name}(")).source = source

    def save(self):
        nbformat.write(self.book, self.path)


@pytest.fixture
def notebook(folder):
    yield (opened := Notebook(folder))
    opened.client.stop_channels()
    opened.manager.shutdown_kernel(now=True)


def test_run_all_is_calm_from_the_untouched_notebook_to_the_finished_one(notebook):
    *_, first, second, last = notebook.run_all()
    assert first == "This experiment waits for mean_gap, which is not written yet."
    assert "needs gap from an earlier one" in second
    assert "first.ipynb, as saved: 0/8" in last and "Next task: mean " in last
    assert "differ" not in last

    notebook.fill("mean", MEAN)
    notebook.fill("mean_gap", GAP)
    shown = notebook.run_all()
    assert "stopped at cell [10], line 2, with NameError" in shown[-3]
    assert "raised at: cell [10], line 2: return total(" in shown[2]
    assert shown[4].startswith("mean_gap: 0/4") and "waits for mean" in shown[4]
    assert "0/8 public points" in shown[-1] and "differ in mean, mean_gap" in shown[-1]

    notebook.fill("mean", f"{TOTAL}\n\n{MEAN}")
    next(c for c in notebook.book.cells if "Your answer" in c.source).source += " Because."
    notebook.save()
    *_, second, last = notebook.run_all()
    assert second == "'twice the gap is 4.0'"
    assert "8/8 public points" in last and "Hand in first.ipynb." in last
    assert "differ" not in last and "blank" not in last


def test_the_last_cell_is_not_fooled_by_the_kernels_leftovers(notebook, folder):
    notebook.run(notebook.code[0].source)
    notebook.run(TOTAL)
    notebook.fill("mean", f"{TOTAL.replace('total', 'add_up')}\n\n{MEAN}")
    notebook.fill("mean_gap", f"{GAP}\n\nimport tools\ncheck('mean', debug=False)")
    write(folder, {"tools.py": "", "first.py": f"{TOTAL}\n{MEAN}\n{GAP}"})
    notebook.save()
    shown = notebook.run_all()
    assert "4/4 public points" in shown[2] and "0/8 public points" in shown[-1]
    assert "differ in total." in shown[-1] and "Hand in first.ipynb, tools.py" in shown[-1]
    notebook.fill("mean_gap", f"{GAP}\n\n{MEAN.replace('total', 'add_up')}")
    notebook.save()
    last = notebook.run_all()[-1]
    assert "8/8 public points" in last and "differ" not in last
    notebook.path.unlink()
    last = notebook.run(notebook.code[-1].source).text
    assert "8/8 public points" in last and "No saved file" in last


def test_check_reports_and_debugs(notebook, folder):
    notebook.run(f"{notebook.code[0].source}\nkept = [0]")
    assert notebook.run('check("maen")').text.endswith('to check. Did you mean "mean"?\n')

    write(folder, {"data/n.txt": "<b>$1$"})
    notebook.run("def mean(numbers):\n    open('log', 'w')\n    return open('data/n.txt').read()")
    shown = notebook.run('check("mean")')
    assert "&lt;b&gt;$1$" in shown.html and "<b>$" not in shown.html
    assert 'rerun:    check("mean.whole")' in shown.text and not (folder / "log").exists()
    assert "[1, 2]\n" in notebook.run('check("mean.fraction", debug=True)', ["p numbers", "c"]).text

    notebook.run("def mean(numbers):\n    breakpoint()\n    return sum(numbers) / len(numbers)")
    assert "4/4 public points" in notebook.run('check("mean.whole")', ["c"]).text
    assert "4/4 public points" in notebook.run('check("mean")').text

    notebook.run(ENDLESS)
    assert "mean was stopped at cell [" in notebook.run('check("mean")').text


def test_stop_ends_an_endless_loop_and_keeps_the_variables(notebook, folder):
    edit(folder / "checks/assignment.toml", "check_seconds = 0.4", "check_seconds = 999")
    notebook.run(f"{notebook.code[0].source}\nkept = [0]\n{ENDLESS}")
    stop = notebook.manager.interrupt_kernel
    shown = notebook.run('check("mean.whole")', on_print=stop, status="error")
    assert "Your code was stopped at cell [1]" in shown.text and "Traceback" not in shown.text
    still = "import time; n = kept[0]; time.sleep(0.2); print(n == kept[0] > 0, os.getcwd())"
    assert notebook.run(still).text == f"True {folder}\n"


COLAB = """
import json, sys, types
sys.modules["google.colab"] = types.ModuleType("colab")
pip = lambda magic, line: print(magic, open(line.split()[-1]).read().split()[0][:6])
get_ipython = lambda: types.SimpleNamespace(run_line_magic=pip)
for _ in range(2):
    exec(sys.argv[1])
def mean(numbers): return sum(numbers) / len(numbers)
hand_in("first")
"""


@pytest.mark.parametrize("form", ["zip", "unpacked", "folder", "zipped folder", "zip in a zip", ""])
def test_the_first_cell_finds_the_files_on_colab(tiny_release, tmp_path, form):
    archive = tiny_release.with_suffix(".zip")
    write(tmp_path, {"broken.zip": "PK", "first.py": "# mine"})
    write(tmp_path / "other.zip", {"notes.txt": ""})
    if form == "zip":
        shutil.copy(archive, tmp_path / "hw (1).zip")
    elif form in ("unpacked", "folder"):
        with zipfile.ZipFile(archive) as packed:
            names = set(packed.namelist()) - {"first.py"}
            packed.extractall(tmp_path / ("drive/MyDrive/hw" if form == "folder" else ""), names)
    elif form == "zipped folder":
        shutil.make_archive(tmp_path / "again", "zip", tiny_release.parent, "hw")
    elif form:
        write(tmp_path / "outer.zip", {"week 1/hw.zip": archive.read_bytes()})
    cell = next(c for c in nbformat.read(tiny_release / "first.ipynb", 4).cells if "outputs" in c)
    done = run(sys.executable, "-c", COLAB, cell.source, cwd=tmp_path, status=0 if form else 1)
    assert (tmp_path / "first.py").read_text() == "# mine"
    if form:
        assert done.stdout.count("pip beauti") == 2 and "4/8 public points" in done.stdout
        assert "Download .ipynb" in done.stdout
    else:
        assert done.stderr.startswith("Upload the homework's zip")


def test_a_script_user_runs_the_experiments(folder):
    command = [sys.executable, "-m", "bayeslab.experiments", "first"]
    assert "waits for mean_gap" in run(*command, cwd=folder).stdout
    write(folder, {"mine.py": f"{TOTAL}\n{MEAN}\n{GAP}\nif __name__ == '__main__': 1 / 0"})
    assert "twice the gap is 4.0" in run(*command, "mine.py", cwd=folder).stdout
