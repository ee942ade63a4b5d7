"""What was handed in: which files count, and which of their statements run.

    files.py        a folder or an archive  ->  a Submission: bytes, by path
    cells.py        a file's bytes          ->  Cells of text
    statements.py   a cell                  ->  top-level statements, and the names in each
    modules.py      a file's statements     ->  a Module, in which a name can be looked up
    code.py         a Submission            ->  Code: its modules, the likeliest first
    readings.py     Code                    ->  a Reading: the statements to run

The other files each help one of these. No student code runs here.
"""
