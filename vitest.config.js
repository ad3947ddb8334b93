import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [
    {
      // Matches the bundler's loader in scripts/bundle.js.
      name: 'tsv-as-text',
      transform: (text, id) =>
        id.endsWith('.tsv') ? `export default ${JSON.stringify(text)};` : undefined,
    },
  ],
  test: {
    maxWorkers: '100%',
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
