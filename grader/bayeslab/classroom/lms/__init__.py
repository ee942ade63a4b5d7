"""A module for each learning management system (LMS), with all that is known of it.

To add one, write a subclass of `base.Lms` in a file of its own, and list it here.
"""

from bayeslab.classroom.lms.base import Lms
from bayeslab.classroom.lms.blackboard import Blackboard
from bayeslab.classroom.lms.brightspace import Brightspace
from bayeslab.classroom.lms.canvas import Canvas
from bayeslab.classroom.lms.folder import Folder
from bayeslab.classroom.lms.gradescope import Gradescope
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.classroom.lms.moodle import Moodle

FOLDER = Folder()
# They are tried in this order, so those with the loosest patterns come last.
SYSTEMS: list[Lms] = [Moodle(), Blackboard(), Brightspace(), Gradescope(), Canvas(), FOLDER]


def system_of(work: HandIn) -> Lms:
    return next(lms for lms in SYSTEMS if lms.name == work.lms)
