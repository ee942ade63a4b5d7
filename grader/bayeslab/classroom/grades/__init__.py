"""From each Result and the Decisions to a FinalGrade."""
