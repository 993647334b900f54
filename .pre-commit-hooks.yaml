# All run on every commit: deleting or renaming any script can break a hook.
# They are about Cursor; `args: [--host, all]` adds Claude Code and Codex.
- id: hookproof
  name: hookproof doctor
  description: Check that the project's agent hooks can run. Builds hookproof with Go.
  language: golang
  entry: hookproof doctor --scope project
  pass_filenames: false
  always_run: true
- id: hookproof-system
  name: hookproof doctor
  description: Check that the project's agent hooks can run. Uses the hookproof on PATH.
  language: system
  entry: hookproof doctor --scope project
  pass_filenames: false
  always_run: true
- id: hookproof-test
  name: hookproof test
  description: Run the cases for the project's agent hooks. Builds hookproof with Go.
  language: golang
  entry: hookproof test
  pass_filenames: false
  always_run: true
- id: hookproof-test-system
  name: hookproof test
  description: Run the cases for the project's agent hooks. Uses the hookproof on PATH.
  language: system
  entry: hookproof test
  pass_filenames: false
  always_run: true
# A probe calls the guards for real, hundreds of times; `stages` in your config can keep it for a push.
- id: hookproof-probe
  name: hookproof probe
  description: Find the spellings that pass the project's guards. Builds hookproof with Go.
  language: golang
  entry: hookproof probe --yes
  pass_filenames: false
  always_run: true
- id: hookproof-probe-system
  name: hookproof probe
  description: Find the spellings that pass the project's guards. Uses the hookproof on PATH.
  language: system
  entry: hookproof probe --yes
  pass_filenames: false
  always_run: true
