name: Browse Settings
app: Settings
description: Read the model name, then scroll to a row near the end of a long list.
tags: [demo, scrolling]

steps:
  - launch: Settings
  - tap: General
  - tap: About
  - assert_visible: Model Name
  - screenshot: about
  - home
  - launch: Settings
  - scroll_to: { text: Developer, max_scrolls: 20 }
  - assert_not_visible: Airplane Mode
  - tap: Developer
  - assert_visible: Show Touches
  - home
