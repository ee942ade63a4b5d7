"""One function per command. Each imports only what it needs, and returns the exit status."""

import os
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor

import msgspec

from bayeslab.grading.pool import Graders, cores
from bayeslab.kit import Kit
from bayeslab.reports import terminal
from bayeslab.storage import write_atomically
from bayeslab.submission.files import read_path, require_readable


def grade(options: Namespace) -> int:
    kit = Kit.open(options.kit, options.parts)
    for path in options.paths:
        require_readable(path)
    jobs = min(options.jobs or cores(), len(options.paths))
    private = [*options.paths, *filter(None, [options.out])]
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    status = 0
    threads = ThreadPoolExecutor(jobs)
    with Graders(kit, jobs, sandbox=not options.no_sandbox, private=private) as graders:
        results = threads.map(lambda path: graders.grade(read_path(path)), options.paths)
        for number, full in enumerate(results):
            result = full if options.instructor else full.for_student()
            if options.json:
                sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
            else:
                print("\n" * bool(number) + terminal.render(result, colour=colour))
            sys.stdout.flush()
            if full.fault:
                print(terminal.inert(f"bayeslab: {full.fault}"), file=sys.stderr)
                status = 3
            elif options.fail_under is not None and (full.score or 0) < options.fail_under:
                status = max(status, 1)
    return status


def verify(options: Namespace) -> int:
    from bayeslab.verify import verify_part

    def say(line: str) -> None:
        print(terminal.inert(line), flush=True)

    kit = Kit.open(options.kit, options.parts)
    kits = [Kit.open(kit.root, part) for part in kit.parts]
    verified = [verify_part(one, options.jobs or cores(), say) for one in kits]
    return 0 if all(verified) else 1


def starter(options: Namespace) -> int:
    from bayeslab.release.starter import derived_files

    kit = Kit.open(options.kit, options.parts or "all")
    (kit.root / "starter").mkdir(exist_ok=True)
    for name, text in derived_files(kit).items():
        write_atomically(kit.root / name, text.encode())
        print(kit.root / name)
    return 0
