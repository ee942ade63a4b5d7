public-checks:
  image: python:3.15-slim
  timeout: 15 minutes
  before_script:
    - python -m pip install -r requirements.txt
  script:
    - python -m pytest --platform gitlab
  artifacts:
    when: always
    reports:
      junit: report.xml
