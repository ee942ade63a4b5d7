"""From a submission's files to a Result. Students get this folder whole."""
