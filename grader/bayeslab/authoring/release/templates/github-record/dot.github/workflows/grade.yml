# For a PRIVATE repository: it holds the solution, and its logs and artifacts hold grades.
name: Grade of record
on:
  workflow_dispatch:
  # To start at the deadline, give it here in UTC:
  # schedule:
  #   - cron: "59 23 14 9 *"
permissions: {}
concurrency: grade-of-record
jobs:
  record: # has the token, and runs no student code
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # the newest commit, so that a rerun sees the first run's record
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install
        run: python -m pip install -r kit/requirements.txt
      - name: Record and fetch each student's commit
        env:
          STUDENT_REPOS_TOKEN: ${{ secrets.STUDENT_REPOS_TOKEN }}
        run: PYTHONPATH=kit/grader python -m bayeslab.classroom.repositories
      - name: Keep the record
        if: always() # or the run after a failed one would accept later work
        run: |
          if [ ! -f submissions.zip ]; then
            [ -f commits.csv ] || printf 'repository,commit,recorded' > commits.csv
            printf '\n*,,%s\n' "$(date -u +%FT%TZ)" >> commits.csv
          fi
          git add commits.csv
          git diff --cached --quiet && exit 0
          git config user.name bayeslab
          git config user.email bayeslab@localhost
          git commit -m "Record commits"
          for pause in 0 5 30; do
            sleep "$pause"
            git pull --rebase && git push && exit 0
          done
          echo "::error::Commit commits.csv from the artifact 'commits' before you run this again."
          exit 1
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: commits
          path: commits.csv
          overwrite: true
      - uses: actions/upload-artifact@v7
        with:
          name: submissions
          path: submissions.zip
  grade: # runs student code, confined, on a machine that never had the token
    needs: record
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: actions/download-artifact@v8
        with:
          name: submissions
      - name: Install
        run: python -m pip install -r kit/requirements.txt
      - name: Grade
        run: |
          mkdir -p graded
          find . -maxdepth 1 -name 'overrides.*' -exec cp {} graded/ ';'
          PYTHONPATH=kit/grader python -m bayeslab grade-class submissions.zip --out graded
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: graded
          path: graded
