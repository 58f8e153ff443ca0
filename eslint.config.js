import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/dist/', 'out/', '.gpu/', 'test/fixtures/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      // Overloads that differ in one parameter are how the library gives each vector type its own result.
      '@typescript-eslint/unified-signatures': 'off',
    },
  },
  {
    files: ['**/*.{js,mjs,cjs}'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['compiler/**/*.ts', 'runtime/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['compiler/**/*.ts'],
    ignores: ['compiler/front/**'],
    rules: {
      'no-restricted-imports': ['error', { name: 'ts-morph', message: 'Only compiler/front/ reads TypeScript.' }],
    },
  },
  {
    files: ['runtime/**/*.ts'],
    rules: {
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['**/compiler/**'], message: 'The runtime never imports the compiler.' }] },
      ],
    },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    // Conformance kernels use the language's odd corners on purpose.
    files: ['test/**/*.kernel.ts'],
    rules: Object.fromEntries(
      [
        'no-fallthrough',
        'no-constant-condition',
        'no-useless-assignment',
        'no-unused-labels',
        'no-var',
        'prefer-const',
      ].map((rule) => [rule, 'off']),
    ),
  },
);
