name: Fill and empty the cart
app: Shop
description: Repeat a number of times, then for as long as a label shows.
tags: [library, flow]

steps:
  - launch: Shop
  - repeat:
      times: 3
      steps:
        - tap: { text: Add, right_of: Coffee Mug }
  - tap: Cart
  - wait_for: $36.00
  - repeat:
      while_visible: Remove
      max: 10
      steps:
        - tap: Remove
  - assert_visible: Your cart is empty
