# Runs the entropy that the repository installs, so that the hook and CI use one version and nothing is built.
- id: entropy
  name: entropy
  description: Fails on the layer violations, cycles and rule breaks that a commit introduces.
  entry: sh -c 'PATH="node_modules/.bin:$PATH" exec entropy lint --staged'
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
