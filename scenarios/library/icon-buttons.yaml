name: Tap buttons that have no label
app: Playground
description: Find an icon by its picture, and tap a point on the screen.
tags: [library, targets]

steps:
  - launch: Playground
  - tap: Icon Buttons
  - tap: { image: images/star.png }
  - assert_visible: Starred
  # Points are fractions of the screen, so this one holds only on an upright phone.
  - tap: { point: [0.25, 0.28] }
  - assert_visible: Liked
