mode: api
provider: anthropic
model: claude-haiku-4-5
api_key_env: ANTHROPIC_API_KEY
