# For grading on macOS or Windows. The image holds the solution: keep it private.
FROM python:3.15-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
COPY . /tmp/bayeslab
RUN pip install --no-cache-dir -c /tmp/bayeslab/constraints.txt /tmp/bayeslab && rm -rf /tmp/bayeslab
WORKDIR /work

# An edited kit is mounted at /kit. Landlock cannot let student code read a folder that Docker
# Desktop mounts, so the commands that run such code get a copy. The others may write to the kit.
ENTRYPOINT ["sh", "-ec", "\
if [ -d /kit ]; then \
  export BAYESLAB_KIT=/kit; \
  case $1 in grade | grade-class | verify | release) \
    export BAYESLAB_KIT=/tmp/kit; \
    mkdir /tmp/kit; \
    tar -c -C /kit --exclude=./.git --exclude=./.venv . | tar -x -C /tmp/kit; \
  esac; \
fi; \
exec bayeslab \"$@\"", "bayeslab"]
