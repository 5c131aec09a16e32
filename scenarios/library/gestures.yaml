name: Every gesture
app: Playground
description: Double tap, long press, drag, draw, swipe and clear a field.
tags: [library, gestures]

steps:
  - launch: Playground
  - tap: Double Tap
  - double_tap: Tap twice
  - assert_visible: "Double taps: 1"
  - back

  - tap: Long Press
  - long_press: Hold me
  - tap: Rename
  - assert_visible: You chose Rename
  - back

  - tap: Drag and Drop
  - drag: { from: Parcel, to: Basket }
  - assert_visible: Delivered
  - back

  - tap: Drawing Pad
  - wait_for: Nothing yet
  - draw:
      path: [[0.25, 0.6], [0.45, 0.72], [0.78, 0.45]]
  - assert_visible: "Strokes: 1"
  - screenshot: drawing
  - back

  - tap: Carousel
  - wait_for: Mountains
  - swipe: left
  - assert_visible: Slide 2 of 3
  - back

  - tap: Text Field
  - tap: Old draft
  - clear_text
  - assert_visible: Field is empty
