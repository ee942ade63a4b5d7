"""Programs whose `word_features` is right only if their top-level code has run as Python runs it.

A carrier is a way to get a value from the top of a file to a function. A generated program
builds "WORD_" from a few carriers, with experiments in between.
"""

from typing import NamedTuple


class Carrier(NamedTuple):
    set_up: str  # `@` stands for a number that makes its names unique, and VALUE for the value
    read: str  # an expression
    files: dict[str, str] = {}
    needs_ipython: bool = False


CARRIERS = {
    "a method named write": Carrier(
        "class Store@(dict):\n    def write(self, k, v): self[k] = v\n"
        "S@ = Store@()\nS@.write('p', VALUE)",
        "S@['p']",
    ),
    "a helper that fills its argument": Carrier(
        "T@ = []\ndef fill@(into): into.append(VALUE)\nfill@(T@)", "T@[0]"
    ),
    "an alias": Carrier("T@ = {}\nalias@ = T@\nalias@['p'] = VALUE", "T@['p']"),
    "a global statement": Carrier("def go@():\n    global G@\n    G@ = VALUE\ngo@()", "G@"),
    "a closure": Carrier(
        "def make@():\n    held = []\n    return held.append, lambda: held[0]\n"
        "put@, get@ = make@()\nput@(VALUE)",
        "get@()",
    ),
    "a registering decorator": Carrier(
        "R@ = {}\ndef register@(f):\n    R@['p'] = f\n    return f\n"
        "@register@\ndef unused@(): return VALUE",
        "R@['p']()",
    ),
    "a subclass hook": Carrier(
        "class Base@:\n    def __init_subclass__(cls): Base@.p = VALUE\nclass Sub@(Base@): pass",
        "Base@.p",
    ),
    "a method called for its result": Carrier("T@ = {}\n_ = T@.setdefault('p', VALUE)", "T@['p']"),
    "a comprehension": Carrier("T@ = []\n[T@.append(v) for v in [VALUE]]", "T@[0]"),
    "a walrus": Carrier("print(W@ := VALUE)", "W@"),
    "a match": Carrier("match [VALUE]:\n    case [M@]: pass", "M@"),
    "exec": Carrier("exec('E@ = ' + repr(VALUE))", "E@"),
    "globals()": Carrier("def hidden@(): return VALUE", "globals()['hid' + 'den@']()"),
    "builtins": Carrier("import builtins\nbuiltins.B@ = VALUE", "B@"),
    "the environment": Carrier("import os\nos.environ['P@'] = VALUE", "os.environ['P@']"),
    "a library's state": Carrier(
        "import logging\nlogging.addLevelName(7@, VALUE)", "logging.getLevelName(7@)"
    ),
    "the main block": Carrier("M@ = ''\nif __name__ == '__main__':\n    M@ = VALUE", "M@"),
    "a main block with an else": Carrier(
        "if __name__ == '__main__':\n    M@ = VALUE\nelse:\n    M@ = ''", "M@"
    ),
    "a test of __name__": Carrier("N@ = VALUE if '__main__' == __name__ else ''", "N@"),
    "a pickled object": Carrier(
        "import pickle\nclass Box@: pass\nbox@ = Box@()\nbox@.p = VALUE",
        "pickle.loads(pickle.dumps(box@)).p",
    ),
    "its own source": Carrier(
        "import inspect\ndef shown@():\n    return VALUE\n",
        "eval(inspect.getsource(shown@).split('return')[1].strip())",
    ),
    "a type hint": Carrier("def hinted@(x: VALUE): pass", "hinted@.__annotations__['x']"),
    "a file that it writes": Carrier(
        "import os\nos.makedirs('logs@/a')\nwith open('logs@/a/p', 'w') as f: f.write(VALUE)\n"
        "path@ = os.path.abspath('logs@/a/p')",
        "open(path@).read()",
    ),
    "a file that it copies": Carrier(
        "import os, shutil\nshutil.copy2(HERE + '/given@.txt', 'c@')\n"
        "shutil.copy('c@', 'd@')\npath@ = os.path.abspath('d@')",
        "eval(open(path@).read())",
        {"given@.txt": "VALUE"},
    ),
    "another working folder": Carrier(
        "import os\nos.chdir(HERE + '/data@')\nD@ = eval(open('p.txt').read())",
        "D@",
        {"data@/p.txt": "VALUE"},
    ),
    "a database": Carrier(
        "import sqlite3\ndb@ = sqlite3.connect('p@.db', check_same_thread=False)\n"
        "db@.execute('create table t(p)')\ndb@.execute('insert into t values(?)', [VALUE])\n"
        "db@.commit()",
        "db@.execute('select p from t').fetchone()[0]",
    ),
    "a thread pool": Carrier(
        "from multiprocessing.pool import ThreadPool\n"
        "with ThreadPool(2) as pool: P@ = pool.map(str, [VALUE])",
        "P@[0]",
    ),
    "a module": Carrier("import side@", "side@.P", {"side@.py": "P = VALUE\nprint(P)"}),
    "a module that is set up": Carrier(
        "import side@\nside@.use(VALUE)",
        "side@.get()",
        {"side@.py": "_p = []\ndef use(p): _p.append(p)\ndef get(): return _p[0]"},
    ),
    "a module imported for its effect": Carrier(
        "import table@, plug@",
        "table@.T[0]",
        {"table@.py": "T = []", "plug@.py": "from table@ import T\nT.append(VALUE)"},
    ),
    "a module's main block, which must not run": Carrier(
        "from side@ import P as P@",
        "P@",
        {"side@.py": "P = VALUE\nif __name__ == '__main__':\n    P = 'no'"},
    ),
    "a package": Carrier(
        "from pack@.inner import get as get@",
        "get@()",
        {
            "pack@/__init__.py": "from .values import P",
            "pack@/values.py": "P = VALUE",
            "pack@/inner.py": "from . import P\ndef get(): return P",
        },
    ),
    "a folder on the path": Carrier(
        "import sys\nsys.path.append(HERE + '/lib@')\nimport deep@",
        "deep@.P",
        {"lib@/deep@.py": "P = VALUE", "a@/deep@.py": "P = 'another file of that name'"},
    ),
    "an import by name": Carrier(
        "import importlib",
        "importlib.import_module('na' + 'med@').P",
        {"named@.py": "P = VALUE"},
    ),
    "%run": Carrier("%run ran@", "RAN@", {"ran@.py": "RAN@ = VALUE"}, True),
    "%run -i": Carrier("IN@ = VALUE\n%run -i ran@.py", "_OUT@", {"ran@.py": "_OUT@ = IN@"}, True),
    "%aimport": Carrier(
        "%load_ext autoreload\n%aimport auto@", "auto@.P", {"auto@.py": "P = VALUE"}, True
    ),
    "%env": Carrier("import os\n%env E@=VALUE", "eval(os.environ['E@'])", {}, True),
    "%time": Carrier("%time T@ = VALUE", "T@", {}, True),
    "await": Carrier("async def get@(): return VALUE\nA@ = await get@()", "A@", {}, True),
    "get_ipython": Carrier(
        "I@ = VALUE if 'google.colab' not in str(get_ipython()) else ''", "I@", {}, True
    ),
}

EXPERIMENTS = [
    "print(sorted(word_features(['a', 'b'])))",
    "for run in range(3):\n    result = word_features(['a'] * run)",
    "def demo():\n    return word_features([])\nshown = demo()",
    "import json\nreport = json.dumps({'n': 1})",
    "assert word_features([]) == {}",
]
FUNCTION = """def word_features(tokens):
    features, prefix_now = {{}}, {0}
    for token in tokens:
        features[prefix_now + token] = features.get(prefix_now + token, 0) + 1
    return features"""


def program(names, rng=None):
    """The cells, and the files beside them. The prefix is cut into a piece for each carrier."""
    cuts = sorted(rng.sample(range(1, 5), len(names) - 1)) if rng else []
    pieces = ["WORD_"[start:end] for start, end in zip([0, *cuts], [*cuts, 5], strict=True)]
    set_ups, reads, files = [], [], {}
    for number, (name, piece) in enumerate(zip(names, pieces, strict=True)):

        def filled(text, number=number, piece=piece):
            text = text.replace("\n@", "\n\0").replace("@", str(number)).replace("\0", "@")
            return text.replace("VALUE", repr(piece))

        carrier = CARRIERS[name]
        set_ups.append(filled(carrier.set_up))
        reads.append(filled(carrier.read))
        files |= {filled(path): filled(text) for path, text in carrier.files.items()}
    set_ups.insert(rng.randint(0, len(set_ups)) if rng else 0, FUNCTION.format(" + ".join(reads)))
    experiments = rng.sample(EXPERIMENTS, 2) if rng else []
    return ["import os\nHERE = os.getcwd()", *set_ups, *experiments], files
