"""What runs beside student code. `checking/runner.py` is the trusted side that calls it.

protocol.py and wire.py say what may pass between the two. runtime.py serves each request.
local.py, with its watchdog, clock and console, is for a student's own machine.
"""
