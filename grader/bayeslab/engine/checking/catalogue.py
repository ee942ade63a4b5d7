"""The wrong and right variants of the solution, from grader/mistakes/PART.toml."""

import msgspec

from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Mistake
from bayeslab.engine.settings import StrictTable, read_toml


class Variant(StrictTable):
    """The solution with some text replaced or added."""

    edits: list[tuple[str, str]] = []  # old text, which must occur once, and new text
    code: str = ""  # added at the end, where a definition replaces the solution's


class Right(Variant, kw_only=True):
    id: str


class Wrong(Right, kw_only=True):
    tasks: list[str]  # where it may lose points; the first is where it is recognised
    title: str
    lesson: str
    reread: str
    skips_work: bool = False  # as another model does. It then gets no cap, and nothing is forgiven
    also: list[Variant] = []  # other forms of the mistake, which behave differently

    @property
    def forms(self) -> list[Variant]:
        return [self, *self.also]

    @property
    def mistake(self) -> Mistake:
        return Mistake(self.id, self.title, " ".join(self.lesson.split()), self.reread)


class Catalogue(StrictTable):
    wrong: list[Wrong] = []
    right: list[Right] = []


def read_catalogue(kit: Kit, part: str) -> Catalogue:
    path = kit.catalogue_file(part)
    try:
        catalogue = msgspec.convert(read_toml(path) if path.exists() else {}, Catalogue)
    except msgspec.ValidationError as error:
        raise UsageError(f"{path}: {error}") from None
    for wrong in catalogue.wrong:
        if not wrong.tasks or set(wrong.tasks) - set(kit.settings.part[part].tasks):
            raise UsageError(f"{path}: {wrong.id}: `tasks` must name tasks of {part}")
    catalogue.wrong = [wrong for wrong in catalogue.wrong if wrong.tasks[0] in kit.tasks]
    for wrong in catalogue.wrong:
        wrong.tasks = [task for task in wrong.tasks if task in kit.tasks]
    return catalogue


def source_of(variant: Variant, name: str, kit: Kit, part: str) -> bytes:
    source = kit.solution(part)
    for old, new in variant.edits:
        if (times := source.count(old)) != 1:
            raise UsageError(f"{name}: solution/{part}.py holds {old!r} {times} times, not once")
        source = source.replace(old, new)
    return f"{source}\n\n{variant.code}".encode()
