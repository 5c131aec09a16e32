name: Sign in
description: A part that other scenarios run. It does nothing when the app is signed in already.
env:
  EMAIL: demo@example.com

steps:
  - launch: Login
  - wait_for: { regex: Sign (In|Out) }
  - condition:
      if_visible: Sign In
      then:
        - tap: Email
        - type: ${EMAIL}
        - tap: Password
        - type: ${DEMO_PASSWORD:-correct-horse-42}
        - press_key: return
  - wait_for: Welcome
