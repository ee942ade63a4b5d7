# For grading on macOS or Windows. The image holds the solution: keep it private.
FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
COPY . /tmp/bayeslab
RUN pip install --no-cache-dir -c /tmp/bayeslab/constraints.txt /tmp/bayeslab && rm -rf /tmp/bayeslab
WORKDIR /work
ENTRYPOINT ["bayeslab"]
