name: Time a slow screen
app: Playground
description: Fail when a report takes more than five seconds to load.
tags: [library, timing]

steps:
  - launch: Playground
  - tap: Slow Loader
  - measure:
      name: report
      tap: Fetch report
      until: Report ready
      max: 5
  - assert_not_visible: Loading
