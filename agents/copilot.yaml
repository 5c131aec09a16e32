# The request goes to stdin. It holds text read off a screen, so the agent's tools are denied.
mode: command
command: copilot
args:
  - -s
  - --no-ask-user
  - --deny-tool=shell
  - --deny-tool=write
  - --deny-tool=read
  - --deny-tool=url
  - --attachment=${PICTURE}
