mode: api
provider: openai
model: gpt-4o
api_key_env: OPENAI_API_KEY
