HA, SAID = {"ha": 3}, {"said": 3}
J, N = "joke", "news"


def test_order(student):
    """The guesses come in the order of the bags, however the groups lie and are numbered."""
    with student.unchanged():
        bags, labels = [HA, SAID, HA, SAID], [J, N, J, N]
        student.agrees("guess_by_group", bags, labels, [0, 0, 1, 1], expected=labels)
        bags, labels = [HA, HA, SAID, SAID], [J, J, N, N]
        student.agrees("guess_by_group", bags, labels, [0, 1, 0, 1], expected=labels)
    bags, labels = [HA, SAID, SAID, HA], [J, N, N, J]
    student.agrees("guess_by_group", bags, labels, [7, 7, 3, 3], expected=labels)


def test_held_out(student):
    """Nothing of a bag's own group is trained on, so a word that only it has is no help."""
    bags, labels = [HA, SAID, {"ha": 1, "bob": 9}, SAID, HA], [J, N, N, N, J]
    student.agrees("guess_by_group", bags, labels, [0, 0, 1, 2, 2], expected=[J, N, J, N, J])
    bags = [HA, SAID, {"ha": 1, "bob": 9}, {"bob": 9, "ha": 1}, SAID, HA]
    labels, groups = [J, N, N, N, N, J], [0, 0, 1, 1, 2, 2]
    student.agrees("guess_by_group", bags, labels, groups, expected=[J, N, J, J, N, J])


def test_all_other_groups(student):
    """The model is trained on all other groups together."""
    pun = {"pun": 3}
    bags, labels = [HA, pun, SAID, HA, SAID, pun, SAID], [J, "blog", N, J, N, "blog", N]
    student.agrees("guess_by_group", bags, labels, [0, 0, 0, 1, 1, 2, 2], expected=labels)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("guess_by_group")
