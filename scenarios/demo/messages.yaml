name: Send a message
app: Messages
description: Send a message, see it delivered, then delete it for the next run.
tags: [demo, typing]

steps:
  - launch: Messages
  - tap: Book Club
  - tap: Text Message
  - type: See you at seven
  - press_key: return
  - wait_for: Delivered
  - assert_visible: See you at seven
  - screenshot: sent
  - tap: Clear
  - tap: Delete
  - assert_not_visible: See you at seven
  - home
