/** Far above what real suites hold, and refused quickly past that. */
export const LIMITS = {
  fileBytes: 1 << 20,
  /** Blocks and `run` files inside each other. */
  nesting: 20,
  /** YAML brackets and indentation levels inside each other. */
  yamlDepth: 100,
  aliases: 1000,
  /** In one scenario, after aliases and `run` files are expanded. */
  steps: 10_000,
  imageBytes: 2 << 20,
  regexLength: 500,
} as const;
