"""Making, editing, proving and releasing a kit. Each command starts in the first file named.

init       new_kit, homework
starter    derived, starter, stubs, chapter, chapter_text, task_sections, figures
corpus     own_corpus, labelled_texts
verify     verify, trials, reach, proofs, release_trial
release    release, student_release, staff_release, audit, handout, plots, requirements, bundle
upgrade    upgrade, format_1, old_imports, newer_homework, merge
"""
