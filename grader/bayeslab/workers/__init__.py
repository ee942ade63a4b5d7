"""The pool that grades: `pool` starts a `worker` on each core, and `cluster` does so on Dask."""
