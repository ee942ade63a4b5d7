"""What was handed in: which files count, and which of their statements run.

    files.py        a folder or an archive  ->  a Submission: bytes, by path
    reader.py       a Submission            ->  a Reading, by way of the next three
    cells.py        a file's bytes          ->  Cells of text
    statements.py   a cell                  ->  top-level statements, and the names in each
    modules.py      a file's statements     ->  a Module, in which a name can be looked up
    reading.py      the Reading: which statements run
    remarks.py      what a student and the instructor are told of it

The other files each help one of these. No student code runs here.
"""
