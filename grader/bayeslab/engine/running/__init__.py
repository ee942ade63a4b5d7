"""Running student code in one place, and calling it from another.

The trusted side          session.py, history.py
Between the two           protocol.py, wire.py
Beside student code       runtime.py, loader.py, shell.py, watching.py, errors.py
On a student's machine    local.py, with watchdog.py, clock.py, timer.py and console.py
"""
