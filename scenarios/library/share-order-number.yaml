name: Share an order number
description: Read a value in one app and type it in another.
tags: [library, flow]

steps:
  - launch: Shop
  - tap: { text: Add, right_of: Desk Lamp }
  - tap: Cart
  - tap: Checkout
  - tap: Place Order
  - wait_for: Thank you
  - remember: { as: order, pattern: '\d{5}' }
  - launch: Messages
  - tap: Family
  - tap: Text Message
  - type: Lamp ordered, number {order}
  - press_key: return
  - wait_for: Delivered
  - assert_visible: number {order}
