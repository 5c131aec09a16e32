name: Reuse a sign-in
app: Login
description: Run a shared part with a variable, and clean up whatever happens.
tags: [library, flow]

steps:
  - run:
      file: parts/sign-in.yaml
      env:
        EMAIL: tester@example.com
  - assert_visible: tester@example.com

after:
  - condition:
      if_visible: Sign Out
      then:
        - tap: Sign Out
        - tap: Confirm
        - wait_for: Sign In
