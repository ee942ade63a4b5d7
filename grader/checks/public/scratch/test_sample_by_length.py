from probes.scratch import DRAWS, LOPSIDED, WELL_SEEDED, seeding, shares

SAMPLER = "sample_by_length"


def test_lengths_and_seed(student):
    """There is a document of each length, and the seed decides the draws."""
    samples = [("pos", ["fun", "fun"]), ("pos", []), ("pos", ["fun"])]
    student.agrees(SAMPLER, {"pos": 0.0}, {"pos": {"fun": 0.0}}, [2, 0, 1], 1, expected=samples)
    with student.unchanged():
        for seed in (0, 1):
            student.agrees(seeding, SAMPLER, (*LOPSIDED, [3] * 60), seed, expected=WELL_SEEDED)


def test_distribution(student):
    """Labels follow the priors, and each token is drawn on its own, from the document's class."""
    wanted = {"pos:": 0.8, "neg:": 0.2}
    student.agrees(shares, SAMPLER, (*LOPSIDED, [0] * DRAWS, 1), wanted, expected=wanted)
    wanted = {
        "pos: fun fun": 0.8 * 0.9 * 0.9,
        "pos: fun dull": 0.8 * 0.9 * 0.1,
        "pos: dull fun": 0.8 * 0.1 * 0.9,
        "pos: dull dull": 0.8 * 0.1 * 0.1,
        "neg: dull dull": 0.2,
    }
    student.agrees(shares, SAMPLER, (*LOPSIDED, [2] * DRAWS, 2), wanted, expected=wanted)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("sample_by_length")
