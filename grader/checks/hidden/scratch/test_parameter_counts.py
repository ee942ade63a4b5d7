from probes.numeric import answer


def test_full_joint(student):
    """The count without the independence assumption.

    How many different sets of words are there? Each class has one distribution over them, and
    the prior is one more. Every distribution sums to 1.
    """
    student.agrees(answer, "parameters_full_joint")


def test_bernoulli(student):
    """The count for Bernoulli Naive Bayes.

    How many coins are there, and how many numbers does it take to describe one? Add the prior.
    """
    student.agrees(answer, "parameters_bernoulli")


def test_multinomial(student):
    """The count for multinomial Naive Bayes.

    Each class rolls one die with a face for each word. The prior is another die.
    """
    student.agrees(answer, "parameters_multinomial")
