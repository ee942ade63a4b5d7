def answer(student, name):
    return student.value(name)


def test_vocabulary_size(student):
    """bpe_vocabulary_size is right.

    List the kinds of symbol that spelling a word gives. What does a merge add, and take away?
    """
    student.agrees(answer, "bpe_vocabulary_size")


def test_text_length(student):
    """bpe_text_length is right.

    Write out each word after the merge. Is a pair merged as often as it was counted?
    """
    student.agrees(answer, "bpe_text_length")
