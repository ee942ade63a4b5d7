from probes.scratch import DRAWS, OTHER, STOPPING, WELL_SEEDED, seeding, shares

SAMPLER = "sample_until_stop"


def test_count_and_seed(student):
    """There are `count` documents, the seed decides them, and the model stays unchanged."""
    model = {"pos": 0.0}, {"pos": {".": 0.0}}
    student.agrees(SAMPLER, *model, ".", 1, 1, expected=[("pos", [])])
    student.agrees(SAMPLER, *model, ".", 0, 1, expected=[])
    with student.unchanged():
        for seed in (0, 1):
            student.agrees(seeding, SAMPLER, (*STOPPING, "END", 60), seed, expected=WELL_SEEDED)


def test_distribution(student):
    """A document comes up with the probability of its class, its words and then the stop word."""
    wanted = {
        "pos:": 0.8 * 0.3,
        "pos: fun": 0.8 * 0.7 * 0.3,
        "neg:": 0.2 * 0.8,
        "neg: dull": 0.2 * 0.2 * 0.8,
        OTHER: 0.8 * 0.7**2 + 0.2 * 0.2**2,
    }
    student.agrees(shares, SAMPLER, (*STOPPING, "END", DRAWS, 1), wanted, expected=wanted)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("sample_until_stop")
