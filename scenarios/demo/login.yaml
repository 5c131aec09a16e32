name: Sign in and out
app: Login
description: Sign in with a password that stays out of every report, then sign out for the next run.
tags: [demo, secrets]

steps:
  - launch: Login
  - tap: Email
  - type: demo@example.com
  - tap: Password
  - type: ${DEMO_PASSWORD:-correct-horse-42}
  - tap: Sign In
  - wait_for: Welcome
  - assert_visible: demo@example.com
  - screenshot: signed-in
  - tap: Sign Out
  - tap: Confirm
  - wait_for: Sign In
  - home
