from probes.numeric import answer


def test_vocabulary_size(student):
    """The size of the subword vocabulary.

    List the kinds of symbol that spelling a word gives. What does a merge add, and take away?
    """
    student.agrees(answer, "bpe_vocabulary_size")


def test_text_length(student):
    """The length of the text after the first merge.

    Write out each word after the merge. Is a pair merged as often as it was counted?
    """
    student.agrees(answer, "bpe_text_length")
