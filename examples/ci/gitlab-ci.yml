# Copy to .gitlab-ci.yml. Four jobs share the suite in a browser, and a last job joins their reports.
# For phones, use a runner that has them and change --device.
default:
  image: node:22-bookworm
  before_script:
    - npm ci

shard:
  stage: test
  parallel: 4
  timeout: 45m
  script:
    - apt-get update && apt-get install -y chromium
    - npx mirroir test --device "web:$APP_URL" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --retries 1 --json "mirroir-test-results/shard-$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths:
      - mirroir-test-results

report:
  stage: .post
  when: always
  script:
    - npx mirroir merge-reports mirroir-test-results/shard-*.json --junit junit.xml --html report.html
  artifacts:
    when: always
    paths:
      - report.html
    reports:
      junit: junit.xml
