"""Confined processes for student code.

In the command        sandbox.py decides who may run, once canary.py has proved the confinement
In a worker           child.py holds one process to its limits
In the fork server    fork_server.py starts it, and fork_server_main.py is its loop
In a child            confine.py shuts it in, and refusals.py tells what it tried
"""
