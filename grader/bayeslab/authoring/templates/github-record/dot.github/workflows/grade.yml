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
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install
        run: python -m pip install -r kit/requirements.txt
      - name: Record and fetch each student's commit
        env:
          STUDENT_REPOS_TOKEN: ${{ secrets.STUDENT_REPOS_TOKEN }}
        run: PYTHONPATH=kit/grader python -m bayeslab.classroom.repositories
      - name: Keep the record
        run: |
          git add commits.csv
          git diff --cached --quiet || {
            git -c user.name=bayeslab -c user.email=bayeslab@localhost commit -m "Record commits"
            git push
          }
      - uses: actions/upload-artifact@v4
        with:
          name: submissions
          path: submissions.zip
  grade: # runs student code, confined, on a machine that never had the token
    needs: record
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: submissions
      - name: Install
        run: python -m pip install -r kit/requirements.txt
      - name: Grade
        run: |
          mkdir -p graded
          if [ -f overrides.csv ]; then cp overrides.csv graded/; fi
          PYTHONPATH=kit/grader python -m bayeslab grade-class submissions.zip --out graded
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: graded
          path: graded
